package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// A directory's mode is a change like any other. So before one has another mode for a
// moment, the right one is noted in a link's target, from which the next command restores it.
const modeNote = "mode-"

// Files edits the layer's own entries, whatever the modes of their directories.
type Files struct{ ledger *Ledger }

// Files gives that part of the ledger.
func (l *Ledger) Files() Files { return Files{l} }

// EditAt makes, replaces or removes the entry at a path.
func (f Files) EditAt(rel string, edit func(path string) error) error {
	return f.EditIn(pathtable.Parent(rel), func() error { return edit(f.ledger.Path(rel)) })
}

// EditIn runs an edit of a directory, and opens the directory for it if it is read-only.
func (f Files) EditIn(dir string, edit func() error) error {
	err := edit()
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	info, statErr := os.Lstat(f.ledger.Path(dir))
	if statErr != nil || !info.IsDir() {
		return err
	}
	return f.EndingWithMode(dir, info.Mode(), func() error {
		if err := os.Chmod(f.ledger.Path(dir), info.Mode()|0o700); err != nil {
			return err
		}
		return edit()
	})
}

// EndingWithMode runs edit, and sees to it that the directory has that mode afterwards.
func (f Files) EndingWithMode(dir string, mode fs.FileMode, edit func() error) error {
	note := f.ledger.Dir() + "/" + modeNote + Digest([]byte(dir))
	if err := os.Symlink(fmt.Sprintf("%o %s", uint32(mode), dir), note); err != nil {
		return err
	}
	err := edit()
	return errors.Join(err, f.restoreMode(note))
}

func (f Files) restoreMode(note string) error {
	text, err := os.Readlink(note)
	if err != nil {
		return err
	}
	digits, dir, _ := strings.Cut(text, " ")
	mode, err := strconv.ParseUint(digits, 8, 32)
	if err == nil && (dir == "." || statefile.Name(dir).IsRelative()) && f.ownsDir(dir, map[string]bool{".": true}) {
		if err := os.Chmod(f.ledger.Path(dir), fs.FileMode(mode)); err != nil {
			return err
		}
	}
	return os.Remove(note)
}

// Tidy restores the modes, and deletes the drafts, that an interrupted command left.
func (f Files) Tidy() error {
	entries, err := disk.List(f.ledger.Dir())
	for _, entry := range entries {
		switch path := f.ledger.Dir() + "/" + entry.Name(); {
		case err != nil:
		case strings.HasPrefix(entry.Name(), modeNote):
			err = f.restoreMode(path)
		case strings.HasSuffix(path, ".new"):
			err = disk.RemoveTree(path)
		}
	}
	return err
}

// ownsDir reports whether a path is a directory of the layer, with no link on the way that might lead to the real home.
func (f Files) ownsDir(rel string, known map[string]bool) bool {
	owns, ok := known[rel]
	if !ok {
		owns = f.ownsDir(pathtable.Parent(rel), known)
		if owns {
			info, _ := os.Lstat(f.ledger.Path(rel))
			owns = IsDir(info)
		}
		known[rel] = owns
	}
	return owns
}

// FollowMode gives a directory that stays in the layer the mode of the real one.
func (f Files) FollowMode(rel string) error {
	actual, err := f.ledger.RealAt(rel)
	if err != nil || !IsDir(actual) || f.ledger.home.Of(rel).Has(assets.Hidden) {
		return err
	}
	current := RecordOf(actual)
	current.Rel = statefile.Name(rel)
	if f.ledger.state.records[rel] == current {
		return nil
	}
	if err := os.Chmod(f.ledger.Path(rel), Permissions(actual.Mode())); err != nil {
		return err
	}
	f.ledger.Put(rel, current)
	return nil
}
