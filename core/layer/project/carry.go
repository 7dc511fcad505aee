package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// restoring is a restore, or the undo of one, under way.
type restoring struct {
	*Changes
	layer  *layer.Layer
	kind   checkpoint.Kind
	report work.Progress

	chosen []pool.Differences // the items of each tree
	edits  []threeway.Edits   // what those come to
	takes  *checkpoint.TakenBack
	result Result
}

const couldNotBeSaved = "could not be saved first, or holds what could not"

// leave reports some items as left alone. Without a reason, they have their own flags.
func (r *restoring) leave(t changedTree, some pool.Differences, reason string) {
	for _, row := range t.shown.Rows(some) {
		if reason != "" {
			row.Flag = reason
		}
		r.result.Left = append(r.result.Left, row)
	}
	for i, d := range some {
		if r.takes != nil && (i == 0 || !disk.Within(d.Path, some[0].Path)) {
			r.takes.Except = append(r.takes.Except, statefile.Name(t.Abs(d.Path)))
		}
	}
}

// carryOut saves what the chosen items replace, and then takes them back in one transaction.
func (r *restoring) carryOut(ctx context.Context) error {
	for i, t := range r.trees {
		edits, err := t.Changes.Edits(ctx, r.chosen[i])
		if err != nil {
			return r.Checkpoint.Damaged(r.Space, err)
		}
		r.edits = append(r.edits, edits)
		// The backup, and so an undo, must cover the directories that come back along with what was chosen.
		if err := r.complete(i, nil); err != nil {
			return err
		}
	}
	if !r.hasEdits() {
		return nil
	}
	err := r.backUpAndWrite(ctx, false)
	if disk.Full(err) && !runs.Interrupted(r.Space) && checkpoint.SpendReserve(r.Space) == nil {
		err = r.backUpAndWrite(ctx, true)
	}
	if err != nil {
		return r.Checkpoint.Damaged(r.Space, err)
	}
	for i, t := range r.trees {
		r.result.Restored = append(r.result.Restored, t.rows(r.chosen[i], nil)...)
	}
	SortRows(r.result.Restored)
	SortRows(r.result.Left)
	r.noteIndexes(ctx)
	return nil
}

func (r *restoring) hasEdits() bool {
	return slices.ContainsFunc(r.edits, func(edits threeway.Edits) bool { return len(edits.Differences) > 0 })
}

// complete adds to one tree's edits the directories that they need, and takes out what would lose something.
func (r *restoring) complete(i int, unsaved map[string]bool) error {
	t := r.trees[i]
	doable, left := t.shown.Plain.Complete(r.edits[i].Differences, unsaved)
	for _, d := range left {
		_, _, inGit := t.GitDirOf(d.Path)
		if t.Changes.About(d.Path).Group != "" || (inGit && !t.Changes.Items.Has(d.Path)) {
			return fault.New(fault.Conflict, "%s %s, so nothing was changed", r.name(t.Abs(d.Path)), couldNotBeSaved).
				WithHint("end what writes to it, or move it away, and try again")
		}
	}
	r.leave(t, left, couldNotBeSaved)
	r.edits[i].Differences = doable
	r.chosen[i] = r.chosen[i].Only(func(d pool.Difference) bool { return !left.Has(d.Path) })
	return nil
}

func (r *restoring) backUpAndWrite(ctx context.Context, diskIsFull bool) error {
	backup, err := r.backUp(ctx, diskIsFull)
	if err != nil {
		return err
	}
	r.result.Saved = backup.Number
	// A run may have made a directory read-only, wherever the project is.
	plan := journal.Plan{Home: "/", Progress: r.report, Purpose: history.Purpose{Restore: backup.Number}}
	if r.kind == checkpoint.Undo {
		plan.Purpose = history.Purpose{Unrestore: r.Checkpoint.Number}
	}
	for i, t := range r.trees {
		unsaved, err := r.lacking(backup, t, r.edits[i].Differences)
		if err == nil && len(unsaved) > 0 {
			err = r.complete(i, unsaved)
		}
		if err != nil {
			return err
		}
		edits := r.edits[i]
		if root, chosen := edits.Differences.Find("."); chosen && root.Now == nil {
			if err := os.MkdirAll(filepath.Dir(string(t.Path)), 0o777); err != nil {
				return err
			}
		}
		writer := t.shown.Plain
		writer.Texts = edits.Texts
		writer.AddLeanly(ctx, &plan, edits.Differences)
	}
	if len(plan.Steps) == 0 {
		return nil
	}
	// What the backup lacks is left, which the record must say before the transaction can be finished from it.
	if takes := r.whatItTakes(); takes != nil && len(takes.Except) > len(backup.Takes.Except) {
		backup.Takes = takes
		if err := backup.Rewrite(r.Space); err != nil {
			return err
		}
	}
	return history.Transact(ctx, r.layer, plan)
}

// whatItTakes is nil unless the checkpoint is the start of a run.
func (r *restoring) whatItTakes() *checkpoint.TakenBack {
	switch {
	case r.takes == nil || r.Checkpoint.Kind != checkpoint.Launch:
		return nil
	case runs.StartsOpenRun(r.layer, r.Checkpoint):
		// The run may change the same paths again.
		return &checkpoint.TakenBack{Run: r.takes.Run}
	}
	takes := *r.takes
	return &takes
}
