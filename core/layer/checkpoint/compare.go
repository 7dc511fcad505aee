package checkpoint

import (
	"context"
	"slices"
	"sync"

	"example.com/quarters/assets"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Comparison sets one saved tree beside its root as it is now.
type Comparison struct {
	Tree
	// Saved lacks the files that are certainly unchanged.
	Saved       pool.Tree
	Now         tree.List // lacks most of those too
	Differences pool.Differences
	// Unknown holds the paths that either look left out.
	Unknown map[string]bool

	// Changes are those of the differences that a run made, and that can be taken back. Only Trace sets them.
	Changes *threeway.Changes
	// Traffic is, in an agent's tree, all that the run changed of its data. Only the losses in it are Changes.
	Traffic pool.Differences

	traitsOf func(path string) assets.Trait
}

// Version is the saved tree, as one side of a three-way change.
func (c Comparison) Version() threeway.Version {
	return threeway.Version{Contents: c.Saved, Differences: c.Differences, Unknown: c.Unknown, TakenUnixNS: c.TakenUnixNS}
}

// Compare returns the trees of a checkpoint that have changed since. An unchanged one costs a scan, and no read of its index.
func (x Context) Compare(ctx context.Context, c Checkpoint) (changed []Comparison, err error) {
	err = x.eachTree(ctx, c, func(_ *comparing, found Comparison) error {
		if len(found.Differences) > 0 {
			changed = append(changed, found)
		}
		return nil
	})
	return changed, err
}

// comparing is one look at a tree, beside which any number of checkpoints can be set.
type comparing struct {
	*look
	objects func() (*pool.Pool, error)
}

func (x Context) eachTree(ctx context.Context, c Checkpoint, use func(*comparing, Comparison) error) error {
	objects := sync.OnceValues(func() (*pool.Pool, error) { return pool.Open(poolDir(x.Space)) })
	for _, t := range c.Trees {
		l := &comparing{x.newLook(&c, t.Root, t.Kept), objects}
		l.limitTo(t.Part)
		found, err := l.first(ctx, c, t)
		if err == nil {
			err = use(l, found)
		}
		l.close()
		if err != nil {
			return err
		}
	}
	return c.Damage
}

// first takes the look, so that it holds all that a saved tree does, and compares the two.
func (l *comparing) first(ctx context.Context, c Checkpoint, t Tree) (Comparison, error) {
	if err := l.scan(ctx); err != nil || l.isStill(t) {
		return Comparison{Tree: t}, err
	}
	unsure, err := l.beside(c, t)
	if err != nil {
		return Comparison{}, err
	}
	firstLook := l.taken
	// A run must not take what was saved out of sight, by a mark in a directory or by making a file large.
	for more := true; more; {
		var hidden []string
		for _, note := range l.doubtful(l.keep) {
			if unsure.Saved.Find(string(note.Path)) != nil {
				hidden = append(hidden, string(note.Path))
			}
		}
		if err := l.rescan(ctx, hidden); err != nil {
			return Comparison{}, err
		}
		more = len(hidden) > 0
	}
	if err := l.askGit(ctx, t.leftOutPaths()); err != nil {
		return Comparison{}, err
	}
	if !l.taken.Equal(firstLook) {
		if unsure, err = l.beside(c, t); err != nil {
			return Comparison{}, err
		}
	}
	found, err := l.compare(ctx, t, unsure)
	found.Now = t.thin(l.Entries, found.Differences)
	return found, err
}

// other compares another checkpoint's version of the tree with the same look. It reports false if that cannot be had.
func (l *comparing) other(ctx context.Context, number int) (v threeway.Version, ok bool) {
	c := Load(l.Space, number)
	i := slices.Index(c.Roots(), l.root)
	if i < 0 {
		return v, false
	}
	t := c.Trees[i]
	if l.isStill(t) {
		return threeway.Version{Unknown: t.leftOutPaths(), TakenUnixNS: t.TakenUnixNS}, true
	}
	unsure, err := l.beside(c, t)
	if err != nil {
		return v, false
	}
	found, err := l.compare(ctx, t, unsure)
	return found.Version(), err == nil
}

func (l *comparing) isStill(t Tree) bool {
	return l.unchangedSince(t) && pool.Holds(poolDir(l.Space), t.Index)
}

func (l *comparing) compare(ctx context.Context, t Tree, unsure pool.Unsure) (found Comparison, err error) {
	found = Comparison{Tree: t, Saved: unsure.Saved, Unknown: t.leftOutPaths(), traitsOf: l.Traits}
	for _, note := range l.Skipped {
		// What has made way for a pipe or a socket is known to be gone.
		if reasonOf(note.Reason) != special || found.Saved.Find(note.Path) == nil {
			found.Unknown[note.Path] = true
		}
	}
	for dir := range l.Shut {
		for _, e := range found.Saved.Entries.At(dir) {
			if e.Path != dir { // its mode can still be put back
				found.Unknown[e.Path] = true
			}
		}
	}
	found.Differences, err = found.Saved.Compare(ctx, l.dir, unsure.Now, found.Unknown)
	return found, err
}

func (t Tree) leftOutPaths() map[string]bool {
	paths := map[string]bool{}
	for _, note := range t.LeftOut {
		paths[string(note.Path)] = true
	}
	return paths
}

// EachEntry goes through one of a checkpoint's trees.
func (x Context) EachEntry(c Checkpoint, t Tree, use func(*tree.Entry)) error {
	objects, err := pool.Open(poolDir(x.Space))
	if err != nil {
		return err
	}
	index, err := t.open(objects)
	if err == nil {
		err = index.Each(use)
	}
	if err != nil {
		return damaged(x.Space, c.Number, err)
	}
	return nil
}

func (l *comparing) beside(c Checkpoint, t Tree) (unsure pool.Unsure, err error) {
	objects, err := l.objects()
	if err != nil {
		return unsure, err
	}
	index, err := t.open(objects)
	if err == nil {
		unsure, err = index.Beside(l.Entries)
	}
	if err != nil {
		return unsure, damaged(l.Space, c.Number, err)
	}
	return unsure, nil
}

// thin drops from a work tree's list the files that have no bearing on its differences, so that a second look has room.
// What stays is the directories, git's own files, and the neighbours of each difference.
func (t Tree) thin(now tree.List, differences pool.Differences) (kept tree.List) {
	if t.Role == Agent {
		return now
	}
	touched := map[string]bool{}
	for _, d := range differences {
		touched[pathtable.Parent(d.Path)] = true
	}
	for _, e := range now {
		if _, _, inGit := t.GitDirOf(e.Path); inGit || e.Is(disk.Directory) || touched[pathtable.Parent(e.Path)] {
			kept = append(kept, e)
		}
	}
	return kept
}
