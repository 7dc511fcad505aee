package settings

import (
	"cmp"
	"math"
	"os"
	"os/exec"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Draft is a copy of a settings file for the user to edit, so that a launch never reads a broken one.
type Draft struct {
	Path   string
	target string
	// Resumed says that the draft holds edits from an earlier try.
	Resumed bool
}

// NewDraft copies the settings file, or a commented template if there is none.
// A draft that failed its check is taken up again, unless the file has changed since.
func NewDraft(settingsPath string) (Draft, error) {
	// The file may be a link into a dotfiles repository, which a save must keep.
	target, err := disk.Resolve(settingsPath)
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{Path: settingsPath + ".draft.toml", target: target}
	if earlier, err := os.Stat(draft.Path); err == nil {
		saved, err := os.Stat(target)
		draft.Resumed = err != nil || !saved.ModTime().After(earlier.ModTime())
		if draft.Resumed {
			return draft, nil
		}
	}
	data, err := disk.Read(settingsPath, math.MaxInt32)
	if disk.Missing(err) {
		data, err = []byte(assets.SettingsTemplate), nil
	}
	if err != nil {
		return Draft{}, err
	}
	return draft, disk.Replace(draft.Path, data)
}

// Save checks the draft, and makes it the settings file.
func (d Draft) Save() error {
	if _, err := Load(d.Path); err != nil {
		return err
	}
	data, err := disk.Read(d.Path, MaxBytes)
	if err == nil {
		err = disk.Replace(d.target, data)
	}
	if err != nil {
		return err
	}
	return d.Abandon()
}

// Abandon deletes the draft.
func (d Draft) Abandon() error { return os.Remove(d.Path) }

// Editor is the user's editor, set to open a file. The variable may hold
// arguments, so a shell reads it; the path is passed beside it and stays text.
// That shell outlives a Ctrl-C, which is the editor's to handle.
func Editor(env hostenv.Env, path string) *exec.Cmd {
	editor := cmp.Or(env["VISUAL"], env["EDITOR"], "vi")
	return exec.Command(proc.Shell, "-c", "trap : INT QUIT; "+editor+` "$1"`, "editor", path)
}
