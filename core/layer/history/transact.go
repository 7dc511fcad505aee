package history

import (
	"context"
	"encoding/json"
	"errors"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/platform/disk"
)

// Purpose is what a journal is for, and so what follows its commit. Agent state has none.
type Purpose struct {
	Apply int `json:"apply,omitempty"` // the number of the record
	Undo  int `json:"undo,omitempty"`
	// Restore is the checkpoint that a restore of the project began with, and Unrestore one whose restore is being undone.
	Restore   int `json:"restore,omitempty"`
	Unrestore int `json:"unrestore,omitempty"`
	// Fork says that it applies a fork's files to the project, or takes that back.
	Fork bool `json:"fork,omitempty"`
	// Live says that programs ran in the layer, and may have written to it since.
	Live bool `json:"live,omitempty"`
	// Newer lists the undone steps at whose path a later change waits, which stays.
	Newer []int `json:"newer,omitempty"`
	// Conflicting lists those of them whose later change was not made on what was applied. It keeps its own base.
	Conflicting []int `json:"conflicting,omitempty"`
}

// Transact runs a transaction on the real home, and what follows from it.
func Transact(ctx context.Context, l *layer.Layer, plan journal.Plan) error {
	j, err := l.Transact(ctx, plan)
	if err != nil {
		if !disk.Exists(layer.JournalPath(l.Space)) {
			err = errors.Join(err, disk.RemoveTree(UnpublishedDir(l.Space)))
		}
		return err
	}
	if err := conclude(l, j); err != nil {
		return fault.New(fault.Of(err).Kind, "the home was changed, but the space could not record it: %w", err).
			WithHint("mend the cause, and the next command on this space finishes the job")
	}
	if path, skipped := j.FirstSkipped(); skipped {
		command := "home"
		if purpose, _ := plan.Purpose.(Purpose); purpose.Fork {
			command = "fork"
		}
		return fault.New(fault.Conflict, "%s changed at the last moment and was left alone; the rest was done", path).
			WithHint("see what waits with: quarters %s %s", command, l.Space.Name)
	}
	return nil
}

// Resume finishes or rolls back an interrupted transaction.
func Resume(l *layer.Layer) error {
	if err := resume(l); err != nil || !l.Space.Fork {
		return err
	}
	return state.Tidy(l.Space)
}

func resume(l *layer.Layer) error {
	if !disk.Exists(l.Space.KeptDir()) {
		return nil
	}
	j, err := journal.Resume(layer.JournalPath(l.Space))
	if err != nil {
		return err
	}
	if j != nil {
		if err := conclude(l, j); err != nil {
			return err
		}
	}
	return disk.RemoveTree(UnpublishedDir(l.Space))
}

// ResumeRestore is Resume for a layer whose state is damaged. It reports false, and does nothing, if the
// interrupted transaction is not a restore of the project, since any other needs that state.
func ResumeRestore(l *layer.Layer) (finished bool, err error) {
	var p Purpose
	found, err := journal.ReadPurpose(layer.JournalPath(l.Space), &p)
	if err != nil || !found || !p.isOfProject() {
		return !found, err
	}
	j, err := journal.Resume(layer.JournalPath(l.Space))
	if err == nil && j != nil {
		err = conclude(l, j)
	}
	return true, err
}

func (p Purpose) isOfProject() bool { return p.Restore != 0 || p.Unrestore != 0 || p.Fork }

// conclude does what follows a committed transaction. It can be repeated.
func conclude(l *layer.Layer, j *journal.Journal) error {
	var p Purpose
	err := json.Unmarshal(j.Purpose, &p)
	l.Ledger.Resurvey()
	switch {
	case err != nil:
		return statefile.Damaged(layer.JournalPath(l.Space), err)
	case p.Fork:
		err = state.Conclude(l.Space, j.Skipped())
	case p.Restore != 0:
		err = checkpoint.MarkRestored(l.Space, p.Restore)
	case p.Unrestore != 0:
		err = checkpoint.MarkUndone(l.Space, p.Unrestore)
	case p.Apply != 0 && p.Live:
		err = concludeLiveApply(l, j, p.Apply)
	case p.Apply != 0:
		err = concludeApply(l, j, p.Apply)
	case p.Undo != 0:
		err = concludeUndo(l, j, p)
	}
	if err == nil {
		err = worktrees.Unlock(l.Space, false)
	}
	if err != nil {
		return err
	}
	return j.Finish()
}
