package pool

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// record is one entry of an index.
type record struct {
	*tree.Entry
	contents Digest // of the extents, end to end
	// sparse has the extents of a file with holes. Most have none, and a tree's records are most of what a command holds.
	sparse *[]disk.Extent
}

func (r record) extents() []disk.Extent {
	switch {
	case r.sparse != nil:
		return *r.sparse
	case r.Size == 0:
		return nil
	}
	return []disk.Extent{{Length: r.Size}}
}

func (r *record) setExtents(extents []disk.Extent) {
	r.sparse = nil
	if !slices.Equal(extents, r.extents()) {
		own := slices.Clone(extents)
		r.sparse = &own
	}
}

// A coder reads or writes values, so that one function describes a record in both directions.
type coder struct {
	data    []byte
	reading bool
	err     error
}

var errMalformed = errors.New("its index is malformed")

func (c *coder) record(r *record) {
	c.text(&r.Path)
	number(c, &r.Mode)
	number(c, &r.Owner.UID)
	number(c, &r.Owner.GID)
	c.time(&r.Modified)
	c.attributes(&r.Attributes)
	switch {
	case r.Is(disk.Symlink):
		c.text(&r.Target)
	case r.Is(disk.Regular):
		c.text(&r.SameAs)
	}
	if !r.HasContents() {
		return
	}
	number(c, &r.Size)
	number(c, &r.Inode)
	c.time(&r.Changed)
	c.bytes(r.contents[:])
	extents := r.extents()
	if n := c.count(len(extents)); c.reading && n != len(extents) {
		extents = make([]disk.Extent, n)
	}
	for i := range extents {
		number(c, &extents[i].Offset)
		number(c, &extents[i].Length)
	}
	if c.reading {
		r.setExtents(extents)
	}
}

func number[N ~int | ~int64 | ~uint32 | ~uint64](c *coder, n *N) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.fail()
		return
	}
	*n, c.data = N(value), c.data[size:]
}

func (c *coder) fail() { c.data, c.err = nil, errMalformed }

// count codes a length. One that is read never exceeds the bytes that remain.
func (c *coder) count(n int) int {
	number(c, &n)
	if c.reading && (n < 0 || n > len(c.data)) {
		c.fail()
		return 0
	}
	return n
}

func (c *coder) bytes(fixed []byte) {
	switch {
	case !c.reading:
		c.data = append(c.data, fixed...)
	case len(c.data) < len(fixed):
		c.fail()
	default:
		c.data = c.data[copy(fixed, c.data):]
	}
}

func (c *coder) text(s *string) {
	if n := c.count(len(*s)); c.reading {
		*s, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *s...)
	}
}

func (c *coder) time(t *disk.Time) {
	number(c, &t.Sec)
	number(c, &t.Nsec)
}

func (c *coder) attributes(a *disk.Attributes) {
	n := c.count(len(*a))
	if n == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(*a))
	if c.reading {
		names, *a = make([]string, n), disk.Attributes{}
	}
	for _, name := range names {
		value := string((*a)[name])
		c.text(&name)
		c.text(&value)
		if c.reading {
			(*a)[name] = []byte(value)
		}
	}
}

func decodePage(page []byte) (records []record, err error) {
	const usualBytes = 80
	c := &coder{data: page, reading: true}
	records = make([]record, 0, len(page)/usualBytes)
	for len(c.data) > 0 {
		r := record{Entry: &tree.Entry{}}
		c.record(&r)
		if !tree.ValidExtents(r.extents(), r.Size) {
			c.fail()
		}
		r.Accessed = r.Modified
		records = append(records, r)
	}
	return records, c.err
}
