// Package threeway carries the change between two versions of a tree onto a directory that may have changed too.
// The change leads from a base to a wanted version. To take a run back, the base is the run's end, and the
// wanted version its start. The package only reads, and does not know where the versions are kept.
package threeway

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Contents reads the files of one version. A pool.Tree is one.
type Contents interface {
	Size(e *tree.Entry) int64
	Sum(e *tree.Entry) pool.Digest
	Read(ctx context.Context, e *tree.Entry, limit int64) ([]byte, error)
	// Object is the path of a file that holds the contents, for another program to read.
	Object(e *tree.Entry) string
	// WriteFile creates a file at path, with mode 0600.
	WriteFile(ctx context.Context, e *tree.Entry, path string) error
}

// Version is one state of a tree, told by how it differs from the directory. The zero value is the directory as it is now.
type Version struct {
	Contents    Contents // of each difference's Was
	Differences pool.Differences
	// Unknown holds the paths at and below which the version could not be compared.
	Unknown map[string]bool
	// TakenUnixNS is when it was the state of the directory, if it ever was. That dates a change to an unknown path.
	TakenUnixNS int64
}

// Tree is a directory and the two versions.
type Tree struct {
	Root         string
	Now          tree.List
	Wanted, Base Version
}

// Abs gives the real path of a path in the tree.
func (t Tree) Abs(path string) string { return filepath.Join(t.Root, path) }

// Entry returns what a version has at a path, or nil.
func (t Tree) Entry(v Version, path string) *tree.Entry {
	if d, differs := v.Differences.Find(path); differs {
		return d.Was
	}
	return t.Now.Find(path)
}

// Below lists what a version has at and below a path, in no order.
func (t Tree) Below(v Version, path string) (entries []*tree.Entry) {
	differences := v.Differences.At(path)
	for _, e := range t.Now.At(path) {
		if !differences.Has(e.Path) {
			entries = append(entries, e)
		}
	}
	for _, d := range differences {
		if d.Was != nil {
			entries = append(entries, d.Was)
		}
	}
	return entries
}

// Read returns a version's file, or nothing if it has no regular file there.
func (t Tree) Read(ctx context.Context, v Version, path string, limit int64) ([]byte, error) {
	e := t.Entry(v, path)
	switch {
	case !e.Is(disk.Regular):
		return nil, nil
	case v.Differences.Has(path):
		return v.Contents.Read(ctx, e, limit)
	}
	return disk.Read(t.Abs(path), limit)
}

// Texts reads a file as it is wanted, as it is in the base, and as it is now.
func (t Tree) Texts(ctx context.Context, path string) (wanted, base, now []byte, err error) {
	wanted, wantedErr := t.Read(ctx, t.Wanted, path, linediff.MaxBytes)
	base, baseErr := t.Read(ctx, t.Base, path, linediff.MaxBytes)
	now, nowErr := t.Read(ctx, Version{}, path, linediff.MaxBytes)
	return wanted, base, now, cmp.Or(wantedErr, baseErr, nowErr)
}

// Diverged reports whether the directory no longer has the base's version of a path.
func (t Tree) Diverged(path string) bool {
	if !pathtable.AtOrBelow(t.Base.Unknown, path) {
		return t.Base.Differences.Has(path)
	}
	now := t.Now.Find(path)
	return now.IsLeaf() && now.Changed.NotBefore(t.Base.TakenUnixNS)
}

// InChange reports whether a difference from the wanted version is part of the change, rather than the directory's own.
func (t Tree) InChange(d pool.Difference) bool {
	switch {
	case !t.Diverged(d.Path):
		return true
	case pathtable.AtOrBelow(t.Base.Unknown, d.Path):
		return d.Was != nil
	}
	return !Agree(t.Wanted, t.Base, d.Path)
}

// Agree reports whether two versions have the same at a path.
func Agree(a, b Version, path string) bool {
	first, firstDiffers := a.Differences.Find(path)
	second, secondDiffers := b.Differences.Find(path)
	one, other := first.Was, second.Was
	switch {
	case firstDiffers != secondDiffers:
		return false
	case one == nil || other == nil:
		return one == other
	case one.Mode != other.Mode || one.Target != other.Target:
		return false
	case !one.Is(disk.Regular):
		return true
	}
	return a.Contents.Size(one) == b.Contents.Size(other) && a.Contents.Sum(one) == b.Contents.Sum(other)
}

// DivergedBelow reports whether anything at or below a path has diverged, but for what does not count.
func (t Tree) DivergedBelow(path string, ignored func(path string) bool) bool {
	return slices.ContainsFunc(t.Base.Differences.At(path), func(d pool.Difference) bool { return !ignored(d.Path) })
}
