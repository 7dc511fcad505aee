package fork

import (
	"cmp"
	"context"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// A fork starts with what the user had not committed, and git stash, checkout or clean in it takes that away. Nothing tells
// this from an edit on purpose, and no commit could bring the work back. So every change that takes some of it back is flagged.

// loss is what a change does to the work that the user had not committed.
type loss int

const (
	noLoss      loss = iota
	lossAlone        // the fork has the file as the user had committed it, so nothing in the change is its own work
	lossAndEdit      // or it cannot be told
)

// findLosses looks at the changed paths, and lists those that lose something.
func (f *opened) findLosses(ctx context.Context, s scanned, actual realFiles) (map[string]loss, error) {
	losses, byRepository := map[string]loss{}, map[string][]string{}
	for _, path := range s.changed {
		if !pathtable.AtOrBelow(s.ignored, path) {
			top := f.workTreeOf(path)
			byRepository[top] = append(byRepository[top], path)
		}
	}
	base, origin := f.record.CurrentBase(), s.saved
	if len(byRepository) > 0 && base.Origin != base.Tree {
		trees, err := state.Trees(f.space, base.Origin)
		if err != nil {
			return nil, err
		}
		origin = trees[0]
	}
	for _, r := range f.record.Repositories {
		if paths := byRepository[string(r.Path)]; len(paths) > 0 {
			search := lossSearch{scanned: s, actual: actual, origin: origin, top: string(r.Path), git: f.realGit(r)}
			search.run(ctx, cmp.Or(f.partedAt(string(r.Path)), base.CommitOf(r)), paths, losses)
		}
	}
	return losses, nil
}

// partedAt is the commit beyond which a work tree of the copy lacks the user's commits, if it does. Its files then
// lack that work just as if it had never been committed, and no one can tell whether that is meant.
func (f *opened) partedAt(top string) string {
	if top != "." || f.record.CurrentBase().CommitOf(*f.record.Top()) != f.record.Top().Start {
		return ""
	}
	return f.record.Seen.Parted
}

// lossReason words the flag of a path that loses something.
func (f *opened) lossReason(path string) string {
	if f.partedAt(f.workTreeOf(path)) != "" {
		return losesCommits
	}
	return losesWork
}

// realGit asks about the user's work tree of a repository.
func (f *opened) realGit(r state.Repository) mirror.Git {
	return mirror.Git{Host: f.store.Beneath(f.space).Host, Dir: mirror.RealGitDir(f.space, r)}
}

// lossSearch looks at one repository. What the user had not committed is what the origin has beyond their commit.
type lossSearch struct {
	scanned
	actual realFiles
	origin pool.Tree
	top    string
	git    mirror.Git
}

func (s lossSearch) run(ctx context.Context, commit string, paths []string, losses map[string]loss) {
	inner := func(path string) string { return strings.TrimPrefix(path, s.top+"/") }
	committed, err := s.git.Files(ctx, commit, work.Map(paths, inner))
	isKnown := err == nil // without the commit, all of the origin counts as uncommitted
	isClean := work.Map(paths, func(path string) bool {
		return isAsCommitted(ctx, s.origin, s.origin.Find(path), committed[inner(path)])
	})
	var dirty []string
	var wanted []mirror.Edit
	for i, path := range paths {
		if isClean[i] {
			continue
		}
		dirty = append(dirty, path)
		if blob, isTracked := committed[inner(path)]; isTracked {
			wanted = append(wanted, blob)
		}
	}
	if len(dirty) == 0 {
		return
	}
	index := work.Start(func() mirror.Index {
		index, _ := s.git.Index(ctx, work.Map(dirty, inner)) // one that cannot be read vouches for nothing
		return index
	})
	defer index()
	var texts map[string][]byte
	if len(wanted) > 0 {
		texts, _ = s.git.Blobs(ctx, wanted, linediff.MaxBytes) // a file whose blob is not read counts as a whole
	}
	for _, path := range dirty {
		blob := committed[inner(path)]
		if !s.takesBack(ctx, path, blob, texts) {
			continue
		}
		forked, now := s.origin.Find(path), s.actual.entries.Find(path)
		isUntouched := forked != nil && hasModeOf(forked, blob) && savedVersion(s.origin).agrees(forked, now, s.actual)
		switch {
		case isUntouched && index().Vouches(blob, now): // only a filter makes it differ from the commit
		case isKnown && blob.ID == "" && s.keepsMost(ctx, path) && !index().Has(inner(path)):
			// Git takes a file that it has never had away whole, or not at all. So this is an edit on purpose.
		case isKnown && isAsCommitted(ctx, s.copy, s.copy.entries.Find(path), blob):
			losses[path] = lossAlone
		default:
			losses[path] = lossAndEdit
		}
	}
}

// takesBack reports whether the copy lacks a part of the user's uncommitted change to a path that the base still has.
func (s lossSearch) takesBack(ctx context.Context, path string, blob mirror.Edit, texts map[string][]byte) bool {
	forked, base, own := s.origin.Find(path), s.saved.Find(path), s.copy.entries.Find(path)
	switch {
	case !forked.IsLeaf(): // the user had deleted it
		return !base.IsLeaf() && own.IsLeaf()
	case base == nil || base.Mode.Type() != forked.Mode.Type():
		return false
	case own == nil || own.Mode.Type() != forked.Mode.Type():
		return true
	case forked.Is(disk.Symlink):
		return base.Target == forked.Target && own.Target != forked.Target
	case blob.ID != "" && !hasModeOf(forked, blob) && !hasModeOf(base, blob) && hasModeOf(own, blob):
		return true
	}
	committedText, isRead := texts[blob.ID]
	forkedText, forkedIsText := textOf(ctx, s.origin, forked)
	baseText, baseIsText := textOf(ctx, s.saved, base)
	ownText, ownIsText := textOf(ctx, s.copy, own)
	if (isRead || blob.ID == "") && forkedIsText && baseIsText && ownIsText {
		return losesLines(withLF(committedText), withLF(forkedText), withLF(baseText), withLF(ownText))
	}
	sum := s.origin.Sum(forked)
	return s.copy.Sum(own) != sum && (s.saved.Sum(base) == sum || (forkedIsText && baseIsText))
}

// keepsMost reports whether the copy's file still has more than half of the base's text.
func (s lossSearch) keepsMost(ctx context.Context, path string) bool {
	base, baseIsText := textOf(ctx, s.saved, s.saved.Find(path))
	own, ownIsText := textOf(ctx, s.copy, s.copy.entries.Find(path))
	return baseIsText && ownIsText && linediff.KeepsMost(base, own)
}

// isAsCommitted compares an entry with what a commit has at its path. Either may be nothing.
func isAsCommitted(ctx context.Context, files threeway.Contents, e *tree.Entry, blob mirror.Edit) bool {
	switch {
	case !e.IsLeaf():
		return blob.ID == "" || blob.Mode == mirror.Submodule
	case !hasModeOf(e, blob):
		return false
	case e.Is(disk.Symlink):
		return gitdir.IsBlob(blob.ID, []byte(e.Target))
	}
	data, err := files.Read(ctx, e, linediff.MaxBytes)
	return err == nil && (gitdir.IsBlob(blob.ID, data) || gitdir.IsBlob(blob.ID, withLF(data)))
}

// hasModeOf compares as much of a mode as git keeps.
func hasModeOf(e *tree.Entry, blob mirror.Edit) bool {
	switch {
	case e.Is(disk.Symlink):
		return blob.Mode == mirror.Link
	case e.Mode&0o100 != 0:
		return blob.Mode == mirror.Program
	}
	return blob.Mode == mirror.Plain
}

func textOf(ctx context.Context, files threeway.Contents, e *tree.Entry) (text []byte, isText bool) {
	if !e.Is(disk.Regular) {
		return nil, false
	}
	text, err := files.Read(ctx, e, linediff.MaxBytes)
	return text, err == nil && linediff.IsText(text)
}
