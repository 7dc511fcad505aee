package fork

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/disk"
)

// A base is the user's commit, what they had not committed, and what has been applied. It moves to another commit as a
// work tree does in git rebase --autostash: the edits between the two commits are merged into it, and the rest stays.

// rebase has the record's current base stand on those commits. It always starts from the base of the last apply, so nothing
// is lost by a move there and back.
func (f *opened) rebase(ctx context.Context, commits map[statefile.Name]string) (err error) {
	standsThere := func(base state.Base) bool {
		return !slices.ContainsFunc(f.record.Repositories, func(r state.Repository) bool { return base.CommitOf(r) != commits[r.Path] })
	}
	switch {
	case standsThere(f.record.Base):
		f.record.Rebased = nil
		return nil
	case standsThere(f.record.CurrentBase()):
		return nil
	}
	moved := f.record.Base
	for _, r := range f.record.Repositories {
		if moved.CommitOf(r) == commits[r.Path] {
			continue
		}
		if moved, err = f.moveBase(ctx, moved, r, commits[r.Path]); err != nil {
			return err
		}
	}
	moved.Commits = commits
	f.record.Rebased = &moved
	return nil
}

// moveBase saves the trees of a base with one repository's files at another commit.
func (f *opened) moveBase(ctx context.Context, base state.Base, r state.Repository, commit string) (state.Base, error) {
	m, err := mirror.Open(ctx, f.store, f.space, r)
	if err != nil {
		return base, err
	}
	defer m.Close()
	sources := openDirs{}
	defer sources.close()
	edits, err := f.usersEdits(ctx, m, r, base.CommitOf(r), commit, sources)
	if err != nil {
		return base, err
	}
	trees, err := state.Trees(f.space, base.Origin, base.Tree)
	if err != nil {
		return base, err
	}
	var paths []string
	for _, edit := range edits {
		paths = append(paths, edit.path)
	}
	earlier, err := f.earlierBases(r, paths)
	if err != nil {
		return base, err
	}
	origin, current := draftOf(&trees[0]), draftOf(&trees[1])
	for _, edit := range edits {
		origin.set(edit.path, edit.mergeInto(ctx, &trees[0], nil).piece(edit.inCopy))
		current.set(edit.path, edit.mergeInto(ctx, &trees[1], earlier[edit.path]).piece(edit.inCopy))
	}
	dirs := f.dirsAbove(paths)
	sums, err := state.SaveTrees(ctx, f.space, withDirs(origin, dirs), withDirs(current, dirs))
	if err != nil {
		return base, err
	}
	base.Origin, base.Tree = sums[0], sums[1]
	return base, nil
}

// mergeInto gives a base's file with the edit. Where the two overlap the edit counts, unless it is just what
// an earlier base had there: the user has then committed that, and an apply has since replaced it.
func (e usersEdit) mergeInto(ctx context.Context, base *pool.Tree, earlier []*pool.Tree) file {
	current := savedFile(ctx, base, e.path)
	merged := mergeFiles(e.before, current, e.after)
	for _, then := range earlier {
		merged = mergeFiles(savedFile(ctx, then, e.path), current, merged)
	}
	return merged
}

// earlierBases has, for the paths of the edits, the trees from before each apply to them that was made on the base's commit.
func (f *opened) earlierBases(r state.Repository, paths []string) (map[string][]*pool.Tree, error) {
	isEdited, earlier := pathtable.SetOf(paths), map[string][]*pool.Tree{}
	for _, apply := range f.record.Applies {
		applied := slices.DeleteFunc(statefile.Paths(apply.Paths), func(path string) bool { return !isEdited[path] })
		if len(applied) == 0 || apply.Base.CommitOf(r) != f.record.Base.CommitOf(r) {
			continue
		}
		trees, err := state.Trees(f.space, apply.Base.Tree)
		if err != nil {
			return nil, err
		}
		for _, path := range applied {
			earlier[path] = append(earlier[path], &trees[0])
		}
	}
	return earlier, nil
}

// withDirs lists a tree. Git has no directories of its own, so one that the copy lacks goes with its last file.
func withDirs(files draft, inCopy tree.List) []pool.Piece {
	for _, dir := range inCopy {
		if !dir.Is(disk.Directory) && files[dir.Path].Entry.Is(disk.Directory) {
			delete(files, dir.Path)
		}
	}
	return files.pieces(inCopy)
}

// dirsAbove lists what the copy has above some paths.
func (f *opened) dirsAbove(paths []string) (dirs tree.List) {
	above := map[string]bool{}
	for _, path := range paths {
		pathtable.AddParents(above, path)
	}
	for _, path := range slices.SortedFunc(maps.Keys(above), tree.Compare) {
		dirs = append(dirs, &tree.Entry{Path: path, Status: f.statusInCopy(path)})
	}
	return dirs
}

// statusInCopy is zero for a path that is not there, or lies behind a link.
func (f *opened) statusInCopy(path string) disk.Status { return statusIn(f.space.Copy(), path) }

func statusIn(top, path string) disk.Status {
	root, err := disk.OpenDir(top)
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
