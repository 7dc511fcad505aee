// Package tree is the copy engine. It lists a directory tree and builds one
// from such a list, with modes, times, attributes, hard links and holes. It
// follows no link, enters no mount, and never writes to what it reads.
package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sort"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Entry is a directory, a regular file or a symbolic link.
type Entry struct {
	Path string // below the root, which is "."
	disk.Status
	Target     string          // of a symbolic link
	SameAs     string          // the earlier entry of which this is a hard link
	Attributes disk.Attributes // a scan reads those of directories; a file's come with Open
}

// Is reports whether there is an entry, and it has that type.
func (e *Entry) Is(kind disk.Mode) bool { return e != nil && e.Mode.Type() == kind }

// IsLeaf reports whether there is an entry, and it is no directory.
func (e *Entry) IsLeaf() bool { return e != nil && !e.Is(disk.Directory) }

// HasContents reports whether the entry is the first name of a regular file.
func (e *Entry) HasContents() bool { return e.Is(disk.Regular) && e.SameAs == "" }

// ID is the same for all the hard links of one file.
func (e *Entry) ID() [2]uint64 { return [2]uint64{e.Device, e.Inode} }

// List is a tree's entries: the root first, and each directory followed by all that is in it, by name.
type List []*Entry

// Compare orders paths as a List does.
func Compare(a, b string) int {
	if a == "." {
		a = ""
	}
	if b == "." {
		b = ""
	}
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

func (l List) search(path string) (int, bool) {
	return slices.BinarySearchFunc(l, path, func(e *Entry, path string) int { return Compare(e.Path, path) })
}

// Has reports whether there is an entry at path.
func (l List) Has(path string) bool {
	_, found := l.search(path)
	return found
}

// Find returns the entry at path, or nil.
func (l List) Find(path string) *Entry {
	if i, found := l.search(path); found {
		return l[i]
	}
	return nil
}

// At returns the entry at path and all below it, or nothing.
func (l List) At(path string) List {
	if path == "." {
		return l
	}
	first, found := l.search(path)
	if !found {
		return nil
	}
	l = l[first:]
	return l[:sort.Search(len(l), func(i int) bool { return !disk.Within(l[i].Path, path) })]
}

// JoinHardLinks sets SameAs. Call it once the list has lost all that it is to lose.
func (l List) JoinHardLinks() {
	first := map[[2]uint64]string{}
	for _, e := range l {
		if e.Links > 1 && e.Is(disk.Regular) {
			e.SameAs = first[e.ID()]
			if e.SameAs == "" {
				first[e.ID()] = e.Path
			}
		}
	}
}

// Bytes is the size of the files, each counted once.
func (l List) Bytes() (total int64) {
	for _, e := range l {
		if e.HasContents() {
			total += e.Size
		}
	}
	return total
}

// Note says why something was done to a path, or was not.
type Note struct{ Path, Reason string }

// SortNotes puts notes in the order of their paths.
func SortNotes(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int { return Compare(a.Path, b.Path) })
}

// Join is path.Join for a clean path and a name.
func Join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// The source is never written to, not even to lend a file a mode for a moment.
func explainRead(path string, err error) error {
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return fault.New(fault.System, "%w", err).
		WithHint("let its owner read it, or move it away: chmod u+rX %s", human.ShellWord(path))
}
