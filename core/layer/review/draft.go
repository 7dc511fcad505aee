package review

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Draft is a copy of a waiting file, masked, for the user to edit.
type Draft struct {
	Path string

	store   space.Store
	space   space.Space
	name    string
	version change.Version
}

// Edit copies the waiting version of a text file for an editor.
func Edit(store space.Store, sp space.Space, path string) (draft *Draft, err error) {
	err = edit(store, sp, func(e editing) error {
		i, err := e.oneFile(path)
		if err != nil {
			return err
		}
		text, _, isText, err := e.sides(e.items[i])
		if err != nil || !isText {
			return cmp.Or[error](err, notEditable(path))
		}
		dir, err := os.MkdirTemp(sp.Root, "draft-")
		if err != nil {
			return err
		}
		// The editor picks its syntax by the file's name.
		name := e.items[i].name
		draft = &Draft{Path: dir + "/" + filepath.Base(name), store: store, space: sp, name: name, version: e.describe(name, []int{i}).Version}
		return os.WriteFile(draft.Path, text, 0o600)
	})
	return draft, err
}

// Save makes the draft the version that waits. If it fails, the draft is still at Path.
func (d *Draft) Save() error {
	err := edit(d.store, d.space, func(e editing) error {
		i, err := e.oneFile(pathOf(d.name))
		if err != nil || e.describe(d.name, []int{i}).Version != d.version {
			return change.Stale(pathOf(d.name))
		}
		text, err := disk.Read(d.Path, linediff.MaxBytes)
		if err != nil {
			return err
		}
		it := e.items[i]
		if _, err := e.leaveInUse(picked{in: slices.Repeat([]bool{true}, len(e.items))}, Selection{Paths: []string{it.name}}); err != nil {
			return err
		}
		left, err := e.layer.Editing(func(editor *live.Editor) error {
			return editor.Set(it.Rel, &live.Version{Mode: it.Stored.Mode(), Data: text}, it.Stored)
		})
		if err == nil && left[it.Rel] {
			return change.Stale(pathOf(d.name))
		}
		return err
	})
	if err != nil {
		return fault.New(fault.Of(err).Kind, "%w", err).WithHint("your edit is kept in %s", d.Path)
	}
	return d.Abandon()
}

// Abandon deletes the draft.
func (d *Draft) Abandon() error { return disk.RemoveTree(filepath.Dir(d.Path)) }

func (e editing) oneFile(path string) (int, error) {
	name := e.nameFor(path)
	i := slices.IndexFunc(e.items, func(it item) bool { return it.name == name && it.StoredFile() })
	if i < 0 {
		return 0, notEditable(path)
	}
	return i, nil
}

func notEditable(path string) error {
	return fault.New(fault.InvalidInput, "no text file waits at %s", path).WithHint("only a new or changed text file can be edited")
}
