package gitparts

import (
	"slices"
	"strings"
)

// part says what a path in a git directory is, and so how it is carried over.
type part int

const (
	ordinary part = iota // hooks, config, and whatever else git or another tool keeps there
	scratch              // what git writes in passing, and never misses
	object               // named by its contents
	ref
	reflog
	index
	checkout // HEAD, and the state of a merge, rebase or bisection that is under way
	entry    // the other files by which the repository knows a linked work tree
)

// partOf classifies a path in the repository. For those that each work tree has of its own, it also says whose it is.
func (r *repository) partOf(inner string) (part, workTree) {
	dir, rest := "", inner
	if linked, isLinked := strings.CutPrefix(inner, "worktrees/"); isLinked {
		var name string
		name, rest, _ = strings.Cut(linked, "/")
		dir = "worktrees/" + name
	}
	w := workTree{dir: dir}
	if i := slices.IndexFunc(r.workTrees, func(known workTree) bool { return known.dir == dir }); i >= 0 {
		w = r.workTrees[i]
	}
	if part := perWorkTree(rest); part != ordinary {
		return part, w
	}
	switch {
	case dir == "":
		return shared(inner), w
	case rest == "":
		return scratch, w // the directory comes with its files
	}
	return entry, w
}

func perWorkTree(path string) part {
	top, _, _ := strings.Cut(path, "/")
	switch top {
	case "index":
		return index
	case "logs":
		return reflog
	case "FETCH_HEAD", "ORIG_HEAD", "AUTO_MERGE", "modules":
		// A submodule that the wanted version has is a repository of its own. A new one holds objects, and so stays.
		return scratch
	case "HEAD", "HEAD.lock", "index.lock", "SQUASH_MSG", "rebase-merge", "rebase-apply", "sequencer", "reftable":
		return checkout
	}
	switch {
	case strings.HasSuffix(top, "_EDITMSG"), strings.HasPrefix(top, "fsmonitor--daemon"):
		return scratch
	case strings.HasPrefix(top, "sharedindex."):
		return object
	case strings.HasSuffix(top, "_HEAD"), strings.HasPrefix(top, "MERGE_"), strings.HasPrefix(top, "BISECT_"):
		return checkout
	}
	return ordinary
}

func shared(path string) part {
	top, rest, _ := strings.Cut(path, "/")
	switch {
	case top == "worktrees", top == "gc.pid", top == "gc.log", path == "info/refs", path == "info":
		return scratch
	case top == "packed-refs", top == "refs" && !strings.HasSuffix(path, ".lock"):
		return ref
	case path == "objects/info/alternates":
		return ordinary
	case top == "objects" && isDerived(rest), top == "lfs" && !strings.HasPrefix(rest, "objects"):
		return scratch
	case top == "objects", top == "lfs", top == "rr-cache":
		return object
	}
	return ordinary
}

// isDerived knows the files among the objects that git makes from the others, and those that it has yet to finish.
func isDerived(path string) bool {
	return strings.HasPrefix(path, "info/") || strings.HasPrefix(path, "pack/multi-pack-index") ||
		strings.HasSuffix(path, ".bitmap") || strings.HasSuffix(path, ".lock") || strings.Contains(path, "tmp")
}
