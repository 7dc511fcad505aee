package jsonmerge

import (
	"bytes"
	"slices"
)

// Marks divide the values of a document in two.
type Marks struct {
	// Marked judges a value, given in compact form, by the names that lead to it. An array is one value.
	Marked func(path []string, value []byte) bool
	// Depth, if not zero, is how many names lead to the objects that are each one value.
	Depth int
}

// Carry makes on onto some of the changes that lead from base to ours: with marked, those from or to a
// marked value, and otherwise the rest. base and onto may be empty. A result that equals onto is its
// bytes, and so for ours where onto is base. Any other is indented, and has the comments of onto.
func Carry(base, ours, onto []byte, marks Marks, marked bool) ([]byte, error) {
	var sides [3]*document
	for i, data := range [][]byte{base, ours, onto} {
		if len(bytes.TrimSpace(data)) == 0 {
			data = []byte("{}")
		}
		var err error
		if sides[i], err = parse(data); err != nil {
			return nil, err
		}
	}
	was, is, there := sides[0], sides[1], sides[2]
	result := carrier{marks, marked}.carry(nil, was.root, is.root, there.root)
	// Another reader may take the first of two members with one name, or refuse a comment and so drop the whole file.
	readsAlike := !is.root.repeatsAName() && slices.Equal(is.comments, there.comments)
	switch {
	case equal(result, there.root):
		return onto, nil
	case equal(result, is.root) && bytes.Equal(base, onto) && (marked || readsAlike):
		return ours, nil
	}
	return there.around(result), nil
}

type carrier struct {
	Marks
	marked bool
}

func (c carrier) carry(path []string, base, ours, onto *node) *node {
	if equal(base, ours) {
		return onto
	}
	if c.isOneValue(path) || !isObject(base) || !isObject(ours) || !isObject(onto) {
		return c.carryValue(path, base, ours, onto)
	}
	result := &node{kind: object, lastComments: onto.closingComments()}
	carryMember := func(member child) {
		name := member.name
		member.value = c.carry(append(path, name), base.get(name), ours.get(name), onto.get(name))
		result.add(member)
	}
	for _, member := range onto.members() {
		carryMember(member)
	}
	for _, member := range ours.members() {
		if onto.get(member.name) == nil {
			member.comments = nil
			carryMember(member)
		}
	}
	switch {
	case !c.marked && onto == nil && result.hollow() && c.holdsMarked(path, ours):
		return nil // it would be the empty frame of what is marked
	case len(result.children) > 0 || len(path) == 0:
	case c.marked && len(onto.members()) == 0:
		return onto // to add or drop an empty object is no marked change
	case ours == nil || (onto == nil && len(ours.children) > 0):
		return nil
	}
	return result
}

func (c carrier) isOneValue(path []string) bool { return c.Depth != 0 && len(path) == c.Depth }

func (c carrier) carryValue(path []string, base, ours, onto *node) *node {
	changesMarked := c.holdsMarked(path, base) || c.holdsMarked(path, ours)
	replacesMarked := c.holdsMarked(path, onto)
	switch {
	case replacesMarked && !changesMarked && ours.blank():
		return onto // a default that a program has filled in says nothing
	case (changesMarked || replacesMarked) == c.marked:
		return ours
	}
	return onto
}

func (c carrier) holdsMarked(path []string, n *node) bool {
	switch {
	case n == nil:
		return false
	case n.kind != object || c.isOneValue(path):
		return c.Marked(path, n.appendCompact(nil))
	}
	return slices.ContainsFunc(n.children, func(member child) bool { return c.holdsMarked(append(path, member.name), member.value) })
}

func isObject(n *node) bool { return n == nil || n.kind == object }

func (n *node) members() []child {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) blank() bool {
	return n == nil || (len(n.children) == 0 && (n.token == nil || n.token == false || n.token == ""))
}

func (n *node) repeatsAName() bool {
	return n.repeats || slices.ContainsFunc(n.children, func(member child) bool { return member.value.repeatsAName() })
}

// hollow reports a value with nothing in it but blanks.
func (n *node) hollow() bool {
	if n.kind != object {
		return n.blank()
	}
	return !slices.ContainsFunc(n.children, func(member child) bool { return !member.value.hollow() })
}
