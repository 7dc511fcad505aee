package review

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/journal"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Result is what a command did.
type Result struct {
	Changes []Change
	Left    []Change // selected, but flagged, and so still waiting
}

// Apply brings changes into the real home, all of them or none.
func Apply(ctx context.Context, store space.Store, sp space.Space, sel Selection, report work.Progress) (result Result, err error) {
	// What a program keeps writing to is left out at the next try, unless it was named or has been seen.
	// A program may also keep making new files, so the last tries leave out all that is younger than the command.
	const tries, withYoungFiles = 6, 2
	written, began := map[string]bool{}, time.Now().UnixNano()
	for try := range tries {
		result, err = apply(ctx, store, sp, sel, func(it *item) bool {
			return written[it.Rel] || try >= withYoungFiles && it.Stored != nil && !it.StoredDir() && disk.BriefOf(it.Stored).Stamp.CTime >= began
		}, report)
		failure, again := errors.AsType[errRestless](err)
		if !again || len(sel.Seen)+len(sel.Hunks) > 0 {
			break
		}
		if try > 0 {
			maps.Copy(written, pathtable.SetOf(failure.rels))
		}
	}
	return result, err
}

func apply(ctx context.Context, store space.Store, sp space.Space, sel Selection, isRestless func(*item) bool, report work.Progress) (result Result, err error) {
	err = change(store, sp, func(r *Review) error {
		r.flagStrays(math.MaxInt64)
		for i := range r.items {
			if it := &r.items[i]; isRestless(it) && it.flag == "" {
				it.setFlag(restless)
			}
		}
		r.Changes = r.rows()
		p, err := r.pick(sel)
		if err != nil {
			return err
		}
		if len(sel.Hunks) == 0 {
			r.joinBackups(p)
			r.joinCaches(p)
		}
		left, err := r.leaveInUse(p, sel)
		if err == nil {
			err = r.leaveFlagged(p, left)
		}
		if err != nil {
			return err
		}
		result = Result{Changes: r.summary(p.in), Left: r.leftRows(left)}
		chosen, err := r.choose(p, sel.Merge)
		switch {
		case err != nil || len(chosen) == 0:
		case len(sel.Hunks) > 0:
			err = r.applyHunks(ctx, writesOf(chosen), sel.Hunks, result.Changes)
		default:
			err = r.moveOrCopy(ctx, chosen, result.Changes, report)
		}
		// A file that has gone, or has another type by now, cannot be read.
		if r.live && (disk.LeadsNowhere(err) || errors.Is(err, disk.ErrNotRegular) || errors.Is(err, io.ErrUnexpectedEOF)) {
			return cmp.Or(checkStill(r.layer, writesOf(chosen)), err)
		}
		return err
	})
	return result, err
}

// leaveFlagged takes the flagged items out of a selection, and then makes it whole:
// a new path needs its directories, and a directory can go only with all that is in it.
func (r *Review) leaveFlagged(p picked, left []bool) error {
	for i, it := range r.items {
		if p.in[i] && it.blocked && p.named[i] {
			return fault.New(fault.Conflict, "~/%s cannot be applied: it %s", it.flagRow, it.flag).
				WithHint("mend it inside the space, or discard it; nothing was changed")
		}
		if p.in[i] && it.flag != "" && !p.named[i] {
			p.in[i], left[i] = false, true
		}
	}
	for i, it := range slices.Backward(r.items) {
		switch {
		case it.tree < 0:
		case r.items[it.tree].StoredDir():
			p.in[it.tree] = p.in[it.tree] || p.in[i]
		case !p.in[i]:
			p.in[it.tree] = false
		}
	}
	return nil
}

// choose lists the items of a selection, unless something stands against applying them.
func (r *Review) choose(p picked, merge bool) ([]*item, error) {
	var conflicts []string
	chosen := make([]*item, 0, len(r.items))
	for i, it := range r.items {
		if !p.in[i] {
			continue
		}
		if chosen = append(chosen, &r.items[i]); it.Conflict && !merge {
			conflicts = append(conflicts, pathOf(it.name))
		}
	}
	if err := r.checkTargets(chosen); err != nil {
		return nil, err
	}
	if len(conflicts) > 0 {
		return nil, fault.New(fault.Conflict, "you have changed %s since the layer took it, so nothing was applied", human.List(conflicts, 5)).
			WithHint("keep both sets of edits with --merge, or drop the layer's with discard")
	}
	return chosen, nil
}

// checkTargets refuses two items with one target. At least one of them would have come there by a link.
func (r *Review) checkTargets(chosen []*item) error {
	linked, names := map[string]bool{}, map[string]string{}
	for _, it := range chosen {
		if rel, _ := disk.Below(it.Target(), r.home.RealHome); rel != it.Rel {
			linked[it.Target()] = true
		}
	}
	for _, it := range chosen {
		if len(linked) == 0 || !linked[it.Target()] {
			continue
		}
		if other, twice := names[it.Target()]; twice {
			return fault.New(fault.Conflict, "~/%s and ~/%s are two versions of one file", other, it.name).WithHint("discard one of them")
		}
		names[it.Target()] = it.name
	}
	return nil
}

// applyHunks takes the writes of one file, after those of its new directories.
func (r *Review) applyHunks(ctx context.Context, writes []*write, numbers []int, changes []Change) error {
	if slices.ContainsFunc(writes[:len(writes)-1], func(w *write) bool { return !w.StoredDir() }) {
		return fault.New(fault.InvalidInput, "hunks are numbered within one file").WithHint("give one file with --hunk")
	}
	if err := r.pickHunks(writes[len(writes)-1], numbers); err != nil {
		return err
	}
	return r.carryOut(ctx, writes, changes, nil)
}

func (r *Review) carryOut(ctx context.Context, writes []*write, changes []Change, report work.Progress) error {
	if err := work.Each(writes, r.prepare); err != nil {
		return err
	}
	k, err := r.newKeeper(writes, changes)
	if err != nil {
		return errors.Join(err, disk.RemoveTree(history.UnpublishedDir(r.Space)))
	}
	err = history.Transact(ctx, r.layer, journal.Plan{
		Steps: k.journalSteps(), Purpose: history.Purpose{Apply: k.record.Number, Live: r.live}, Progress: report,
		Write:    k.stage,
		Links:    k.links,
		Prepared: k.keep,
	})
	if err != nil || !r.live {
		return err
	}
	return r.showMerged(writes)
}
