package review

import (
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"
	"io/fs"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/disk"
)

func typeOf(info fs.FileInfo) change.Type {
	switch {
	case info.IsDir():
		return change.Dir
	case info.Mode().Type() == fs.ModeSymlink:
		return change.Symlink
	}
	return change.File
}

// Files opens a row that stands for several paths. It gives nothing for any other.
func (r *Review) Files(c change.Row) []change.Row {
	if len(c.Members) == 1 && pathOf(r.items[c.Members[0]].name) == c.Path {
		return nil
	}
	var files []change.Row
	for _, i := range c.Members {
		// A directory is implied by what is in it, unless there is more to see.
		if it := r.items[i]; !it.implied {
			files = append(files, r.describe(it.name, []int{i}))
		}
	}
	return files
}

// describe sums up items as one change. If the first is at that name, it gives the action and the type.
func (r *Review) describe(name string, items []int) change.Row {
	first := r.items[items[0]]
	c := change.Row{Path: pathOf(name), Action: change.Modified, Type: change.Dir, Flag: first.flag, Members: items}
	switch {
	case first.name != name:
	case first.Stored == nil:
		c.Action, c.Type = change.Deleted, typeOf(first.Real)
	case first.Real == nil:
		c.Action, c.Type = change.Added, typeOf(first.Stored)
	default:
		c.Type = typeOf(first.Stored)
	}
	version, cache, other := fnv.New128a(), false, false
	var fields []byte
	for n, i := range items {
		it := r.items[i]
		c.RunsAtStart = c.RunsAtStart || it.runsAtStart()
		c.ReplacesSecret = c.ReplacesSecret || it.replacesSecret
		cache, other = cache || it.Cache != "", other || (it.Cache == "" && !it.implied)
		c.Conflict = c.Conflict || (it.Conflict && it.flag == first.flag)
		if shown := it.shown(); !shown.IsDir() && (c.Type == change.Dir || first.RealDir()) {
			c.Entries++
		}
		if shown := it.shown(); shown.Mode().IsRegular() {
			c.Bytes += shown.Size()
		}
		// What is in a new tree lands wherever that does.
		fields = append(append(fields[:0], it.Rel...), 0)
		if n == 0 || !inNewTree(r.items, it) {
			fields = append(fields, it.Target()...)
		}
		fields = appendVersion(appendVersion(append(fields, 0), it.Stored), it.Real)
		_, _ = version.Write(fields)
	}
	c.Cache = cache && !other
	for _, run := range r.runs {
		// A directory's times are those of its latest entry, or of a command that passed through it.
		if slices.ContainsFunc(items, func(i int) bool {
			return (!r.items[i].implied || len(items) == 1) && runs.Wrote(&run, r.items[i].Entry)
		}) {
			c.By = append(c.By, runs.Author(run))
		}
	}
	c.Version = change.Version(hex.EncodeToString(version.Sum(nil)))
	return c
}

func (it item) runsAtStart() bool { return it.Traits.RunsCode() }

// shown is the version that a row describes.
func (it item) shown() fs.FileInfo {
	if it.Stored != nil {
		return it.Stored
	}
	return it.Real
}

// appendVersion adds what tells one version of a path from another. A directory's entries speak for themselves.
func appendVersion(data []byte, info fs.FileInfo) []byte {
	if info == nil {
		return append(data, 0)
	}
	data = binary.AppendUvarint(append(data, 1), uint64(info.Mode()))
	if stamp := disk.BriefOf(info).Stamp; !info.IsDir() {
		for _, field := range []int64{int64(stamp.Inode), stamp.Size, stamp.MTime, stamp.CTime} {
			data = binary.AppendVarint(data, field)
		}
	}
	return data
}
