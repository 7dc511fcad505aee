// Package jsonmerge merges JSON objects by key. It keeps the order
// of keys, the spelling of numbers and strings, and comments.
package jsonmerge

import (
	"encoding/json"
	"slices"
)

type kind int

const (
	scalar kind = iota
	object
	array
)

// A node is a JSON value. A nil node is an absent one.
type node struct {
	kind     kind
	raw      []byte     // a scalar, as written
	token    json.Token // a scalar, decoded
	children []child    // an array's have no names
	byName   map[string]int
	repeats  bool // two members had one name

	lastComments []string // before its closing bracket
}

type child struct {
	name    string
	rawName []byte
	value   *node

	comments []string // between the child before it and itself
}

func (n *node) closingComments() []string {
	if n == nil {
		return nil
	}
	return n.lastComments
}

func (n *node) get(name string) *node {
	if n != nil {
		if i, ok := n.byName[name]; ok {
			return n.children[i].value
		}
	}
	return nil
}

// add appends a child. Of two members with one name the last value counts, as
// in JavaScript. An absent value is not added.
func (n *node) add(c child) {
	if c.value == nil {
		return
	}
	if n.kind == object {
		if i, ok := n.byName[c.name]; ok {
			n.children[i], n.repeats = c, true
			return
		}
		if n.byName == nil {
			n.byName = map[string]int{}
		}
		n.byName[c.name] = len(n.children)
	}
	n.children = append(n.children, c)
}

// equal compares values, whatever their layout and order of keys.
func equal(a, b *node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.kind != b.kind || a.token != b.token || len(a.children) != len(b.children) {
		return false
	}
	if a.kind == object {
		return !slices.ContainsFunc(a.children, func(c child) bool { return !equal(c.value, b.get(c.name)) })
	}
	return slices.EqualFunc(a.children, b.children, func(x, y child) bool { return equal(x.value, y.value) })
}

func (n *node) appendCompact(out []byte) []byte {
	if n.kind == scalar {
		return append(out, n.raw...)
	}
	out = append(out, n.brackets()[0])
	for i, c := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == object {
			out = append(append(out, c.rawName...), ':')
		}
		out = c.value.appendCompact(out)
	}
	return append(out, n.brackets()[1])
}

func (n *node) brackets() string {
	if n.kind == object {
		return "{}"
	}
	return "[]"
}
