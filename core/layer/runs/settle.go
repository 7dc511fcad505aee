package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/planted"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/platform/disk"
)

// Ending is a run whose program has ended, as far as its supervisor knows it.
type Ending struct {
	Checkpoint checkpoint.Checkpoint // its number is zero if nothing passed through
	// Covered holds the real paths that the run cannot have written.
	Covered map[string]bool
	// Outlived says that some of its processes go on.
	Outlived bool
	// Unwatched says that nothing saw it end.
	Unwatched bool
}

// Settled is a layer after a run, and what the run did to what passes through. Its paths are real ones.
type Settled struct {
	Scan     *scan.Result
	Changed  []checkpoint.Comparison
	SetAside []string // agents' files that changed on both sides
	Moved    []string // planted files that now wait
	InEffect []string // those that could not be moved
}

// Settle settles a run.
func Settle(l *layer.Layer, run Ending) (Settled, error) {
	l.Resurvey()
	done, err := settle(l, run)
	if disk.Full(err) {
		err = fault.New(fault.ResourceLimit, "the disk is full, so the run is not yet on record: %w", err).
			WithHint("its changes wait; see them, and discard some to make room, with: quarters home %s", l.Space.Name)
	}
	return done, err
}

func settle(l *layer.Layer, runs ...Ending) (done Settled, err error) {
	// What is planted goes first, so that it is judged as the run left it.
	for _, run := range runs {
		err = errors.Join(err, retried(func() error { return done.sweep(l, run) }))
	}
	if err != nil && Interrupted(l.Space) {
		return done, err // a scan would find a file on both sides that is about to leave the home, and drop the layer's
	}
	err = errors.Join(err, retried(func() error { return done.sendHome(l, runs) }))
	if err == nil {
		err = errors.Join(worktrees.Hold(l, done.Scan), worktrees.Release(l.Space, false))
	}
	for _, run := range runs {
		if err == nil && run.Checkpoint.Number != 0 {
			err = run.record(l)
		}
	}
	return done, err
}

// record notes in the run's checkpoints how far it has come.
func (run Ending) record(l *layer.Layer) error {
	x, err := Checkpoints(l)
	switch {
	case err != nil:
	case run.Unwatched:
		err = run.Checkpoint.RecordUnknownEnd(l.Space)
	case run.Outlived:
		_, err = x.RecordReturn(context.Background(), &run.Checkpoint)
	default:
		_, err = x.RecordEnd(context.Background(), &run.Checkpoint)
	}
	if err != nil {
		return err
	}
	return checkpoint.Prune(l.Space, func(old checkpoint.Checkpoint) bool { return Going(l, old) || old.Number == run.Checkpoint.Number })
}

// A program on the host may save the same file at the same moment, and then it is looked at again.
func retried(do func() error) (err error) {
	const tries = 3
	for range tries {
		if err = do(); !fault.Is(err, fault.Conflict) {
			break
		}
	}
	return err
}

// sendHome records the base of each change, and brings home what needs no review.
func (done *Settled) sendHome(l *layer.Layer, runs []Ending) (err error) {
	if done.Scan, err = l.Skim(); err != nil {
		return err
	}
	if err := cmp.Or(done.Scan.Settle(), l.Save()); err != nil {
		return err
	}
	changed, aside, err := agentstate.WriteBack(l, done.Scan, func(gitDir string) bool {
		return slices.ContainsFunc(runs, func(run Ending) bool { return run.Checkpoint.Holds(l.Survey().Real(gitDir)) })
	})
	if err == nil && changed {
		done.SetAside = aside
		done.Scan, err = l.Skim()
	}
	return err
}

// sweep compares what passed through with its checkpoint, and deals with what the run has planted.
func (done *Settled) sweep(l *layer.Layer, run Ending) error {
	ctx, c := context.Background(), run.Checkpoint
	x, err := Checkpoints(l)
	if err != nil || c.Number == 0 {
		return err
	}
	changed, err := x.Compare(ctx, c)
	if err != nil {
		return err
	}
	movable, inEffect := planted.Divide(l, planted.Find(ctx, x, changed, run.Covered))
	if len(movable) > 0 {
		// The user may have made one of them on the host, and may discard it without a look.
		if _, err := x.Save(ctx, c.Another(checkpoint.End)); err != nil {
			return errors.Join(err, planted.Report(ctx, l, slices.Concat(movable, inEffect)))
		}
		stuck, err := planted.Move(ctx, l, movable)
		if err != nil {
			return err
		}
		inEffect, done.Moved = append(inEffect, stuck...), append(done.Moved, planted.Paths(movable, stuck)...)
		if changed, err = x.Compare(ctx, c); err != nil {
			return err
		}
	}
	done.InEffect = append(done.InEffect, planted.Paths(inEffect, nil)...)
	if !c.Off {
		done.Changed = append(done.Changed, changed...)
	}
	return planted.Report(ctx, l, inEffect)
}
