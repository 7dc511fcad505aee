package gitconfig

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
)

// MaxBytes is the largest config that is read.
const MaxBytes = 16 << 20

// GlobalPaths lists a user's config files, in the order that git reads them.
func GlobalPaths(env map[string]string) []string {
	if path := env["GIT_CONFIG_GLOBAL"]; path != "" {
		return []string{path}
	}
	home := env["HOME"]
	return []string{cmp.Or(env["XDG_CONFIG_HOME"], home+"/.config") + "/git/config", home + "/.gitconfig"}
}

// GlobalPath is the file that git config --global writes.
func GlobalPath(env map[string]string) string {
	paths := GlobalPaths(env)
	if last := paths[len(paths)-1]; disk.Exists(last) || !disk.Exists(paths[0]) {
		return last
	}
	return paths[0]
}

// Config is settings in the order that git meets them.
type Config []Setting

// Read reads config files, and those that they include on no condition. It also lists the files that it tried.
func Read(home string, paths ...string) (config Config, tried []string) {
	var read func(path string)
	read = func(path string) {
		const mostFiles = 100
		if slices.Contains(tried, path) || len(tried) == mostFiles {
			return
		}
		tried = append(tried, path)
		if strings.HasSuffix(path, BindingsConfig) {
			return // it has only conditions, and every launch comes by here
		}
		text, _ := disk.Read(path, MaxBytes) // git too passes over one that is missing
		for s := range Settings(text) {
			if s.Name() == "include.path" {
				read(Included(s, path, home))
			} else {
				config = append(config, s)
			}
		}
	}
	for _, path := range paths {
		read(path)
	}
	return config, tried
}

// Included returns the file that a setting in some file includes, if it includes one.
func Included(s Setting, file, home string) string {
	switch rest, inHome := strings.CutPrefix(s.Value, "~/"); {
	case !s.Includes():
		return ""
	case inHome:
		return filepath.Join(home, rest)
	case filepath.IsAbs(s.Value):
		return filepath.Clean(s.Value)
	}
	return filepath.Join(filepath.Dir(file), s.Value)
}

// Get returns the value that holds for a name such as user.email, or nothing.
func (c Config) Get(name string) string {
	for _, s := range slices.Backward(c) {
		switch {
		case !strings.HasSuffix(name, s.Key) || s.Name() != name: // the first test saves building most names
		case s.Bare:
			return "true"
		default:
			return s.Value
		}
	}
	return ""
}

// IsTrue reads a setting as a boolean.
func (c Config) IsTrue(name string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c.Get(name)))
}

// Text writes settings as git would, under one header for each run of a section.
func Text(settings ...Setting) string {
	var text strings.Builder
	last := ""
	for _, s := range settings {
		if s.header() != last {
			last = s.header()
			text.WriteString(last + "\n")
		}
		text.WriteString("\t" + s.assignment() + "\n")
	}
	return text.String()
}

// Without returns a config without some settings, and without the headers of the sections that they leave empty.
func Without(text []byte, unwanted func(Setting) bool) []byte {
	all := slices.Collect(Settings(text))
	kept := map[int]bool{}
	for _, s := range all {
		kept[s.Header] = kept[s.Header] || !unwanted(s)
	}
	var out []byte
	done := 0
	for _, s := range all {
		if !unwanted(s) {
			continue
		}
		start := s.Start
		if !kept[s.Header] && s.Header >= done {
			start = s.Header
		}
		before := bytes.TrimRight(text[done:start], " \t")
		out, done = append(out, before...), s.End
		if bytes.HasSuffix(before, []byte("]")) {
			out = append(out, '\n') // it stood on its header's line
		}
	}
	return append(out, text[done:]...)
}

// ReadOnly reports whether a config is not for programs to change, as when a tool such as Nix generates it.
func ReadOnly(path string) bool {
	path, _ = disk.Resolve(path)
	info, _ := disk.Lookup(path)
	protected := info != nil && (!info.Mode().IsRegular() || info.Mode()&0o200 == 0 || !disk.Mine(info))
	return protected || !disk.Writable(filepath.Dir(path))
}

// Edit changes a config as git does: behind its links, with its mode, and under git's own lock.
func Edit(path string, edit func(text []byte) ([]byte, error)) error {
	path, err := disk.Resolve(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, _ := disk.Lookup(path); info != nil && !info.Mode().IsRegular() {
		return fault.New(fault.InvalidInput, "the git config %s is not a file, or is a link that leads nowhere", path).WithHint("mend or delete it")
	} else if info != nil {
		mode = info.Mode().Perm()
	}
	locked := path + ".lock"
	file, err := os.OpenFile(locked, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Conflict, "another program is changing %s", path).WithHint("try again; if none is, delete %s", locked)
	} else if err != nil {
		return err
	}
	changed, err := writeEdited(file, path, edit)
	err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close())
	if err != nil || !changed {
		return errors.Join(err, os.Remove(locked))
	}
	return os.Rename(locked, path)
}

func writeEdited(to *os.File, path string, edit func([]byte) ([]byte, error)) (changed bool, err error) {
	text, err := disk.Read(path, MaxBytes)
	if err != nil && !disk.Missing(err) {
		return false, err
	}
	edited, err := edit(text)
	if err == nil {
		_, err = to.Write(edited)
	}
	return !bytes.Equal(text, edited), err
}
