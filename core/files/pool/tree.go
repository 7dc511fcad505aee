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

// Tree reads all of the saved tree.
func (x Index) Tree() (Tree, error) {
	var damage error
	if records := slices.Collect(x.records(&damage)); damage == nil {
		return x.treeOf(records)
	}
	return Tree{}, damage
}

// Unsure is a saved tree and its directory, without the files that are certainly the same in both. It has all directories and hard links.
type Unsure struct {
	Saved Tree
	Now   tree.List
}

// Beside sets the saved tree beside a list that has just been scanned. It takes
// memory only for what may have changed, and for the paths that are needed in any case, if any.
func (x Index) Beside(now tree.List, needed func(path string) bool) (u Unsure, damage error) {
	var kept []record
	for was, e := range pairs(x.records(&damage), now) {
		if x.unchanged(was.Entry, e) && e.Links == 1 && (needed == nil || !needed(e.Path)) {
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
	var shape tree.Shape
	for _, e := range t.Entries {
		if err := shape.Accept(e); err != nil {
			return Tree{}, err
		}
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
