package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// Settled is a layer after a launch, and what its run has done to what passes through. Its paths are real ones.
type Settled struct {
	Scan       *scan.Result
	Checkpoint checkpoint.Checkpoint // the run's first; its number is zero if nothing passed through
	Changed    []checkpoint.Comparison
	SetAside   []string // agents' files that changed on both sides
}

// Settle puts a run on record, at the moment when its launch returns or its last program ends.
// If no program is left, that is the end of the run, and of the watch.
func (w *Watch) Settle(l *layer.Layer, left Remaining) (Settled, error) {
	l.Ledger.Resurvey()
	var done Settled
	if w.Checkpoint != 0 {
		done.Checkpoint = w.startCheckpoint(l.Space)
	}
	err := w.putOnRecord(l, &done, left)
	if disk.Full(err) {
		err = fault.New(fault.ResourceLimit, "the disk is full, so the run is not yet on record: %w", err).
			WithHint("its changes wait; see them, and discard some to make room, with: quarters home %s", l.Space.Name)
	}
	return done, err
}

func (w *Watch) putOnRecord(l *layer.Layer, done *Settled, left Remaining) error {
	if err := resume(l); err != nil {
		return err
	}
	goesOn := len(left.Programs) > 0
	alone := len(noted(l.Space)) == 1 && !goesOn
	if err := done.sendHome(l, dueAtEnd(l, []checkpoint.Checkpoint{done.Checkpoint}, alone)); err != nil {
		return err
	}
	if alone {
		if err := Repoint(context.Background(), l, statefile.Paths(w.Written)); err != nil {
			return err
		}
	}
	if err := done.saveProject(l, goesOn); err != nil || goesOn {
		return err
	}
	return w.end(l, &ending{done.Scan, done.Changed, &w.ExitStatus}, left.Helpers)
}

// saveProject saves what passes through as it is now, and finds what the run has changed in it.
func (done *Settled) saveProject(l *layer.Layer, goesOn bool) error {
	first := &done.Checkpoint
	if first.Number == 0 || first.Damage != nil {
		return first.Damage
	}
	x, err := Checkpoints(l)
	if err != nil {
		return err
	}
	save := x.RecordEnd
	if goesOn {
		save = x.RecordReturn
	}
	changed, err := save(context.Background(), first)
	done.Changed = changed
	if err != nil {
		return err
	}
	return checkpoint.Prune(l.Space, func(old checkpoint.Checkpoint) bool { return StartsOpenRun(l, old) || old.Number == first.Number })
}

// helpersNote is the note of no run. It keeps the layer unsettled while helpers of ended runs may be in use by others.
const helpersNote ID = 0

// end removes the run's note, and stops the helpers if no other run may need them.
func (w *Watch) end(l *layer.Layer, end *ending, helpers []proc.Process) error {
	if len(helpers) > 0 {
		if err := os.WriteFile(helpersNote.NotePath(l.Space), nil, 0o600); err != nil {
			return err
		}
	}
	if err := errors.Join(removeNote(l, w.ID, end), w.Note.Close()); err != nil {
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
		if first := w.startCheckpoint(l.Space); first.Damage == nil {
			err = first.RecordIdle(l.Space)
		}
	}
	return errors.Join(err, removeNote(l, w.ID, nil), w.Note.Close())
}
