// Package rollback shows how a directory differs from a tree that was saved of it, and plans the
// transaction that puts some or all of it back. Checkpoints and snapshots both use it.
package rollback

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"iter"
	"path/filepath"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Changes are the differences between a saved tree and its directory.
type Changes struct {
	Root  string // the directory
	Home  string // what ~ stands for in a row's path
	Saved threeway.Contents
	All   pool.Differences
	// Texts are the contents to write for the paths that do not simply get the saved file.
	Texts map[string][]byte
	// Unknown holds the paths that were not compared, and so must stay.
	Unknown map[string]bool
	// Backwards makes rows and diffs say what going back would do, rather than what has happened since.
	Backwards bool
}

// ends returns the version that a row or a diff leads from, and the one that it leads to.
func (c Changes) ends(d pool.Difference) (from, to *tree.Entry) {
	if c.Backwards {
		return d.Now, d.Was
	}
	return d.Was, d.Now
}

// Abs gives the real path of a path in the tree.
func (c Changes) Abs(path string) string { return filepath.Join(c.Root, path) }

// groups cuts differences into rows: a directory that was added, deleted or replaced is one, with all that is in it.
func groups(some pool.Differences) iter.Seq[pool.Differences] {
	return func(yield func(pool.Differences) bool) {
		for len(some) > 0 {
			group := some[:1]
			if top := some[0]; top.Path != "." && isDir(top.Was) != isDir(top.Now) {
				group = some.At(top.Path)
			}
			// The rows in it speak for a root that is gone.
			isRootGone := group[0].Path == "." && group[0].Now == nil && len(some) > 1
			if !isRootGone && !yield(group) {
				return
			}
			some = some[len(group):]
		}
	}
}

// Rows lists some of the differences as a review would.
func (c Changes) Rows(some pool.Differences) (rows []change.Row) {
	for group := range groups(some) {
		rows = append(rows, c.Row(group[0].Path, group))
	}
	return rows
}

// Files lists each of the differences by itself, but for a directory that its entries speak for.
func (c Changes) Files(some pool.Differences) (rows []change.Row) {
	for i, d := range some {
		if !isImplied(some, i) {
			rows = append(rows, c.Row(d.Path, some[i:i+1]))
		}
	}
	return rows
}

func isImplied(some pool.Differences, i int) bool {
	cameOrWent := some[i].Was == nil || some[i].Now == nil
	return cameOrWent && i+1 < len(some) && pathtable.Parent(some[i+1].Path) == some[i].Path
}

func (c Changes) actionOf(d pool.Difference) change.Action {
	switch from, to := c.ends(d); {
	case from == nil:
		return change.Added
	case to == nil:
		return change.Deleted
	}
	return change.Modified
}

// Row sums up differences under one path. If the first is at that path, it gives the action and the type.
func (c Changes) Row(path string, some pool.Differences) change.Row {
	row := change.Row{Path: human.Tilde(c.Abs(path), c.Home), Action: change.Modified, Type: change.Dir}
	if first := some[0]; first.Path == path {
		from, to := c.ends(first)
		row.Type, row.Action = typeOf(cmp.Or(to, from)), c.actionOf(first)
	}
	version := fnv.New128a()
	for _, d := range some {
		shown := cmp.Or(d.Now, d.Was)
		if !isDir(shown) && (len(some) > 1 || d.Path != path) {
			row.Entries++
		}
		if shown.Is(disk.Regular) {
			row.Bytes += shown.Size
		}
		_, _ = version.Write([]byte(d.Path))
		if !isDir(shown) {
			_, _ = fmt.Fprint(version, d.Now == nil, shown.Inode, shown.Changed)
		}
	}
	row.Version = change.Version(hex.EncodeToString(version.Sum(nil)))
	return row
}

func isDir(e *tree.Entry) bool  { return e.Is(disk.Directory) }
func isFile(e *tree.Entry) bool { return e.Is(disk.Regular) }

func typeOf(e *tree.Entry) change.Type {
	switch e.Mode.Type() {
	case disk.Directory:
		return change.Dir
	case disk.Symlink:
		return change.Symlink
	}
	return change.File
}
