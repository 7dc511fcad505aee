package review

import (
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// index finds items by name, and by their place where that differs.
type index struct {
	keys []indexKey // sorted
	rows map[string]change.Row
}

type indexKey struct {
	name string
	item int
}

func (r *Review) index() index {
	x := index{keys: make([]indexKey, 0, len(r.items)), rows: make(map[string]change.Row, len(r.Changes))}
	for i, it := range r.items {
		x.keys = append(x.keys, indexKey{it.name, i})
		if it.Rel != it.name {
			x.keys = append(x.keys, indexKey{it.Rel, i})
		}
	}
	slices.SortFunc(x.keys, func(a, b indexKey) int { return tree.Compare(a.name, b.name) })
	for _, row := range r.Changes {
		x.rows[row.Path] = row
	}
	return x
}

func (x index) below(name string) (items []int) {
	first, _ := slices.BinarySearchFunc(x.keys, name, func(key indexKey, name string) int { return tree.Compare(key.name, name) })
	for _, key := range x.keys[first:] {
		if !disk.Within(key.name, name) {
			break
		}
		items = append(items, key.item)
	}
	return items
}

// asSeen returns the items of the row or file that has that name and version.
func (r *Review) asSeen(x index, name string, version change.Version) []int {
	if row := x.rows[pathOf(name)]; row.Version == version {
		return row.Members
	}
	for _, i := range x.below(name) {
		if r.items[i].name == name && r.describe(name, []int{i}).Version == version {
			return []int{i}
		}
	}
	return nil
}
