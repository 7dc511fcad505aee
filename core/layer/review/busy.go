package review

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/live"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// leaveInUse takes out of a selection the files that a program has open for writing, and the databases that
// one has open at all. To name one of them is an error, unless the selection is lenient.
func (r *Review) leaveInUse(p picked, sel Selection) (left []bool, err error) {
	if left = make([]bool, len(r.items)); !r.live {
		return left, nil
	}
	uses, databases := r.layer.Uses(), map[string]holders.Use{}
	for rel, use := range uses {
		if database, isLog := sqlite.DatabaseOf(rel); isLog {
			databases[database] = use
		}
	}
	for _, it := range r.items {
		if use, open := uses[it.Database]; open {
			databases[it.Database] = use
		}
	}
	for i := range r.items {
		it := &r.items[i]
		use, inUse := databases[cmp.Or(it.Database, it.Rel)]
		if !inUse {
			use = uses[it.Rel]
		}
		if !p.in[i] || !it.StoredFile() && it.Stored != nil || !inUse && (!use.Writing || it.Stored == nil) {
			continue
		}
		it.setFlag(fmt.Sprintf("is in use by %s (pid %d)", use.Command, use.PID))
		if slices.ContainsFunc(sel.Paths, func(path string) bool { name := r.nameFor(path); return name == it.name || name == it.Rel }) && !sel.Lenient {
			return nil, fault.New(fault.SpaceActive, "~/%s %s, so nothing was changed", it.name, it.flag).
				WithHint("try again when that has closed it, or end it with: quarters stop %s", r.Space.Name)
		}
		p.in[i], left[i] = false, true
	}
	for path, items := range p.outgrown {
		if !slices.ContainsFunc(items, func(i int) bool { return left[i] }) {
			return nil, stale(path)
		}
		for _, i := range items {
			p.in[i], left[i] = false, true
		}
	}
	r.Changes = r.rows()
	return left, nil
}

// restless is the flag of a file that a program wrote to while a command was at work on it.
const restless = "was written to just now"

// errRestless carries the paths of such files.
type errRestless struct {
	error
	rels []string
}

func (e errRestless) Unwrap() error { return e.error }

// checkStill fails if a program has written to a file since it was listed, as its staged copy may then be torn.
func checkStill(l *layer.Layer, writes []*write) error {
	var failure errRestless
	for _, w := range writes {
		if w.Stored == nil || w.StoredDir() {
			continue
		}
		if now, _ := disk.Lookup(l.Path(w.Rel)); now == nil || disk.StampOf(now) != disk.StampOf(w.Stored) {
			failure.error, failure.rels = stale(pathOf(w.name)), append(failure.rels, w.Rel)
		}
	}
	if failure.error == nil {
		return nil
	}
	return failure
}

// showMerged lets running programs see the files that were applied with the user's edits merged in.
func (r *Review) showMerged(writes []*write) error {
	merged := slices.DeleteFunc(slices.Clone(writes), func(w *write) bool { return !w.merged() })
	if len(merged) == 0 {
		return nil
	}
	left, err := r.layer.Editing(func(editor *live.Editor) (err error) {
		for _, w := range merged {
			err = cmp.Or(err, editor.Set(w.Rel, &live.Version{Mode: w.step.To.Mode, Data: w.text}, w.Stored))
		}
		return err
	})
	for _, w := range merged {
		if err == nil && !left[w.Rel] {
			err = r.layer.RebaseOn(w.Rel, w.Target(), w.text)
		}
	}
	return cmp.Or(err, r.layer.Save())
}

// forgetLive shows running programs the user's own version of the chosen items, and flags those that one got to first.
func (r *Review) forgetLive(p picked, left []bool) error {
	var entries []scan.Entry
	for i, it := range r.items {
		if p.in[i] {
			entries = append(entries, *it.Entry)
		}
	}
	written, err := r.layer.FollowHome(entries)
	for i := range r.items {
		if it := &r.items[i]; p.in[i] && written[it.Rel] && !it.StoredDir() {
			it.setFlag(restless)
			p.in[i], left[i] = false, true
		}
	}
	r.Changes = r.rows()
	return cmp.Or(err, worktrees.Release(r.Space, false))
}

// leftRows describes what was selected and stays waiting. A tree does so only on account of the flagged rows in it.
func (r *Review) leftRows(left []bool) []Change {
	return slices.DeleteFunc(r.summary(left), func(c Change) bool { return c.Flag == "" })
}
