package fork

import (
	"context"
	"errors"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/fork/mirror"
	"example.com/quarters/core/layer/fork/state"
)

// bringing is one repository on its way to the real one.
type bringing struct {
	Branched
	*mirror.Mirror
	repository *state.Repository
	head       string   // what the fork has checked out
	own        []string // the commits that it has made on the way there
	passedOver []string // Filtered and Unwatched, below the project
	unmerged   string   // a file with a conflict, below the project
	isAside    bool     // the copy does not have head's files: the fork has removed that submodule, or taken it back
}

func closeAll(all []*bringing) {
	for _, b := range all {
		b.Close()
	}
}

// prepareAll finds the commit that each repository's branch is to be at, the outer ones first. The caller closes them, even after a failure.
func (f *opened) prepareAll(ctx context.Context, name string) (all []*bringing, err error) {
	files, err := f.scanCopy(ctx, f.record.CurrentBase().Origin, nil)
	if err == nil {
		err = files.awaitIgnored()
	}
	if err != nil {
		return nil, state.Damaged(f.space, err)
	}
	// A commit names those of its submodules, so they go first.
	for i := range slices.Backward(f.record.Repositories) {
		r := &f.record.Repositories[i]
		m, err := mirror.Open(ctx, f.store, f.space, *r)
		if errors.Is(err, mirror.ErrNoRepository) && r.Path != "." {
			continue
		}
		if err == nil {
			b := &bringing{Branched: Branched{Repository: f.name(string(r.Path)), Branch: name}, Mirror: m, repository: r}
			b.isAside = r.Path != "." && !files.workTrees[string(r.Path)]
			all = slices.Insert(all, 0, b)
			err = f.prepare(ctx, b, files, all[1:])
		}
		if err != nil {
			return all, fault.New(fault.Of(err).Kind, "the commits of %q cannot be read in %s: %w", f.space.Name, f.name(string(r.Path)), err).
				WithHint("if a run has wrecked them, see: quarters project %s", f.space.Name)
		}
	}
	return all, nil
}

func (f *opened) prepare(ctx context.Context, b *bringing, files scanned, inner []*bringing) (err error) {
	l, err := readLineage(ctx, b.Mirror, *b.repository)
	if err != nil {
		return err
	}
	b.standOn(l)
	b.Was = b.Real.Commit(ctx, "refs/heads/"+b.Branch)
	if b.isAside {
		return nil
	}
	return f.commitTheRest(ctx, b, files, inner)
}

func (b *bringing) standOn(l lineage) {
	b.head, b.Tip, b.own, b.Commits = l.head, l.head, l.own, len(l.own)
}
