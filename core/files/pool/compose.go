package pool

import (
	"context"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Piece is one entry of a tree that is put together from several sources. A file's contents come from the
// first of these that is set: Text, Saved, or the directory Root.
type Piece struct {
	Entry *tree.Entry
	Text  []byte
	Saved *Tree // of the same pool
	Root  disk.Dir
}

// Compose saves a tree that no one directory holds. The pieces must be in order, and have no hard links.
func (b *Batch) Compose(ctx context.Context, pieces []Piece) (Digest, error) {
	entries, records := make(tree.List, len(pieces)), make([]record, len(pieces))
	for i, piece := range pieces {
		entries[i] = piece.Entry
	}
	if err := entries.CheckShape(); err != nil {
		return Digest{}, err
	}
	err := entries.Each(ctx, func(i int, e *tree.Entry) (err error) {
		switch piece := pieces[i]; {
		case !e.HasContents():
			records[i] = record{Entry: e}
		case piece.Text != nil:
			records[i] = record{Entry: e}
			records[i].contents, err = b.addBytes(ctx, piece.Text, e.Size)
		case piece.Saved != nil:
			records[i] = piece.Saved.find(e.Path)
		default:
			records[i], err = b.addFile(ctx, piece.Root, e, nil)
		}
		return err
	})
	writer := indexWriter{Batch: b}
	for i := 0; err == nil && i < len(records); i++ {
		err = writer.add(ctx, &records[i])
	}
	if err != nil {
		return Digest{}, err
	}
	return writer.finish(ctx)
}

// SumOf gives the digest that a file would have in a saved tree.
func SumOf(ctx context.Context, root disk.Dir, e *tree.Entry) (sum Digest, err error) {
	own := *e // reading fills in the attributes
	err = tree.Read(root, &own, func(source tree.Source) (err error) {
		sum, err = sumOf(ctx, source, nil)
		return err
	})
	return sum, err
}
