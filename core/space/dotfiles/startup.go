package dotfiles

import (
	"bytes"
	"embed"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/syntax"
)

//go:embed host-rc.sh host-rc.fish
var wrappers embed.FS

var shellStartupNames = []string{".profile", ".bashrc", ".bash_profile", ".bash_login", ".zshenv", ".zprofile", ".zshrc", ".zlogin"}

// identityVariables are those that a start-up file may not change. The wrappers get them in place of a marker.
var identityVariables = []string{
	"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "GNUPGHOME", "GH_CONFIG_DIR",
	"SSH_AUTH_SOCK", "SSH_AGENT_PID", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_PARAMETERS",
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL",
}

const wrapperRemark = " # Quarters: runs the rest, then gives this space its ssh, author and history back\n"

// adaptStartupFiles keeps what the host's shells run from making the space the host.
func (c *collection) adaptStartupFiles() error {
	for _, name := range slices.Collect(maps.Keys(c.loaded)) {
		f, taken := c.files[name]
		format := syntax.FormatOfText(name, f.data)
		isScript := (format == syntax.Shell || format == syntax.Fish) && bytes.IndexByte(f.data, 0) < 0
		if !taken || !isScript {
			continue
		}
		text := string(f.data)
		for _, home := range slices.Compact([]string{c.RealHome, c.Home}) {
			text = withHomeVariable(text, format, home)
		}
		line, wrapper := firstLine(name)
		c.files[name] = file{[]byte(line + text), f.mode}
		if wrapper != "" {
			script, err := wrappers.ReadFile(wrapper)
			if err != nil {
				return err
			}
			script = bytes.Replace(script, []byte("IDENTITY_VARIABLES"), []byte(strings.Join(identityVariables, " ")), 1)
			c.files[ownDir+"/"+wrapper] = file{script, 0o600}
		}
	}
	return nil
}

// dropFishIdentity takes out what set -U has stored, which fish reads with no start-up file for a wrapper to follow.
func (c *collection) dropFishIdentity() {
	const name = ".config/fish/fish_variables"
	f, taken := c.files[name]
	if !taken {
		return
	}
	var kept []byte
	for line := range bytes.Lines(f.data) {
		declaration, _, _ := strings.Cut(string(line), ":")
		if variable := declaration[strings.LastIndexByte(declaration, ' ')+1:]; !slices.Contains(identityVariables, variable) {
			kept = append(kept, line...)
		}
	}
	c.files[name] = file{kept, f.mode}
}

// firstLine has a wrapper source the file again, so that no early return skips what must follow it.
func firstLine(name string) (line, wrapper string) {
	switch {
	case slices.Contains(shellStartupNames, path.Base(name)):
		return `[ -n "${_quarters_rc-}" ] || [ ! -r "${QUARTERS_SPACE_RUNTIME-}/` + assets.ShellHook + `" ] || { _quarters_rc=$HOME/` +
			human.ShellWord(name) + `; . "$HOME/` + ownDir + `/host-rc.sh"; return 0; }` + wrapperRemark, "host-rc.sh"
	case name == ".config/fish/config.fish", path.Dir(name) == ".config/fish/conf.d" && path.Ext(name) == ".fish":
		return `if not set -q _quarters_rc; and set -q QUARTERS_SPACE; set -g _quarters_rc (status filename); source ~/` +
			ownDir + `/host-rc.fish; exit; end` + wrapperRemark, "host-rc.fish"
	}
	return "", ""
}

// withHomeVariable puts $HOME where the host's home is spelled out, by which the space would load the host's secrets and keys.
func withHomeVariable(text string, format syntax.Format, home string) string {
	if !strings.Contains(text, home) {
		return text
	}
	spellings := map[syntax.Quote]string{syntax.Bare: `"$HOME"`, syntax.Double: `$HOME`, syntax.Heredoc: `$HOME`, syntax.Single: `'"$HOME"'`}
	layout := syntax.Walk(text, format, func(syntax.Command) {})
	inName := func(at int) bool {
		return at >= 0 && at < len(text) && (syntax.IsNameByte(text[at]) || text[at] == '.')
	}
	var out strings.Builder
	done := 0
	for from := 0; ; {
		i := strings.Index(text[from:], home)
		if i < 0 {
			return out.String() + text[done:]
		}
		start := from + i
		from = start + len(home)
		isPartOfLongerName := inName(start-1) || inName(from) || strings.HasPrefix(text[from:], "-")
		if spelling := spellings[layout.QuoteAt(start)]; spelling != "" && !isPartOfLongerName {
			out.WriteString(text[done:start] + spelling)
			done = from
		}
	}
}
