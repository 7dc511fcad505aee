package sandbox

import (
	"path/filepath"
	"slices"
)

// access is what a program gets of a tree, from least to most.
type access uint8

const (
	refused access = iota
	covered        // it sees the view instead
	readOnly
	writable
)

// rules holds the paths whose access differs from that of their directory.
type rules map[string]access

// rules works out what the policy's lists and the view come to together.
func (p Plan) rules() rules {
	type entry struct {
		path   string
		change func(access) access
	}
	var entries []entry
	add := func(paths []string, change func(access) access) {
		for _, path := range paths {
			entries = append(entries, entry{path, change})
		}
	}
	// Of two entries for one path, the later has the last word.
	add(p.Policy.Read, func(was access) access { return max(was, readOnly) })
	add(p.Policy.Write, func(access) access { return writable })
	add(p.Policy.NoWrite, func(was access) access { return min(was, readOnly) })
	add(slices.Concat(p.Policy.NoAccess, p.Policy.NoConnect), func(was access) access {
		if was == covered {
			return covered // the view hides it
		}
		return refused
	})
	if p.View != nil {
		add([]string{p.View.At}, func(access) access { return covered })
		add(p.View.Refused, func(access) access { return refused })
	}
	// Directories come before what is in them, which starts from their access.
	slices.SortStableFunc(entries, func(a, b entry) int { return len(a.path) - len(b.path) })
	r := rules{"/": writable}
	for _, e := range entries {
		r[e.path] = e.change(r.at(e.path))
		if e.path != "/" && r[e.path] == r.around(e.path) {
			delete(r, e.path)
		}
	}
	return r
}

// at returns the access to any path.
func (r rules) at(path string) access { return r[r.governing(path)] }

// around returns the access to a path's directory.
func (r rules) around(path string) access { return r.at(filepath.Dir(path)) }

// governing returns the path of the rule that decides for a path.
func (r rules) governing(path string) string {
	for ; len(path) > 1; path = filepath.Dir(path) {
		if _, ok := r[path]; ok {
			return path
		}
	}
	return "/"
}
