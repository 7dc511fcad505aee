package pool

import (
	"bytes"
	"maps"
	"slices"
)

// CompareSaved is Compare with a later tree that was saved too, so that no file is read.
// All that a saved tree records counts here: times, owners, attributes and hard links as well.
func (t Tree) CompareSaved(later Tree) (found []Difference) {
	for was, now := range pairs(slices.Values(t.records), later.Entries) {
		if was.Entry == nil || now == nil || !was.same(later.find(now.Path)) {
			found = append(found, between(was, now))
		}
	}
	return found
}

func (r record) same(other record) bool {
	return r.Mode == other.Mode && r.Owner == other.Owner && r.Modified == other.Modified && r.Target == other.Target && r.SameAs == other.SameAs &&
		maps.EqualFunc(r.Attributes, other.Attributes, bytes.Equal) &&
		(!r.HasContents() || (r.Size == other.Size && r.contents == other.contents && slices.Equal(r.extents(), other.extents())))
}

// Last is the tree that was added last, as far as its successor is unsure of it. Its contents cannot be read.
func (b *Batch) Last() Tree { return Tree{records: b.last, Entries: entriesOf(b.last)} }
