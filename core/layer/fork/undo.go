package fork

import (
	"context"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

// CanUndo reports whether the fork has an apply to take back.
func (c *Changes) CanUndo() bool { return len(c.record.Applies) > 0 }

// Undo takes the last apply back, unless the user has changed its files since. They are then listed as the fork's again.
func Undo(ctx context.Context, store space.Store, sp space.Space, report work.Progress) (Result, error) {
	f, l, release, err := openToChange(ctx, store, sp)
	if err != nil {
		return Result{}, err
	}
	defer release()
	if len(f.record.Applies) == 0 {
		return Result{}, fault.New(fault.NotFound, "nothing has been applied from %q", sp.Name).WithHint("see what it has with: quarters fork %s", sp.Name)
	}
	next := *f.record
	last := next.Applies[len(next.Applies)-1]
	// What was seen of the commits held for the later base.
	next.Applies, next.Base = next.Applies[:len(next.Applies)-1], last.Base
	next.Rebased, next.Seen = nil, state.Seen{}
	shown, err := f.reversal(ctx, last)
	if err != nil {
		return Result{}, err
	}
	edits, err := completeEdits(ctx, shown, shown.Items)
	if err == nil {
		err = f.transact(ctx, l, shown, edits, &next, report)
	}
	if err != nil {
		return Result{}, state.Damaged(sp, err)
	}
	shown.Plain.Backwards = false // the rows say what the apply did
	return Result{Done: shown.Files(shown.Items)}, nil
}

// reversal is the change that takes an apply back.
func (f *opened) reversal(ctx context.Context, apply state.Apply) (shown rollback.ThreeWay, err error) {
	trees, err := state.Trees(f.space, apply.Before, apply.After)
	if err != nil {
		return shown, err
	}
	paths := statefile.Paths(apply.Paths)
	actual, err := f.scanReal(ctx, paths, trees[0].Entries)
	if err != nil {
		return shown, err
	}
	shown = f.carry(actual, paths, savedVersion(trees[1]), savedVersion(trees[0]))
	var newer []string
	for _, d := range shown.Items {
		if about := shown.About(d.Path); about.Conflict || about.Obstacle != "" {
			newer = append(newer, f.name(d.Path))
		}
	}
	if len(newer) > 0 {
		return shown, fault.New(fault.Conflict, "you have changed %s since the apply, so nothing was undone", human.List(newer, 5)).
			WithHint("take your edits back first, or keep what was applied")
	}
	return shown, nil
}
