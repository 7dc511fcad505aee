package fork

import (
	"context"
	"slices"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/platform/disk"
)

// pathsToCommit lists, below one repository's work tree, the files that may differ from its HEAD by the fork's doing.
// If that HEAD lacks a last commit which the user has merged, the files of that commit are yet to be committed too.
func (f *opened) pathsToCommit(ctx context.Context, b *bringing, files scanned, lacksMerged bool) (paths []string, err error) {
	top := string(b.repository.Path)
	candidates := slices.DeleteFunc(slices.Clone(files.changed), func(path string) bool { return pathtable.AtOrBelow(files.ignored, path) })
	// The fork may have committed a change, and then taken it back in the file alone.
	edits, err := b.Edits(ctx, f.record.CurrentBase().CommitOf(*b.repository), b.head)
	isSparse := f.statusInCopy(string(b.repository.GitDir)+"/info/sparse-checkout").Mode != 0
	for _, edit := range edits {
		path := tree.Join(top, edit.Path)
		isKnown := !pathtable.AtOrBelow(files.leftOut, path) && !pathtable.AtOrBelow(files.unreadable, path)
		isCheckedOut := !isSparse || files.copy.entries.Has(path)
		if (isFile(edit) || lacksMerged) && isKnown && isCheckedOut {
			candidates = append(candidates, path)
		}
	}
	slices.SortFunc(candidates, tree.Compare)
	for _, path := range slices.Compact(candidates) {
		was, now := files.saved.Find(path), files.copy.entries.Find(path)
		isLeaf := now.IsLeaf() || was.IsLeaf() || (was == nil && now == nil)
		if !isLeaf || f.workTreeOf(path) != top {
			continue
		}
		// Git stops at another repository too.
		if inner := f.otherWorkTreeOf(files, path); inner == "" {
			paths = append(paths, strings.TrimPrefix(path, top+"/"))
		} else if name := f.name(inner); !slices.Contains(b.Nested, name) {
			b.Nested = append(b.Nested, name)
		}
	}
	return paths, err
}

// workTreeOf gives the innermost one that holds a path.
func (f *opened) workTreeOf(path string) string {
	for _, r := range slices.Backward(f.record.Repositories) {
		if disk.Within(path, string(r.Path)) {
			return string(r.Path)
		}
	}
	return "."
}

// otherWorkTreeOf gives the top of a work tree around a path that is none of the project's, such as one that a run has cloned.
func (f *opened) otherWorkTreeOf(files scanned, path string) (top string) {
	for dir, own := path, f.workTreeOf(path); dir != own; dir = pathtable.Parent(dir) {
		if files.workTrees[dir] {
			top = dir
		}
	}
	return top
}

// withoutFiltered leaves out the files whose attributes name a filter. None is run for a fork on the
// host, and without it a file that was to be stored encrypted, or elsewhere, would be committed as it is.
func (f *opened) withoutFiltered(ctx context.Context, b *bringing, paths []string) ([]string, error) {
	output, err := b.Run(ctx, mirror.Call{Args: []string{"check-attr", "-z", "--stdin", "filter"}, Input: mirror.Terminated(paths), WorkTree: b.WorkTree()})
	filtered := map[string]bool{}
	for fields := strings.Split(output, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if path, value := fields[0], fields[2]; value != "unspecified" && value != "unset" && disk.Exists(b.WorkTree()+"/"+path) {
			inProject := tree.Join(string(b.repository.Path), path)
			filtered[path] = true
			b.passedOver, b.Filtered = append(b.passedOver, inProject), append(b.Filtered, f.name(inProject))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return filtered[path] }), err
}

// withoutUnwatched leaves out the files that git add would, since people keep a password in a tracked file that way. It also notes a conflict.
func (f *opened) withoutUnwatched(ctx context.Context, b *bringing, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	index, err := b.IndexOfCopy(ctx, f.space, *b.repository, paths)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		inProject := tree.Join(string(b.repository.Path), path)
		if index.IsUnmerged(path) {
			b.unmerged = inProject
		}
		if !index.IsUnwatched(path) {
			return false
		}
		// A sparse checkout marks the files that it lacks in the same way.
		if f.statusInCopy(inProject).Mode != 0 {
			b.passedOver, b.Unwatched = append(b.passedOver, inProject), append(b.Unwatched, f.name(inProject))
		}
		return true
	}), nil
}
