package binding

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// HostGit records the line by which the host's git follows the bindings.
type HostGit struct {
	Config  statefile.Name `json:"config"`            // the host's git config, which is to hold the line
	Created bool           `json:"created,omitempty"` // there was no such file before
	Refuses bool           `json:"refuses,omitempty"` // it may not commit or push in the directories of clean spaces
}

// Line is the line in the host's git config, as a bind left it.
type Line struct {
	Text, Config string
	Added        bool // by this bind
	Missing      bool // the config is read-only, so the user has to add it
}

// HostRefuses reports whether the host's git was asked to refuse in the directories of clean spaces.
func (t Table) HostRefuses() bool { return t.HostGit != nil && t.HostGit.Refuses }

// HostLine describes the line. Its Config is empty if no bind has asked for one.
func (t Table) HostLine() Line {
	line := Line{Text: t.lineText(), Added: t.lineAdded, Missing: !t.HostFollows()}
	if t.HostGit != nil {
		line.Config = string(t.HostGit.Config)
	}
	return line
}

// HostFollows reports whether the host's git reads the line, wherever that stands.
func (t Table) HostFollows() bool {
	h := t.store.Host
	_, included := gitconfig.Read(h.Home(), gitconfig.GlobalPaths(h.Env)...)
	return t.HostGit != nil && slices.ContainsFunc(included, t.isHostConfig)
}

func (t Table) hostConfigPath() string { return Dir(t.store) + "/" + configName }

func (t Table) isHostConfig(path string) bool {
	resolved, _ := disk.Resolve(path)
	return resolved == t.hostConfigPath()
}

// lineText spells the path with ~, so that the config can be shared between machines.
func (t Table) lineText() string {
	home, _ := t.store.Host.RealHome()
	return gitconfig.Set("include.path", human.Tilde(t.hostConfigPath(), home)).String()
}

func (t Table) isLine(s gitconfig.Setting) bool {
	return s.Name() == "include.path" && t.isHostConfig(gitconfig.Included(s, string(t.HostGit.Config), t.store.Host.Home()))
}

// addLine records the line before it writes it, so that a kill leaves no line that nothing would remove.
func (t *Table) addLine(refuses bool) error {
	if _, err := t.store.Host.RealHome(); err != nil {
		return err
	}
	refuses = refuses || t.HostRefuses()
	config := gitconfig.GlobalPath(t.store.Host.Env)
	if t.HostGit == nil || string(t.HostGit.Config) != config {
		if err := t.removeLine(); err != nil {
			return err
		}
		t.HostGit = &HostGit{Config: statefile.Name(config), Created: !disk.Exists(config)}
	}
	t.HostGit.Refuses = refuses
	if gitconfig.ReadOnly(config) {
		return nil
	}
	return gitconfig.Edit(config, func(text []byte) ([]byte, error) {
		if present, outranked := t.findLine(text); present && !outranked {
			return text, nil
		}
		t.lineAdded = true
		return t.withLineLast(text), t.save()
	})
}

// keepLineLast moves the line below the settings that would outrank it. Git adds each new section at the end of the file.
func (t Table) keepLineLast() (moved bool, err error) {
	if t.HostGit == nil {
		return false, nil
	}
	config := string(t.HostGit.Config)
	text, _ := disk.Read(config, gitconfig.MaxBytes)
	if _, outranked := t.findLine(text); !outranked || gitconfig.ReadOnly(config) {
		return false, nil
	}
	err = gitconfig.Edit(config, func(text []byte) ([]byte, error) { return t.withLineLast(text), nil })
	return err == nil, err
}

func (t Table) findLine(text []byte) (present, outranked bool) {
	for s := range gitconfig.Settings(text) {
		// Another store's line is for other directories, and the two must not take turns at being last.
		ofAnotherStore := strings.HasSuffix(s.Value, gitconfig.BindingsConfig)
		switch {
		case t.isLine(s):
			present, outranked = true, false
		case present && !ofAnotherStore && (s.Includes() || identity.SaysWhoYouAre(s)):
			outranked = true
		}
	}
	return present, outranked
}

// withLineLast keeps the file's kind of line ending, and its lack of a last one, so that withoutLine gives the same bytes back.
func (t Table) withLineLast(text []byte) []byte {
	text = t.withoutLine(text)
	ending := lineEnding(text)
	// A final backslash would continue its value into the line.
	if bytes.HasSuffix(bytes.TrimSuffix(text, []byte(ending)), []byte(`\`)) {
		text = append(text, ending...)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		return append(text, ending+t.lineText()...)
	}
	return append(text, t.lineText()+ending...)
}

func (t Table) withoutLine(text []byte) []byte {
	without := gitconfig.Without(text, t.isLine)
	if bytes.HasSuffix(text, []byte(t.lineText())) {
		return bytes.TrimSuffix(without, []byte(lineEnding(without)))
	}
	return without
}

func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// removeLine leaves a read-only config alone. Git passes over a line whose file is gone.
func (t Table) removeLine() error {
	if t.HostGit == nil {
		return nil
	}
	config := string(t.HostGit.Config)
	if !disk.Exists(config) || gitconfig.ReadOnly(config) {
		return nil
	}
	if err := gitconfig.Edit(config, func(text []byte) ([]byte, error) { return t.withoutLine(text), nil }); err != nil {
		return err
	}
	if info, _ := disk.Lookup(config); t.HostGit.Created && info != nil && info.Size() == 0 {
		return os.Remove(config)
	}
	return nil
}
