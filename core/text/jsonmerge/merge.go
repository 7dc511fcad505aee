package jsonmerge

import (
	"bytes"
	"fmt"
)

// Merge applies the changes from base to ours and from base to theirs, key by
// key at any depth. Where both changed a key differently, theirs wins; an array
// is one value. base may be empty. A result that equals one side is that side's
// bytes; any other is indented, with the keys of ours first.
func Merge(base, ours, theirs []byte) ([]byte, error) {
	if len(bytes.TrimSpace(base)) == 0 {
		base = []byte("{}")
	}
	var sides [3]*document
	for i, data := range [][]byte{base, ours, theirs} {
		var err error
		if sides[i], err = parse(data); err != nil {
			return nil, fmt.Errorf("%s version: %w", [...]string{"the base", "our", "their"}[i], err)
		}
	}
	switch merged := merge(sides[0].root, sides[1].root, sides[2].root); {
	case equal(merged, sides[1].root):
		return ours, nil
	case equal(merged, sides[2].root):
		return theirs, nil
	default:
		return sides[1].around(merged), nil
	}
}

func merge(base, ours, theirs *node) *node {
	if ours == nil || theirs == nil || ours.kind != object || theirs.kind != object {
		if equal(base, theirs) {
			return ours
		}
		return theirs
	}
	merged := &node{kind: object, lastComments: ours.lastComments}
	for _, c := range ours.children {
		c.value = merge(base.get(c.name), c.value, theirs.get(c.name))
		merged.add(c)
	}
	for _, c := range theirs.children {
		if ours.get(c.name) == nil {
			c.value = merge(base.get(c.name), nil, c.value)
			merged.add(c)
		}
	}
	return merged
}
