package fork

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Once a fork has rebased on or merged newer commits of the user's, both sides have those. They are then no change
// of the fork's, and no edit of the user's that could conflict, so the base takes them in. If the fork drops them
// again, as by aborting a rebase, so must the base, or an apply would take the user's commits back.

// sharedCommit is the latest of the user's that the base is to hold.
func (f *opened) sharedCommit(ctx context.Context, m *mirror.Mirror, head string) string {
	top, least := f.record.Top(), f.record.Base.Commit
	if least != top.Start && !m.IsAncestor(ctx, least, head) {
		least = top.Start
	}
	if head == "" || head == least {
		return least
	}
	users := mirror.Git{Host: m.Host, Dir: mirror.RealGitDir(f.space, *top)}.Commit(ctx, "HEAD")
	if users == "" || users == least {
		return least
	}
	shared, _ := m.Ask(ctx, "merge-base", head, users) // it fails if they share none
	// A run could forge what leads to what in its own repository.
	if shared == "" || !m.Real.IsAncestor(ctx, shared, users) || m.Real.IsAncestor(ctx, shared, least) {
		return least
	}
	return shared
}

// baseAt saves the record's base with the edits that lead from its commit to another.
func (f *opened) baseAt(ctx context.Context, users mirror.Git, commit string) (state.Base, error) {
	if seen := f.record.Seen.Base; seen.Commit == commit && seen != (state.Base{}) {
		return seen, nil
	}
	edits, err := users.Edits(ctx, f.record.Base.Commit, commit)
	if err != nil {
		return state.Base{}, err
	}
	trees, err := state.Trees(f.space, f.record.Base.Tree)
	if err != nil {
		return state.Base{}, err
	}
	base := draftOf(&trees[0])
	if err := f.draftEdits(ctx, users, edits, base); err != nil {
		return state.Base{}, err
	}
	dirs := f.dirsAbove(edits)
	// Git has no directories of its own: one goes with its last file.
	for _, dir := range dirs {
		if !dir.Is(disk.Directory) && base[dir.Path].Entry.Is(disk.Directory) {
			delete(base, dir.Path)
		}
	}
	sums, err := state.SaveTrees(ctx, f.space, base.pieces(dirs))
	if err != nil {
		return state.Base{}, err
	}
	return state.Base{Tree: sums[0], Commit: commit}, nil
}

// draftEdits makes git's edits to a tree. Git keeps no more of a file's mode than whether it runs, so the rest is that of the copy's file.
func (f *opened) draftEdits(ctx context.Context, git mirror.Git, edits []mirror.Edit, base draft) error {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit mirror.Edit) bool { return edit.Mode == mirror.Submodule })
	blobs, err := git.Blobs(ctx, edits, linediff.MaxBytes)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		blob, isRead := blobs[edit.ID]
		e := &tree.Entry{Path: edit.Path, Status: disk.Status{Mode: disk.Regular | 0o644, Size: int64(len(blob))}}
		if edit.Mode == mirror.Program {
			e.Mode |= 0o111
		}
		if own := f.statusInCopy(edit.Path); own.Mode.Type() == disk.Regular && own.Mode&0o100 == e.Mode&0o100 {
			e.Mode = own.Mode
		}
		switch {
		case edit.Mode == mirror.Absent:
			delete(base, edit.Path)
		case !isRead: // it stays as it was, which at worst is a conflict
		case edit.Mode == mirror.Link:
			e.Mode, e.Target = disk.Symlink|cmp.Or(f.statusInCopy(edit.Path).Mode.Perm(), 0o777), string(blob)
			base[edit.Path] = pool.Piece{Entry: e}
		default:
			base[edit.Path] = pool.Piece{Entry: e, Text: blob}
		}
	}
	return nil
}

// dirsAbove lists the copy's directories above the edits.
func (f *opened) dirsAbove(edits []mirror.Edit) (dirs tree.List) {
	paths := map[string]bool{}
	for _, edit := range edits {
		pathtable.AddParents(paths, edit.Path)
	}
	for _, path := range slices.SortedFunc(maps.Keys(paths), tree.Compare) {
		dirs = append(dirs, &tree.Entry{Path: path, Status: f.statusInCopy(path)})
	}
	return dirs
}

// statusInCopy is zero for a path that is not there, or lies behind a link.
func (f *opened) statusInCopy(path string) disk.Status {
	root, err := disk.OpenDir(f.space.Copy())
	if err != nil {
		return disk.Status{}
	}
	defer root.Close()
	dir, err := root.Descend(pathtable.Parent(path))
	if err != nil {
		return disk.Status{}
	}
	defer dir.Close()
	status, _ := dir.Lstat(filepath.Base(path))
	return status
}
