package environ

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// HookLine gives a login shell the space's PATH back, after /etc/profile has replaced it. Outside a space it does nothing.
const HookLine = `if [ -r "${QUARTERS_SPACE_RUNTIME-}/` + assets.ShellHook + `" ]; then . "$QUARTERS_SPACE_RUNTIME/` + assets.ShellHook + `"; fi`

const largestProfile = 16 << 20

// Profile is a login file of a clean home that lacks HookLine.
type Profile struct {
	Name  string // below the home
	Shell string // a command that nothing else keeps from the host's ssh
	// Problem says why a launch cannot put the line back, if it cannot.
	Problem error

	path string      // behind its links
	info fs.FileInfo // nil if there is none
	text []byte
}

// UnhookedProfiles lists the login files of a clean space that lack HookLine.
func UnhookedProfiles(sp space.Space) (unhooked []Profile) {
	profiles := []Profile{{Name: ".profile", Shell: "sh -lc"}, {Name: ".zprofile", Shell: "/bin/zsh -lc"}}
	// bash reads the first of these that it finds, and only without them .profile.
	for _, name := range []string{".bash_profile", ".bash_login"} {
		if _, err := os.Stat(sp.Home() + "/" + name); err == nil {
			profiles = append(profiles, Profile{Name: name, Shell: "bash -lic"})
			break
		}
	}
	for _, p := range profiles {
		p.path = sp.Home() + "/" + p.Name
		if text, _ := disk.Read(p.path, largestProfile); !hooked(text) {
			p.Problem = p.load(sp.Home())
			unhooked = append(unhooked, p)
		}
	}
	return unhooked
}

func hooked(text []byte) bool {
	for line := range bytes.Lines(text) {
		code, _, _ := bytes.Cut(line, []byte("#"))
		if bytes.Contains(code, []byte("QUARTERS_SPACE_RUNTIME")) && bytes.Contains(code, []byte("/"+assets.ShellHook)) {
			return true
		}
	}
	return false
}

// load reads the file, if it is the space's own to change.
func (p *Profile) load(home string) (err error) {
	if !disk.Exists(p.path) {
		return nil
	}
	if p.path, err = filepath.EvalSymlinks(p.path); err != nil {
		return errors.New("it is a link that leads nowhere")
	}
	if !disk.Within(p.path, home) {
		return errors.New("it is a link out of the space")
	}
	if p.info, err = os.Stat(p.path); err == nil {
		p.text, err = disk.Read(p.path, largestProfile)
	}
	if err == nil && disk.Raw(p.info).Nlink > 1 {
		return errors.New("it has other hard links")
	}
	return err
}

// withHook puts the line first, where no return can skip it and whatever the file runs finds the adapters.
// A file that may undo its work gets it last too.
func withHook(text []byte) []byte {
	var interpreter []byte
	if end := bytes.IndexByte(text, '\n'); bytes.HasPrefix(text, []byte("#!")) {
		interpreter = text[:end+1]
	}
	out := slices.Concat(interpreter, []byte(HookLine+"\n"), text[len(interpreter):])
	words := strings.FieldsFunc(string(text), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`=+;&|({\"'`, r) })
	undoing := []string{"PATH", "path", "PROMPT_COMMAND", "PS1", ".", "source", "eval"}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(undoing, word) }) {
		// The blank line ends a last line that has no newline, or has a backslash.
		out = append(bytes.TrimSuffix(out, []byte("\n")), "\n\n"+HookLine+"\n"...)
	}
	return out
}

// hookProfiles puts the line back where it can. No variable reaches sh -lc or bash -lic.
func (s fileMaker) hookProfiles() error {
	if s.layered() || len(UnhookedProfiles(s.Space)) == 0 {
		return nil
	}
	held, err := lock.Wait(s.Space.Root)
	if err != nil {
		return err
	}
	defer held.Release()
	for _, p := range UnhookedProfiles(s.Space) {
		if p.Problem == nil {
			p.Problem = p.hook(s.Space.Root + "/profile.new")
		}
		if p.Problem == nil {
			s.Notice("Added a line to ~/%s in the space, so that %s finds the space's ssh.", p.Name, p.Shell)
		} else {
			s.Notice("%s may find the host's ssh and keys. ~/%s cannot be mended, as %v. Add to it: %s", p.Shell, p.Name, p.Problem, HookLine)
		}
	}
	return nil
}

// hook replaces the file in one step. What a kill leaves at the staged path goes with the next try.
func (p Profile) hook(staged string) error {
	defer os.Remove(staged)
	if err := cmp.Or(disk.RemoveTree(staged), disk.WriteSynced(staged, withHook(p.text))); err != nil {
		return err
	}
	if p.info == nil {
		return disk.Publish(staged, p.path)
	}
	attributes, err := disk.ReadAttributes(p.path)
	if err := cmp.Or(err, attributes.WriteTo(staged), os.Chmod(staged, p.info.Mode().Perm())); err != nil {
		return err
	}
	now, err := os.Lstat(p.path)
	switch {
	case err != nil:
		return err
	case disk.StampOf(now) == disk.StampOf(p.info):
		return os.Rename(staged, p.path)
	}
	// Two login files may be links to one, and then the first has mended both.
	if text, _ := disk.Read(p.path, largestProfile); !hooked(text) {
		return errors.New("it is being edited")
	}
	return nil
}
