package fork

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// scanned is the copy beside one of its saved trees.
type scanned struct {
	copy  liveFiles
	saved pool.Tree
	// changed are the paths at which the two differ, in order.
	changed []string
	// ignored has the tops of what git ignores, as far as that is among the changes.
	ignored map[string]bool
	// awaitIgnored must return before that is read. Git is asked while other work goes on.
	awaitIgnored func() error
	// leftOut was not looked into. unsaved are the changed paths in such a place that was named, of which the tree knows nothing.
	leftOut, unsaved map[string]bool
	unreadable       map[string]bool
	// workTrees are the directories that have a .git.
	workTrees map[string]bool
}

// Why a scan of the copy passes over a directory.
const (
	isLeftOut        = "left out"
	isRepository     = "repository"
	looksRebuildable = "looks rebuildable"
)

// scanCopy compares the copy with a saved tree. It looks into what is left out only on the way to the named paths, and below them.
func (f *opened) scanCopy(ctx context.Context, sum pool.Digest, named []string) (s scanned, err error) {
	var trees []pool.Tree
	loaded := work.Start(func() (err error) {
		trees, err = state.Trees(f.space, sum)
		return err
	})
	root, err := disk.OpenDir(f.space.Copy())
	if err != nil {
		return s, fault.New(fault.Of(err).Kind, "the copy of %q cannot be read: %w", f.space.Name, err).
			WithHint("if a run has shut it, open it with: chmod u+rwx %s", human.ShellWord(f.space.Copy()))
	}
	defer root.Close()
	// A directory that looks like packages or a cache is left out only once git has said that it is ignored, and nothing of it is saved.
	entered := map[string]bool{}
	for {
		listing, err := f.list(ctx, root, named, entered)
		if err := cmp.Or(err, loaded()); err != nil {
			return s, err
		}
		s = scanned{copy: liveFiles{root: f.space.Copy(), entries: listing.Entries, texts: map[string][]byte{}}, saved: trees[0]}
		doubted := s.noteGaps(listing)
		if err := f.findChanges(ctx, root, &s, doubted); err != nil {
			return s, err
		}
		if len(doubted) == 0 {
			return s, nil
		}
		if err := s.awaitIgnored(); err != nil {
			return s, err
		}
		known := len(entered)
		for _, dir := range doubted {
			if s.saved.Find(dir) != nil || (f.record.Top() != nil && !pathtable.AtOrBelow(s.ignored, dir)) {
				entered[dir] = true
			}
		}
		if len(entered) == known {
			return s, nil
		}
	}
}

func (f *opened) list(ctx context.Context, root disk.Dir, named []string, entered map[string]bool) (tree.Listing, error) {
	leftOut := pathtable.SetOf(statefile.Paths(f.record.LeftOut))
	isNamed := func(top string) bool {
		return slices.ContainsFunc(named, func(name string) bool { return disk.Within(name, top) })
	}
	bearsOnNamed := func(path string) bool {
		return slices.ContainsFunc(named, func(name string) bool {
			return disk.Within(name, path) || (disk.Within(path, name) && pathtable.AtOrBelow(leftOut, name))
		})
	}
	sift := func(e *tree.Entry) string {
		switch {
		case gitdir.IsGitName(path.Base(e.Path)):
			return isRepository
		case leftOut[e.Path] && e.IsLeaf() && e.Changed.NotBefore(f.record.CopiedFileNS):
			return "" // a large file, such as a database, that a run has written: nothing can make that again
		case leftOut[e.Path] && !isNamed(e.Path), len(named) > 0 && pathtable.AtOrBelow(leftOut, e.Path) && !bearsOnNamed(e.Path):
			return isLeftOut
		}
		return ""
	}
	prune := func(dir string, names []string) string {
		if checkpoint.IsRebuildable(root.Path(dir), names) && !pathtable.AtOrBelow(entered, dir) && !isNamed(dir) && !pathtable.AtOrBelow(leftOut, dir) {
			return looksRebuildable
		}
		return ""
	}
	return tree.ScanPruning(ctx, root, func(string) func(*tree.Entry) string { return sift }, prune)
}

// noteGaps sorts what the listing lacks, and returns the directories that it left out on their looks alone.
func (s *scanned) noteGaps(listing tree.Listing) (doubted []string) {
	s.leftOut, s.unreadable = map[string]bool{}, pathtable.SetOf(slices.Collect(maps.Keys(listing.Shut)))
	s.workTrees = map[string]bool{}
	for _, note := range listing.Skipped {
		switch note.Reason {
		case isRepository:
			s.workTrees[pathtable.Parent(note.Path)] = true
		case looksRebuildable:
			s.leftOut[note.Path], doubted = true, append(doubted, note.Path)
		case isLeftOut:
			s.leftOut[note.Path] = true
		case tree.Special: // what has made way for a pipe or a socket is gone
		default:
			s.unreadable[note.Path] = true
		}
	}
	return doubted
}

// findChanges compares, and finds what git ignores of the changes and of some more directories.
func (f *opened) findChanges(ctx context.Context, root disk.Dir, s *scanned, dirs []string) error {
	unknown := maps.Clone(s.leftOut)
	maps.Copy(unknown, s.unreadable)
	differences, err := s.saved.Compare(ctx, root, s.copy.entries, unknown)
	if err != nil {
		return err
	}
	neverSaved := pathtable.SetOf(statefile.Paths(f.record.LeftOut))
	s.unsaved, s.ignored = map[string]bool{}, maps.Clone(neverSaved)
	wasIgnored, added := pathtable.SetOf(statefile.Paths(f.record.Ignored)), slices.Clone(dirs)
	for _, d := range differences {
		switch {
		case d.Path == ".":
			continue
		case d.Was == nil && pathtable.AtOrBelow(neverSaved, d.Path):
			// With nothing to compare it to, its time tells whether a run has written it.
			if !d.Now.Changed.NotBefore(f.record.CopiedFileNS) {
				continue
			}
			s.unsaved[d.Path] = true
		case d.Was == nil:
			added = append(added, d.Path)
		default:
			for top := d.Path; top != "."; top = pathtable.Parent(top) {
				if wasIgnored[top] {
					s.ignored[top] = true
				}
			}
		}
		s.changed = append(s.changed, d.Path)
	}
	found := *s
	s.awaitIgnored = work.Start(func() error { return f.completeIgnored(ctx, found, added) })
	return nil
}
