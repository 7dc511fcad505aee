package review

import (
	"cmp"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/files/change"
)

// A tree with more start-up files than this is a plug-in or a package. Only its shell files then get rows.
const mostStartupRows = 20

// rows groups the items: a tree, a database with its log, a tool's cache and another repository are each one.
func (r *Review) rows() []change.Row {
	groups := map[string][]int{}
	names := r.databaseNames()
	for i, top := range r.items {
		if top.holdsCaches() {
			continue
		}
		for top.tree >= 0 && !r.items[top.tree].holdsCaches() {
			top = r.items[top.tree]
		}
		name := top.name
		if database, ok := names[top.Database]; ok {
			name = database
		}
		if top.Cache != "" && top.flag == "" {
			name = top.Cache
		}
		if top.flagRow != "" && !top.blocked && top.flagRow != top.name {
			name = top.flagRow
		}
		groups[name] = append(groups[name], i)
	}
	changes := make([]change.Row, 0, len(groups))
	for name, items := range groups {
		if i := slices.IndexFunc(items, func(i int) bool { return r.items[i].name == name }); i > 0 {
			items[0], items[i] = items[i], items[0]
		}
		changes = append(append(changes, r.describe(name, items)), r.standOut(items)...)
	}
	slices.SortFunc(changes, func(a, b change.Row) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Path, b.Path)) })
	return changes
}

// databaseNames gives the name of each database that has a log among the items.
func (r *Review) databaseNames() map[string]string {
	logged, names := map[string]bool{}, map[string]string{}
	for _, it := range r.items {
		logged[it.Database] = true
	}
	for _, it := range r.items {
		if logged[it.Rel] {
			names[it.Rel] = it.name
		}
	}
	return names
}

// holdsCaches reports whether an item is a new directory that tools share, such as .cache. Each tool in it is a row.
func (it item) holdsCaches() bool { return it.HoldsCaches && it.tree < 0 && it.flag == "" }

// standOut gives rows of their own to what must not go unseen inside a tree.
func (r *Review) standOut(items []int) (rows []change.Row) {
	var startup []int
	unlisted := 0
	flagged := map[string][]int{}
	for _, i := range items {
		if r.items[i].runsAtStart() {
			unlisted += r.items[i].Unlisted
		}
		switch it := r.items[i]; {
		case it.tree < 0:
		case it.flagRow != r.items[items[0]].flagRow:
			flagged[it.flagRow] = append(flagged[it.flagRow], i)
		case it.runsAtStart() && !it.shown().IsDir():
			startup = append(startup, i)
		}
	}
	for name, items := range flagged {
		rows = append(rows, r.describe(name, items))
	}
	for _, i := range startup {
		if len(startup)+unlisted <= mostStartupRows || r.items[i].Traits.Has(assets.Masked) {
			rows = append(rows, r.describe(r.items[i].name, []int{i}))
		}
	}
	return rows
}

// rank orders the rows: what runs at every start comes first.
func rank(c change.Row) int {
	switch {
	case c.Cache:
		return 4
	case c.RunsAtStart && c.Type != change.Dir:
		return 0
	case c.RunsAtStart:
		return 1
	case c.Action == change.Deleted:
		return 2
	}
	return 3
}
