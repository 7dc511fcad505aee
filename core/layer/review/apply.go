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
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Result is what a command did.
type Result struct {
	Changes []change.Row
	Left    []change.Row // selected, but flagged, and so still waiting
}

// Apply brings changes into the real home, all of them or none.
//
// A file that a program keeps writing to is left out at the next try, unless it was named or has been seen.
// A program may also keep making new files, so the last tries leave out all that is younger than the command.
func Apply(ctx context.Context, store space.Store, sp space.Space, sel Selection, report work.Progress) (result Result, err error) {
	const tries, triesWithYoungFiles = 6, 2
	written, began := map[string]bool{}, time.Now().UnixNano()
	isYoung := func(it *item) bool {
		return it.Stored != nil && !it.StoredDir() && disk.BriefOf(it.Stored).Stamp.CTime >= began
	}
	for try := range tries {
		isRestless := func(it *item) bool { return written[it.Rel] || (try >= triesWithYoungFiles && isYoung(it)) }
		err = edit(store, sp, func(e editing) (err error) {
			result, err = applier{e}.apply(ctx, sel, isRestless, report)
			return err
		})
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

// applier is one try at an apply.
type applier struct{ editing }

func (a applier) apply(ctx context.Context, sel Selection, isRestless func(*item) bool, report work.Progress) (Result, error) {
	a.flagStrays(math.MaxInt64)
	for i := range a.items {
		if it := &a.items[i]; isRestless(it) && it.flag == "" {
			it.setFlag(restless)
		}
	}
	a.Changes = a.rows()
	p, err := a.pick(sel)
	if err != nil {
		return Result{}, err
	}
	if len(sel.Hunks) == 0 {
		a.joinBackups(p)
		a.joinCaches(p)
	}
	left, err := a.leaveInUse(p, sel)
	if err == nil {
		err = a.leaveFlagged(p, left)
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Changes: a.summary(p.in), Left: a.leftRows(left)}
	chosen, err := a.choose(p, sel.Merge)
	switch {
	case err != nil || len(chosen) == 0:
	case len(sel.Hunks) > 0:
		err = a.applyHunks(ctx, writesOf(chosen), sel.Hunks, result.Changes)
	default:
		err = a.moveOrCopy(ctx, chosen, result.Changes, report)
	}
	// These are how a read fails when a program has deleted the file meanwhile, or given it another type.
	wasOvertaken := disk.LeadsNowhere(err) || errors.Is(err, disk.ErrNotRegular) || errors.Is(err, io.ErrUnexpectedEOF)
	if a.live && wasOvertaken {
		err = cmp.Or(checkStill(a.layer, writesOf(chosen)), err)
	}
	return result, err
}

// applyHunks takes the writes of one file, after those of its new directories.
func (a applier) applyHunks(ctx context.Context, writes []*write, numbers []int, changes []change.Row) error {
	if slices.ContainsFunc(writes[:len(writes)-1], func(w *write) bool { return !w.StoredDir() }) {
		return fault.New(fault.InvalidInput, "hunks are numbered within one file").WithHint("give one file with --hunk")
	}
	if err := a.pickHunks(writes[len(writes)-1], numbers); err != nil {
		return err
	}
	return a.carryOut(ctx, writes, changes, nil)
}

func (a applier) carryOut(ctx context.Context, writes []*write, changes []change.Row, report work.Progress) error {
	if err := work.Each(writes, a.prepare); err != nil {
		return err
	}
	recorder, err := a.newRecorder(writes, changes)
	if err != nil {
		return errors.Join(err, disk.RemoveTree(history.UnpublishedDir(a.Space)))
	}
	err = history.Transact(ctx, a.layer, journal.Plan{
		Steps: recorder.journalSteps(), Purpose: history.Purpose{Apply: recorder.record.Number, Live: a.live}, Progress: report,
		Write:    recorder.stage,
		Links:    recorder.links,
		Prepared: recorder.keep,
	})
	if err != nil || !a.live {
		return err
	}
	return a.showMerged(writes)
}

// showMerged lets running programs see the files that were applied with the user's edits merged in.
func (a applier) showMerged(writes []*write) error {
	merged := slices.DeleteFunc(slices.Clone(writes), func(w *write) bool { return !w.merged() })
	if len(merged) == 0 {
		return nil
	}
	left, err := a.layer.Editing(func(editor *live.Editor) (err error) {
		for _, w := range merged {
			err = cmp.Or(err, editor.Set(w.Rel, &live.Version{Mode: w.step.To.Mode, Data: w.text}, w.Stored))
		}
		return err
	})
	for _, w := range merged {
		if err == nil && !left[w.Rel] {
			err = a.layer.Ledger.RebaseOn(w.Rel, w.Target(), w.text)
		}
	}
	return cmp.Or(err, a.layer.Ledger.Save())
}
