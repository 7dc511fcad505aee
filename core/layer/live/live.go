// Package live changes entries of a layer while programs run in it, and loses none of their writes.
//
// An entry is never overwritten. It is moved aside by one rename, and deleted only once it is
// plain that no program wrote to it or has it open for writing. If one did, it goes back.
package live

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// Version is what runs are to see at a path. A nil Version is its absence.
type Version struct {
	Mode    fs.FileMode
	Data    []byte // a file's contents, or a link's target
	Source  string // if not empty, the file that has the contents
	ModTime time.Time
}

// Editor is one round of edits. Close ends it.
type Editor struct {
	Ledger *ledger.Ledger
	// Top is the layer as runs see it.
	Top disk.Dir
	// Own makes a directory one in which entries can be changed.
	Own func(dir string) error
	// Uses lists the files that programs have open. It is nil if nothing runs.
	Uses func() map[string]holders.Use

	trashes map[uint64]trash // by device
	names   int
	asides  []aside
	last    []func() error       // what needs a directory to be empty
	opened  map[string]disk.Mode // read-only directories, and their modes
	left    map[string]bool
}

// Set makes runs see a version at a path, if the layer's entry is still the one seen; nil means that it had none.
// Otherwise the path is among those that Close returns. Parents must come first.
func (e *Editor) Set(rel string, v *Version, seen fs.FileInfo) error {
	return e.at(rel, func(dir disk.Dir, name string) error {
		now, err := dir.Lstat(name)
		absent := disk.Missing(err)
		switch {
		case err != nil && !absent:
			return err
		case !e.still(rel, seen):
			return fs.ErrExist
		case absent:
			return e.create(dir, rel, v)
		case now.Mode.Type() != disk.Directory:
			return e.replace(dir, rel, now, v)
		case v != nil && v.Mode.IsDir():
			e.chmodLater(rel, disk.ModeOf(v.Mode))
			return nil
		}
		e.last = append(e.last, func() error {
			return e.at(rel, func(dir disk.Dir, name string) error {
				if err := dir.Rmdir(name); err != nil {
					return err
				}
				return e.create(dir, rel, v)
			})
		})
		return nil
	})
}

// Add puts a version where runs see nothing. Otherwise the path is among those that Close returns.
func (e *Editor) Add(rel string, v *Version) error {
	return e.at(rel, func(dir disk.Dir, _ string) error { return e.create(dir, rel, v) })
}

// Claim gives the layer an entry of its own for what runs see at a path, so that a change to the home no longer shows there.
func (e *Editor) Claim(rel string) error { return e.at(rel, disk.Dir.Claim) }

// MarkDeleted makes a path that the home has just got back read as deleted, unless the layer has an entry there.
func (e *Editor) MarkDeleted(rel string) error {
	if stored, _ := disk.Lookup(e.Ledger.Path(rel)); stored != nil {
		return nil
	}
	// An overlay may remember that nothing was there. It looks again when something is removed.
	err := e.at(rel, func(dir disk.Dir, name string) error {
		if err := dir.Mkdir(name); err != nil {
			return err
		}
		return dir.Rmdir(name)
	})
	if err != nil || !e.left[rel] {
		return err
	}
	delete(e.left, rel)
	return e.Set(rel, nil, nil)
}

// at runs an edit in a path's directory. One that a program has got in the way of is left undone.
func (e *Editor) at(rel string, edit func(dir disk.Dir, name string) error) error {
	parent := pathtable.Parent(rel)
	try := func() error {
		dir, err := e.Top.Descend(parent)
		if err != nil {
			return err
		}
		defer dir.Close()
		return edit(dir, path.Base(rel))
	}
	err := e.Own(parent)
	if err == nil {
		if err = try(); errors.Is(err, fs.ErrPermission) && e.open(parent) == nil {
			err = try()
		}
	}
	if errors.Is(err, fs.ErrExist) || disk.LeadsNowhere(err) {
		if e.left == nil {
			e.left = map[string]bool{}
		}
		e.left[rel], err = true, nil
	}
	return err
}

func (e *Editor) still(rel string, seen fs.FileInfo) bool {
	stored, _ := disk.Lookup(e.Ledger.Path(rel))
	switch {
	case stored == nil || !ledger.Ordinary(stored): // a whiteout, a pipe and a socket all read as a deletion
		return seen == nil
	case stored.IsDir():
		return seen == nil || seen.IsDir() // an overlay copies directories up on the way to an entry
	}
	return seen != nil && disk.StampOf(stored) == disk.StampOf(seen)
}

// Close finishes the edits, durably, and returns the paths that were left as they were.
func (e *Editor) Close() (left map[string]bool, err error) {
	defer e.Top.Close()
	err = e.clearAsides()
	for _, edit := range slices.Backward(e.last) {
		err = cmp.Or(err, edit())
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(e.opened))) {
		if failed := e.setMode(dir, e.opened[dir]); !disk.LeadsNowhere(failed) {
			err = cmp.Or(err, failed)
		}
	}
	err = errors.Join(err, e.removeTrashes())
	return e.left, cmp.Or(err, disk.SyncFileSystem(e.Ledger.Dir()))
}
