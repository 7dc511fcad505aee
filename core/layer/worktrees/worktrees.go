// Package worktrees keeps git's list of linked work trees true to a layer.
//
// When a run adds a work tree, its entry in the repository is real while the tree
// itself waits. git would prune that entry, so it is locked until the tree is
// applied, and removed if the tree is discarded.
package worktrees

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// lockReason is what git shows for the lock, and how Quarters knows its own.
const lockReason = "it waits for review in a Quarters space\n"

const noteVersion = 1

// note is layer/worktrees/DIGEST: one entry that is locked.
type note struct {
	statefile.Sealed
	Entry   statefile.Name `json:"entry"`            // the work tree's git directory
	Waiting statefile.Name `json:"waiting"`          // its .git file, relative to the home
	Former  statefile.Name `json:"former,omitempty"` // its real .git file, if the run has moved the tree
}

func notesDir(sp space.Space) string { return sp.Root + "/layer/worktrees" }

// loadNote reports false for one that is damaged, or was never put in its place.
func loadNote(path string) (n note, ok bool) {
	_, err := statefile.Load(path, noteVersion, &n)
	return n, err == nil && !strings.HasSuffix(path, ".new")
}

// Lock locks the entries of the work trees that wait in a scan, and points them at the real home.
func Lock(l *layer.Layer, found *scan.Result) error {
	added, moved := map[string]*scan.Entry{}, map[string]string{}
	for _, e := range found.Entries {
		if filepath.Base(e.Rel) != ".git" {
			continue
		}
		if e.Stored == nil {
			moved[gitdir.Named(e.Target(), filepath.Dir(e.Target()))] = e.Target()
		} else if dir := gitdir.Named(l.Ledger.Path(e.Rel), filepath.Dir(e.Target())); dir != "" && e.Real == nil {
			added[dir] = e
		}
	}
	var failures error
	for dir, e := range added {
		back, _ := disk.Resolve(gitdir.WorkTreeFile(dir))
		if disk.Exists(dir+"/commondir") && (back == e.Target() || back == l.Ledger.Path(e.Rel)) {
			failures = errors.Join(failures, lock(l.Space, note{Entry: statefile.Name(dir), Waiting: statefile.Name(e.Rel), Former: statefile.Name(moved[dir])}, e.Target()))
		}
	}
	return failures
}

func lock(sp space.Space, n note, gitFile string) error {
	dir, path := string(n.Entry), notesDir(sp)+"/"+statefile.Digest(string(n.Entry))
	if lockedByUs(dir) && disk.Exists(path) && gitdir.WorkTreeFile(dir) == gitFile {
		return nil
	}
	if err := errors.Join(disk.MakePrivate(notesDir(sp)), statefile.Save(path, noteVersion, &n)); err != nil {
		return err
	}
	if !disk.Exists(dir + "/locked") {
		if err := disk.Replace(dir+"/locked", []byte(lockReason)); err != nil {
			return err
		}
	}
	return disk.Replace(dir+"/gitdir", []byte(gitFile+"\n"))
}

func lockedByUs(dir string) bool {
	reason, _ := disk.Read(dir+"/locked", int64(len(lockReason)))
	return string(reason) == lockReason
}

// Unlock deals with the entries whose trees no longer wait. With all, the layer is about to go.
func Unlock(sp space.Space, all bool) error {
	files, failures := disk.List(notesDir(sp))
	for _, file := range files {
		path := notesDir(sp) + "/" + file.Name()
		if n, ok := loadNote(path); ok {
			if !all && disk.Exists(filepath.Join(sp.Home(), string(n.Waiting))) {
				continue
			}
			if err := n.release(); err != nil {
				failures = errors.Join(failures, err)
				continue
			}
		}
		failures = errors.Join(failures, os.Remove(path))
	}
	return failures
}

func (n note) release() error {
	dir := string(n.Entry)
	switch {
	case !lockedByUs(dir):
		return nil
	case disk.Exists(gitdir.WorkTreeFile(dir)):
	case n.Former != "" && disk.Exists(string(n.Former)):
		if err := disk.Replace(dir+"/gitdir", []byte(n.Former+"\n")); err != nil {
			return err
		}
	default:
		return disk.RemoveTree(dir)
	}
	return os.Remove(dir + "/locked")
}

// Rehome follows a move of the home that the layer stands on. Or else an applied tree would be taken for a discarded one. It can be repeated.
func Rehome(sp space.Space, from, to string) error {
	files, failures := disk.List(notesDir(sp))
	for _, file := range files {
		path := notesDir(sp) + "/" + file.Name()
		n, ok := loadNote(path)
		if !ok {
			continue // Unlock deletes it
		}
		entry := n.Entry
		n.Entry, n.Former = n.Entry.Moved(from, to), n.Former.Moved(from, to)
		if !lockedByUs(string(n.Entry)) {
			continue
		}
		err := lock(sp, n, filepath.Join(to, string(n.Waiting)))
		if err == nil && n.Entry != entry {
			err = os.Remove(path) // a note is named after its entry
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
