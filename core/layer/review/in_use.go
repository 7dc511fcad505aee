package review

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// leaveInUse takes out of a selection the files that a program has open for writing, and the databases that
// one has open at all. To name one of them is an error, unless the selection is lenient.
func (e editing) leaveInUse(p picked, sel Selection) (left []bool, err error) {
	left = make([]bool, len(e.items))
	if !e.live {
		return left, nil
	}
	userOf := e.users()
	for i := range e.items {
		it := &e.items[i]
		user, inUse := userOf(it)
		if !p.in[i] || !inUse {
			continue
		}
		it.setFlag(fmt.Sprintf("is in use by %s (pid %d)", user.Command, user.PID))
		namesIt := func(path string) bool { return e.nameFor(path) == it.name || e.nameFor(path) == it.Rel }
		if !sel.Lenient && slices.ContainsFunc(sel.Paths, namesIt) {
			return nil, fault.New(fault.SpaceActive, "~/%s %s, so nothing was changed", it.name, it.flag).
				WithHint("try again when that has closed it, or end it with: quarters stop %s", e.Space.Name)
		}
		p.in[i], left[i] = false, true
	}
	for path, items := range p.outgrown {
		if !slices.ContainsFunc(items, func(i int) bool { return left[i] }) {
			return nil, change.Stale(path)
		}
		for _, i := range items {
			p.in[i], left[i] = false, true
		}
	}
	e.Changes = e.rows()
	return left, nil
}

// users returns a function that finds the program which keeps an item in use.
func (e editing) users() func(*item) (holders.Use, bool) {
	uses, databases := e.layer.Uses(), map[string]holders.Use{}
	for rel, use := range uses {
		if database, isLog := sqlite.DatabaseOf(rel); isLog {
			databases[database] = use
		}
	}
	for _, it := range e.items {
		if use, open := uses[it.Database]; open {
			databases[it.Database] = use
		}
	}
	return func(it *item) (holders.Use, bool) {
		if use, open := databases[cmp.Or(it.Database, it.Rel)]; open {
			return use, it.StoredFile() || it.Stored == nil
		}
		use := uses[it.Rel]
		return use, it.StoredFile() && use.Writing
	}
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
		if now, _ := disk.Lookup(l.Ledger.Path(w.Rel)); now == nil || disk.StampOf(now) != disk.StampOf(w.Stored) {
			failure.error, failure.rels = change.Stale(pathOf(w.name)), append(failure.rels, w.Rel)
		}
	}
	if failure.error == nil {
		return nil
	}
	return failure
}

// leftRows describes what was selected and stays waiting. A tree does so only on account of the flagged rows in it.
func (e editing) leftRows(left []bool) []change.Row {
	return slices.DeleteFunc(e.summary(left), func(c change.Row) bool { return c.Flag == "" })
}
