package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/planted"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Settled is a layer after a launch, and what its run has done to what passes through. Its paths are real ones.
type Settled struct {
	Scan       *scan.Result
	Checkpoint checkpoint.Checkpoint // the run's first; its number is zero if nothing passed through
	Changed    []checkpoint.Comparison
	SetAside   []string // agents' files that changed on both sides
	Moved      []string // planted files that now wait
	InEffect   []string // those that could not be moved
}

// Settle puts a run on record, at the moment when its launch returns or its last program ends.
// If no program is left, that is the end of the run, and of the watch.
func (w *Watch) Settle(l *layer.Layer, left Remaining) (Settled, error) {
	l.Resurvey()
	var done Settled
	if w.Checkpoint != 0 {
		done.Checkpoint = w.first(l.Space)
	}
	err := w.settle(l, &done, left)
	if disk.Full(err) {
		err = fault.New(fault.ResourceLimit, "the disk is full, so the run is not yet on record: %w", err).
			WithHint("its changes wait; see them, and discard some to make room, with: quarters home %s", l.Space.Name)
	}
	return done, err
}

func (w *Watch) settle(l *layer.Layer, done *Settled, left Remaining) error {
	if err := resume(l); err != nil {
		return err
	}
	goesOn := len(left.Programs) > 0
	// After the launch has returned, a planted file may be the user's.
	mayMove := done.Checkpoint.ReturnNumber == 0
	err := retried(func() error { return done.sweep(l, done.Checkpoint, mayMove) })
	if err != nil && Interrupted(l.Space) {
		return err // a scan would find a file on both sides that is about to leave the home, and drop the layer's
	}
	if err := errors.Join(err, done.sendHome(l, done.Checkpoint)); err != nil {
		return err
	}
	if alone := len(noted(l.Space)) == 1; alone && !goesOn {
		if err := Repoint(context.Background(), l, statefile.Paths(w.Written)); err != nil {
			return err
		}
	}
	if err := done.record(l, goesOn); err != nil || goesOn {
		return err
	}
	return w.end(l, done.Scan, left.Helpers)
}

// record saves what passes through as it is now, and finds what the run has changed in it.
func (done *Settled) record(l *layer.Layer, goesOn bool) error {
	first := &done.Checkpoint
	if first.Number == 0 || first.Damage != nil {
		return first.Damage
	}
	x, err := Checkpoints(l)
	if err != nil {
		return err
	}
	record := x.RecordEnd
	if goesOn {
		record = x.RecordReturn
	}
	changed, err := record(context.Background(), first)
	if !first.Off {
		done.Changed = changed
	}
	if err != nil {
		return err
	}
	return checkpoint.Prune(l.Space, func(old checkpoint.Checkpoint) bool { return Going(l, old) || old.Number == first.Number })
}

// helpersNote is the note of no run. It keeps the layer unsettled while helpers of ended runs may be in use by others.
const helpersNote ID = 0

// end removes the run's note, and stops the helpers if no other run may need them.
func (w *Watch) end(l *layer.Layer, found *scan.Result, helpers []proc.Process) error {
	if len(helpers) > 0 {
		if err := os.WriteFile(helpersNote.notePath(l.Space), nil, 0o600); err != nil {
			return err
		}
	}
	if err := errors.Join(removeNote(l, w.ID, found), w.Note.Close()); err != nil {
		return err
	}
	if !slices.Equal(noted(l.Space), []ID{helpersNote}) {
		return nil
	}
	activity, err := l.Activity()
	if err != nil || activity.Busy {
		return err
	}
	return cmp.Or(holders.End(activity.Helpers), removeNote(l, helpersNote, nil))
}

// Cancel ends the watch of a launch that has started nothing.
func (w *Watch) Cancel(l *layer.Layer) (err error) {
	if w.Checkpoint != 0 {
		if first := w.first(l.Space); first.Damage == nil {
			err = first.RecordIdle(l.Space)
		}
	}
	return errors.Join(err, removeNote(l, w.ID, nil), w.Note.Close())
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

// sendHome records the base of each change, and brings home what needs no review. Of a
// git directory's config, that is so only if it passed through to one of those runs.
func (done *Settled) sendHome(l *layer.Layer, runs ...checkpoint.Checkpoint) error {
	if err := retried(func() error { return done.writeBack(l, runs) }); err != nil {
		return err
	}
	return errors.Join(worktrees.Hold(l, done.Scan), worktrees.Release(l.Space, false))
}

func (done *Settled) writeBack(l *layer.Layer, runs []checkpoint.Checkpoint) (err error) {
	if done.Scan, err = l.Skim(); err != nil {
		return err
	}
	if err := cmp.Or(done.Scan.Settle(), l.Save()); err != nil {
		return err
	}
	changed, aside, err := agentstate.WriteBack(l, done.Scan, func(gitDir string) bool {
		return slices.ContainsFunc(runs, func(run checkpoint.Checkpoint) bool { return run.Holds(l.Survey().Real(gitDir)) })
	})
	if err == nil && changed {
		done.SetAside = aside
		done.Scan, err = l.Skim()
	}
	return err
}

// sweep compares what passed through with its checkpoint, and deals with what the run has planted.
func (done *Settled) sweep(l *layer.Layer, c checkpoint.Checkpoint, mayMove bool) error {
	ctx := context.Background()
	x, err := Checkpoints(l)
	if err != nil || c.Number == 0 {
		return err
	}
	changed, err := x.Compare(ctx, c)
	if err != nil {
		return err
	}
	movable, inEffect := planted.Divide(l, planted.Find(ctx, x, changed, planted.StillCovered(c.Covered)))
	if !mayMove {
		movable, inEffect = nil, append(inEffect, movable...)
	}
	if len(movable) > 0 {
		// The user may have made one of them on the host, and may discard it without a look.
		if _, err := x.Save(ctx, c.Another(checkpoint.Interval)); err != nil {
			return errors.Join(err, planted.Report(ctx, l, slices.Concat(movable, inEffect)))
		}
		stuck, err := planted.Move(ctx, l, movable)
		if err != nil {
			return err
		}
		inEffect, done.Moved = append(inEffect, stuck...), append(done.Moved, planted.Paths(movable, stuck)...)
	}
	done.InEffect = append(done.InEffect, planted.Paths(inEffect, nil)...)
	return planted.Report(ctx, l, inEffect)
}
