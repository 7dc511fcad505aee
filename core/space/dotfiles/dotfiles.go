// Package dotfiles keeps copies of the user's own set-up in a clean space, without the user's identity.
//
// Files flow one way, from the host to the space, and always as copies: through a link, a write in
// the space would reach the host. A copy is replaced only while it is as Quarters wrote it.
package dotfiles

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Report is what one pass over the host's files found. Paths are below the home.
type Report struct {
	Files   int
	LeftOut []tree.Note
	// Edited are the copies that miss a change of the host's, as the space has changed them too.
	Edited []string
}

// Sync brings a space's copies in step with the host. When nothing has changed, it only looks at each file's times.
func Sync(store space.Store, sp space.Space, rules settings.Settings) (Report, error) {
	if len(rules.Dotfiles) == 0 || sp.Kind != space.Clean {
		return Report{}, nil
	}
	home, err := store.Host.RealHome()
	if err != nil {
		return Report{}, err
	}
	w := newWatch(home, sp, rules)
	if w.unchanged() {
		return Report{}, nil
	}
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return Report{}, err
	}
	defer held.Release()
	wanted, err := collect(store, rules, w)
	if err != nil {
		return Report{}, err
	}
	edited, err := install(sp, wanted.files, wanted.dirs)
	if err != nil {
		return Report{}, fmt.Errorf("copy the dotfiles: %w", err)
	}
	tree.SortNotes(wanted.leftOut)
	report := Report{LeftOut: wanted.leftOut, Edited: edited}
	for name := range wanted.files {
		if !disk.Within(name, ownDir) {
			report.Files++
		}
	}
	return report, w.save(wanted.files)
}

// Check accepts the entries of the setting, and lists those that the host lacks.
func Check(store space.Store, rules settings.Settings) (missing []string, err error) {
	if len(rules.Dotfiles) == 0 {
		return nil, nil
	}
	c, names, err := begin(store, rules)
	return slices.DeleteFunc(names, func(name string) bool { return disk.Exists(c.path(name)) }), err
}

// Spell turns a path that the user typed into an entry of the setting. It must exist, and a relative one starts here.
func Spell(h hostenv.Host, typed string) (string, error) {
	path, err := filepath.Abs(settings.ExpandHome(typed, h.Home()))
	if err != nil {
		return "", err
	}
	name, err := h.InHome(path)
	if err == nil && !disk.Exists(path) {
		err = fault.New(fault.NotFound, "there is no dotfile %s", path).WithHint("name a file or directory of your home")
	}
	return "~/" + name, err
}

// Found lists those of some dotfiles that the host has, as entries of the setting.
func Found(h hostenv.Host, names []string) (entries []string) {
	for _, name := range names {
		if _, err := os.Stat(h.Home() + "/" + name); err == nil {
			entries = append(entries, "~/"+name)
		}
	}
	return entries
}
