package snapshot

import (
	"context"
	"errors"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/work"
)

// restorePaths changes only what differs, in one transaction. The caller holds the lease alone.
func (o opened) restorePaths(ctx context.Context, store space.Store, paths []string, scratch string, report work.Progress) (replaced Snapshot, done filter.Report, err error) {
	c, err := o.compare(ctx, store.Host, paths)
	if err != nil || len(c.Chosen) == 0 {
		return replaced, done, err
	}
	doable, left := c.Complete(c.Chosen, nil)
	if len(left) > 0 {
		return replaced, done, fault.New(fault.Conflict, "putting ~/%s back would delete what no snapshot holds", left[0].Path).
			WithHint("nothing was changed; move that directory away first")
	}
	if replaced, _, err = o.savingHome(half(report, 0)).take(ctx, store); err != nil {
		return replaced, done, err
	}
	plan := journal.Plan{Home: o.space.Home(), Progress: half(report, 1)}
	c.AddTo(ctx, &plan, doable)
	if err := o.transact(ctx, plan); err != nil {
		return replaced, done, err
	}
	var restored []string
	for _, d := range doable {
		done.Entries++
		if d.Was != nil {
			done.Bytes, restored = done.Bytes+d.Was.Size, append(restored, d.Path)
		}
	}
	if len(restored) > 0 {
		done.Outcome, err = relocate.NewMove(o.Origin, o.space).Home(ctx, o.space.Home(), scratch, restored...)
	}
	return replaced, done, err
}

func (o opened) transact(ctx context.Context, plan journal.Plan) error {
	j, err := journal.Run(ctx, lifecycle.RestoreJournalPath(o.space), plan)
	if errors.Is(err, pool.ErrAltered) && !fault.Is(err, fault.CorruptState) {
		err = o.damaged(err)
	}
	if err == nil {
		err = j.Finish()
	}
	if err != nil {
		return err
	}
	if path, skipped := j.FirstSkipped(); skipped {
		return fault.New(fault.Conflict, "%s changed meanwhile, and was not put back", path).WithHint("restore it again")
	}
	return nil
}
