package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Find returns the saved entry at a path, if there is one.
func (t Tree) Find(path string) *tree.Entry { return t.find(path).Entry }

func (t Tree) find(path string) record {
	i, found := slices.BinarySearchFunc(t.records, path, func(r record, path string) int { return tree.Compare(r.Path, path) })
	if !found {
		return record{}
	}
	return t.records[i]
}

// file returns the record that holds a file's contents: its own, or that of its first name.
func (t Tree) file(e *tree.Entry) record { return t.find(cmp.Or(e.SameAs, e.Path)) }

// Size is that of a saved file, under any of its names.
func (t Tree) Size(e *tree.Entry) int64 { return t.file(e).Size }

// Sum is the digest of a saved file's contents, without its holes.
func (t Tree) Sum(e *tree.Entry) Digest { return t.file(e).contents }

// Check reads a file's contents through, once. It fails with ErrAltered if they are not what was saved.
func (t Tree) Check(ctx context.Context, e *tree.Entry) error {
	return t.index.pool.check(ctx, t.file(e).contents)
}

// Complete reports whether the pool has all of the tree's contents, and knows of no damage to them. It reads none.
func (t Tree) Complete() bool {
	return !slices.ContainsFunc(t.records, func(r record) bool { return r.HasContents() && !t.index.pool.has(r.contents) })
}

// Object is the path of a file's contents, without its holes. It is only to be read.
func (t Tree) Object(e *tree.Entry) string { return t.index.pool.path(t.file(e).contents) }

// Open checks a file's contents, and hands them to use. Their layout is tree.Packed.
func (t Tree) Open(ctx context.Context, e *tree.Entry, use func(tree.Source) error) error {
	if err := t.Check(ctx, e); err != nil {
		return err
	}
	object, err := disk.OpenFile(t.Object(e))
	if err != nil {
		return err
	}
	defer object.Close()
	return use(tree.Source{File: object, Extents: t.file(e).extents()})
}

// Read returns a file's contents or a link's target, and nothing for any other entry.
func (t Tree) Read(ctx context.Context, e *tree.Entry, limit int64) (data []byte, err error) {
	switch {
	case e == nil || e.Is(disk.Directory):
		return nil, nil
	case e.Is(disk.Symlink):
		return []byte(e.Target), nil
	case t.Size(e) > limit:
		return nil, disk.ErrTooLarge
	}
	data = make([]byte, t.Size(e))
	return data, t.Open(ctx, e, func(source tree.Source) error {
		packed := int64(0)
		for _, extent := range source.Extents {
			if _, err := source.ReadAt(data[extent.Offset:extent.End()], packed); err != nil {
				return err
			}
			packed += extent.Length
		}
		return nil
	})
}

// WriteFile creates a file at path, with mode 0600 and a saved file's contents.
func (t Tree) WriteFile(ctx context.Context, e *tree.Entry, path string) error {
	return t.Open(ctx, e, func(source tree.Source) error {
		file, err := disk.WorkingDir().Create(path, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(source.CopyTo(ctx, file, t.Size(e), tree.Packed, nil), file.Close())
	})
}
