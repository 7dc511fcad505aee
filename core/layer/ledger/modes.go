package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// A directory's mode is a change like any other. So before one has another mode for a
// moment, the right one is noted in a link's target, from which the next command restores it.
const modeNote = "mode-"

// EditAt makes, replaces or removes the entry at a path.
func (l *Ledger) EditAt(rel string, edit func(path string) error) error {
	return l.EditIn(pathtable.Parent(rel), func() error { return edit(l.Path(rel)) })
}

// EditIn runs an edit of a directory, and opens the directory for it if it is read-only.
func (l *Ledger) EditIn(dir string, edit func() error) error {
	err := edit()
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	info, statErr := os.Lstat(l.Path(dir))
	if statErr != nil || !info.IsDir() {
		return err
	}
	return l.EndingWithMode(dir, info.Mode(), func() error {
		if err := os.Chmod(l.Path(dir), info.Mode()|0o700); err != nil {
			return err
		}
		return edit()
	})
}

// EndingWithMode runs edit, and sees to it that the directory has that mode afterwards.
func (l *Ledger) EndingWithMode(dir string, mode fs.FileMode, edit func() error) error {
	note := l.Dir() + "/" + modeNote + Digest([]byte(dir))
	if err := os.Symlink(fmt.Sprintf("%o %s", uint32(mode), dir), note); err != nil {
		return err
	}
	err := edit()
	return errors.Join(err, l.restoreMode(note))
}

func (l *Ledger) restoreMode(note string) error {
	text, err := os.Readlink(note)
	if err != nil {
		return err
	}
	digits, dir, _ := strings.Cut(text, " ")
	mode, err := strconv.ParseUint(digits, 8, 32)
	if err == nil && (dir == "." || statefile.Name(dir).IsRelative()) && l.ownsDir(dir, map[string]bool{".": true}) {
		if err := os.Chmod(l.Path(dir), fs.FileMode(mode)); err != nil {
			return err
		}
	}
	return os.Remove(note)
}

// Tidy restores the modes, and deletes the drafts, that an interrupted command left.
func (l *Ledger) Tidy() error {
	entries, err := disk.List(l.Dir())
	for _, entry := range entries {
		switch path := l.Dir() + "/" + entry.Name(); {
		case err != nil:
		case strings.HasPrefix(entry.Name(), modeNote):
			err = l.restoreMode(path)
		case strings.HasSuffix(path, ".new"):
			err = disk.RemoveTree(path)
		}
	}
	return err
}
