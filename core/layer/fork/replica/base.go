package replica

import (
	"context"
	"path"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/disk"
)

// saveBase saves the copy as it has been made, so that its changes can be told later, and then the record.
func (m *making) saveBase(ctx context.Context) error {
	root, err := disk.OpenDir(m.copy)
	if err != nil {
		return err
	}
	defer root.Close()
	listing, err := m.scanForBase(ctx, root)
	if err != nil {
		return err
	}
	for _, note := range listing.Skipped {
		m.record.LeftOut = append(m.record.LeftOut, statefile.Name(note.Path))
	}
	isLeftOut := pathtable.SetOf(statefile.Paths(m.record.LeftOut))
	m.record.Repositories = slices.DeleteFunc(m.record.Repositories, func(r state.Repository) bool {
		return pathtable.AtOrBelow(isLeftOut, string(r.Path))
	})
	// No write by a run may have the time of one that was part of the copying.
	copied := disk.Now()
	state.AwaitRest(tree.List{{Status: disk.Status{Mode: disk.Regular, Changed: copied}}})
	m.record.CopiedFileNS = copied.Nanoseconds() + 1
	pieces := make([]pool.Piece, len(listing.Entries))
	for i, e := range listing.Entries {
		pieces[i] = pool.Piece{Entry: e, Root: root}
	}
	sums, err := state.SaveTrees(ctx, m.Space, pieces)
	if err != nil {
		return err
	}
	m.record.Base.Origin, m.record.Base.Tree = sums[0], sums[0]
	if top := m.record.Top(); top != nil {
		if err := mirror.Init(state.EmptyGitDir(m.Space), string(top.Real)); err != nil {
			return err
		}
	}
	return m.record.Save(m.Space)
}

// scanForBase leaves out the repositories, and what a checkpoint would: packages, caches and large files that git ignores.
func (m *making) scanForBase(ctx context.Context, root disk.Dir) (tree.Listing, error) {
	const leftOut = "left out"
	ignored, hasGit := pathtable.SetOf(statefile.Paths(m.record.Ignored)), m.record.Top() != nil
	sift := func(e *tree.Entry) string {
		switch {
		case gitdir.IsGitName(path.Base(e.Path)):
			return tree.Forget
		case e.Size > checkpoint.LargestIgnored && e.Is(disk.Regular) && pathtable.AtOrBelow(ignored, e.Path):
			return leftOut
		}
		return ""
	}
	prune := func(dir string, names []string) string {
		if checkpoint.IsRebuildable(root.Path(dir), names) && (!hasGit || pathtable.AtOrBelow(ignored, dir)) {
			return leftOut
		}
		return ""
	}
	return tree.ScanPruning(ctx, root, func(string) func(*tree.Entry) string { return sift }, prune)
}
