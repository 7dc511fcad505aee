package sshadapter

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sshconfig"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/text/getopt"
	"example.com/quarters/platform/disk"
)

// derived is a copy of a config, and of all that it includes, with the space's paths.
// Each file is named after its contents, so launches can share them, and keeps its
// line numbers, so that the complaints of ssh still make sense.
type derived struct {
	adapter
	path      string
	keywords  map[string]bool   // all that occur, for any host
	twoPasses bool              // a Match final makes ssh read everything again
	reading   []string          // the chain of includes
	copies    map[string]string // by directory of relative includes and original
}

func (a adapter) configDir() string { return a.runtime + "/" + assets.SSHConfigDir }

// deriveConfig starts from the file that -F named, or else from those that ssh reads by itself.
func (a adapter) deriveConfig(program string, line *getopt.Line) (*derived, error) {
	d := &derived{adapter: a, keywords: map[string]bool{}, copies: map[string]string{}}
	for _, o := range line.Options {
		if o.Letter == 'o' {
			d.keywords[sshconfig.Parse(o.Value).Keyword] = true
		}
	}
	chosen := line.Last('F')
	if filepath.Dir(chosen) == a.configDir() {
		d.path, d.keywords["identityfile"] = chosen, true // handed on to reach a jump host
		return d, nil
	}
	if err := disk.MakePrivate(a.configDir()); err != nil {
		return nil, err
	}
	var top strings.Builder
	for _, source := range a.sources(program, chosen) {
		copied, err := d.copy(source.Path, source.Dir)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&top, "Include %s\n", sshconfig.Quote(pathtable.Escape(copied)))
	}
	// The first value of a setting wins, so these are only defaults, and wait for the last pass.
	if d.twoPasses {
		top.WriteString("Match final all\n")
	}
	fmt.Fprintf(&top, "UserKnownHostsFile %s %s\n", sshconfig.Quote(a.file("known_hosts")), sshconfig.Quote(a.file("known_hosts2")))
	// ssh stops following a server's new keys once either of these is set, as the line above does.
	if !d.keywords["userknownhostsfile"] && !d.keywords["verifyhostkeydns"] {
		top.WriteString("UpdateHostKeys yes\n")
	}
	var err error
	d.path, err = d.save("all", top.String())
	return d, err
}

func (a adapter) user() sshconfig.User {
	return sshconfig.User{Home: a.home, Variable: func(name string) (string, bool) { return a.env[name], true }}
}

func (a adapter) sources(program, chosen string) []sshconfig.Source {
	own, system := a.user().Own(), sshconfig.System
	switch {
	case strings.EqualFold(chosen, "none"):
		return nil
	case chosen != "":
		return []sshconfig.Source{{Path: a.untilde(chosen), Dir: own.Dir}}
	}
	// An OpenSSH from Homebrew, conda or source has its system config under its own prefix.
	prefix := filepath.Dir(filepath.Dir(program))
	for _, dir := range []string{prefix + "/etc", prefix + "/etc/ssh"} {
		if disk.Exists(dir+"/ssh_config") && (prefix != "/usr" || !disk.Exists(sshconfig.System.Path)) {
			system = sshconfig.Source{Path: dir + "/ssh_config", Dir: dir}
		}
	}
	return slices.DeleteFunc([]sshconfig.Source{own, system}, func(s sshconfig.Source) bool { return absent(s.Path) })
}

func absent(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.IsDir()
}

func (d *derived) copy(path, includeDir string) (string, error) {
	const deepest = 16 // as in ssh
	if slices.Contains(d.reading, path) || len(d.reading) > deepest {
		return "", fault.New(fault.InvalidInput, "the ssh config %s includes itself, or is nested too deeply", path).
			WithHint("remove an Include line from %s", d.reading[len(d.reading)-1])
	}
	if copied, done := d.copies[includeDir+"\x00"+path]; done {
		return copied, nil
	}
	d.reading = append(d.reading, path)
	defer func() { d.reading = d.reading[:len(d.reading)-1] }()
	text, err := sshconfig.Read(path)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for setting := range sshconfig.Settings(text) {
		d.keywords[setting.Keyword] = true
		d.twoPasses = d.twoPasses || (setting.Keyword == "match" && slices.ContainsFunc(setting.Words(), isFinal))
		var line string
		if setting.Keyword != "include" {
			line = d.rewriteSetting(setting)
		} else if line, err = d.include(setting.Words(), includeDir); err != nil {
			return "", err
		}
		out.WriteString(line + "\n")
	}
	copied, err := d.save(filepath.Base(path), out.String())
	d.copies[includeDir+"\x00"+path] = copied
	return copied, err
}

func isFinal(word string) bool { return strings.EqualFold(word, "final") }

// include returns the line that includes the copies of the files that the patterns match.
func (d *derived) include(words []string, includeDir string) (string, error) {
	var copies []string
	for _, word := range words {
		pattern := d.user().Include(word, includeDir)
		if pattern.Guessed {
			return "", fault.New(fault.Unsupported, "%s includes %s, which Quarters cannot resolve", d.reading[len(d.reading)-1], word).
				WithHint("write the path out, under a Host line if it depends on the host")
		}
		matches, err := pattern.Matches()
		if err != nil {
			return "", err
		}
		for _, path := range slices.DeleteFunc(matches, absent) {
			copied, err := d.copy(path, includeDir)
			if err != nil {
				return "", err
			}
			copies = append(copies, sshconfig.Quote(pathtable.Escape(copied)))
		}
	}
	if copies == nil {
		return "", nil
	}
	return "Include " + strings.Join(copies, " "), nil
}

func (d *derived) save(name, text string) (string, error) {
	plain := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`"\%$*?[]{}`, r) || r < ' ' {
			return '_'
		}
		return r
	}, name)
	path := fmt.Sprintf("%s/%.40s-%s", d.configDir(), plain, statefile.Digest(text))
	if disk.Exists(path) {
		return path, nil
	}
	return path, environ.Put(path, []byte(text), 0o600)
}
