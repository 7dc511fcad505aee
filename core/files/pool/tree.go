package pool

import (
	"slices"

	"example.com/quarters/core/home/tree"
)

// Tree is a saved tree that has been read, and checked to be safe to build.
type Tree struct {
	Entries tree.List

	index   Index
	records []record // of the entries, in their order
}

// Pool is the one that the tree was read from.
func (t Tree) Pool() *Pool { return t.index.pool }

// Tree reads all of the saved tree.
func (x Index) Tree() (Tree, error) {
	var damage error
	if records := slices.Collect(x.records(&damage)); damage == nil {
		return x.treeOf(records)
	}
	return Tree{}, damage
}

// Each gives every entry of the saved tree in turn, and keeps none.
func (x Index) Each(use func(*tree.Entry)) (damage error) {
	for r := range x.records(&damage) {
		use(r.Entry)
	}
	return damage
}

// Unsure is a saved tree and its directory, without the files that are certainly the same in both. It has all directories and hard links.
type Unsure struct {
	Saved Tree
	Now   tree.List
}

// Beside sets the saved tree beside a list that has just been scanned. It takes
// memory only for what may have changed.
func (x Index) Beside(now tree.List) (u Unsure, damage error) {
	// Room for what has gone. To grow a list of that size step by step would leave several times as much behind.
	gone := max(len(x.pages)*usualRecords-len(now), 0)
	kept := make([]record, 0, gone+gone/10)
	for was, e := range pairs(x.records(&damage), now) {
		if x.unchanged(was.Entry, e) && e.Links == 1 {
			continue
		}
		if was.Entry != nil {
			kept = append(kept, was)
		}
		if e != nil {
			u.Now = append(u.Now, e)
		}
	}
	if damage == nil {
		u.Saved, damage = x.treeOf(kept)
	}
	return u, damage
}

func (x Index) treeOf(records []record) (Tree, error) {
	if len(records) == 0 && len(x.pages) > 0 {
		return Tree{}, errMalformed
	}
	t := Tree{index: x, records: records, Entries: entriesOf(records)}
	if err := t.Entries.CheckShape(); err != nil {
		return Tree{}, err
	}
	return t, nil
}

func entriesOf(records []record) tree.List {
	entries := make(tree.List, len(records))
	for i, r := range records {
		entries[i] = r.Entry
	}
	return entries
}
