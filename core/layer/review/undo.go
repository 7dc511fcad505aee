package review

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Undo takes the last apply back, unless the user has changed its paths since. Its changes then wait again.
func Undo(ctx context.Context, store space.Store, sp space.Space, report work.Progress) (record Record, err error) {
	err = edit(store, sp, func(e editing) error {
		numbers, err := history.Numbers(sp)
		if err != nil || len(numbers) == 0 {
			return cmp.Or[error](err, fault.New(fault.NotFound, "nothing has been applied from %q", sp.Name).
				WithHint("see what waits with: quarters home %s", sp.Name))
		}
		if record, err = loadRecord(sp, slices.Max(numbers)); err != nil {
			return err
		}
		plan, err := undoer{e}.plan(record.Number)
		if err != nil {
			return err
		}
		plan.Progress = report
		return history.Transact(ctx, e.layer, plan)
	})
	return record, err
}

// undoer is one undo.
type undoer struct{ editing }

func (u undoer) plan(number int) (journal.Plan, error) {
	dir := history.Dir(u.Space, number)
	file, err := u.stepsToUndo(dir)
	if err != nil {
		return journal.Plan{}, err
	}
	list := history.Reversals(file)
	if err := checkKept(dir, file, list); err != nil {
		return journal.Plan{}, err
	}
	p, busy, waiting := history.Purpose{Undo: number, Live: u.live}, u.found.Busy(), u.found.Waiting()
	conflicting := map[string]bool{}
	for _, e := range u.found.Entries {
		if e.Conflict && e.BothFiles() {
			conflicting[e.Taken()] = true
		}
	}
	for i, step := range list {
		// A directory that only holds later changes must come back itself.
		if rel := string(step.Taken); waiting[rel] || (busy[rel] && !step.To.IsDir()) {
			p.Newer = append(p.Newer, i)
			if conflicting[rel] {
				p.Conflicting = append(p.Conflicting, i)
			}
		}
	}
	steps, err := u.reverseAll(dir, list)
	plan := journal.Plan{
		Steps: steps, Purpose: p, Links: oldLinks(dir, list),
		Write: func(i int, path string) error { return disk.CopyFile(history.OldPath(dir, list[i].Number), path) },
	}
	if u.live {
		plan.Prepared = func() error { return history.KeepInView(u.layer, dir, list, p.Newer) }
	}
	return plan, err
}

// reverseAll returns the steps that undo these, unless the user has changed their paths.
func (u undoer) reverseAll(dir string, list []history.Reversal) (steps []journal.Step, err error) {
	applied := map[string]bool{}
	for _, step := range list {
		applied[string(step.Path)] = true
	}
	type check struct {
		step    journal.Step
		changed string
		err     error
	}
	var sums digests
	var changed []string
	for _, c := range work.Map(list, func(step history.Reversal) (c check) {
		if step.Moved != "" {
			return check{step: moveBack(dir, step)}
		}
		c.step, c.changed, c.err = reverse(step, applied, &sums)
		return c
	}) {
		if c.err != nil {
			return nil, c.err
		}
		if c.changed != "" {
			changed = append(changed, human.Tilde(c.changed, u.home.RealHome))
		}
		steps = append(steps, c.step)
	}
	if len(changed) > 0 {
		return nil, fault.New(fault.Conflict, "you have changed %s since the apply, so nothing was undone", human.List(changed, 5)).
			WithHint("take your own change back first; what the apply replaced is in %s", dir)
	}
	return steps, nil
}

// reverse returns the step that undoes this one, and the path in the way if there is one.
func reverse(s history.Reversal, applied map[string]bool, sums *digests) (back journal.Step, changed string, err error) {
	path := string(s.Path)
	back = journal.Step{Path: s.Path, To: s.From}
	var current fs.FileInfo
	if !s.Buried {
		if current, err = disk.Lookup(path); err != nil {
			return back, "", err
		}
	}
	if back.From, err = journal.Describe(path, current); err != nil {
		return back, "", err
	}
	switch {
	case current == nil && s.To == nil:
		return back, "", nil
	case !alike(back.From, s.To):
		return back, path, nil
	case current.IsDir() && !s.From.IsDir():
		entries, err := os.ReadDir(path)
		for _, entry := range entries {
			if !applied[path+"/"+entry.Name()] {
				return back, path + "/" + entry.Name(), nil
			}
		}
		return back, "", err
	case current.Mode().IsRegular():
		if sum, err := sums.of(path); err != nil || sum != s.Sum {
			return back, path, err
		}
	}
	if !current.IsDir() {
		back.Seen = disk.StampOf(current)
	}
	return back, "", nil
}

// alike compares all but the contents. A new directory may have got the set-group-id bit from its parent.
func alike(a, b *journal.Node) bool {
	if a == nil || b == nil || a.Link != b.Link {
		return false
	}
	return a.Link != "" || a.Mode&^fs.ModeSetgid == b.Mode&^fs.ModeSetgid
}
