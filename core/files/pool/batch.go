package pool

import (
	"context"
	"crypto/sha256"
	"errors"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Batch gathers the objects that one snapshot or checkpoint adds. Its methods may be concurrent.
type Batch struct {
	// Recheck is for a tree that is about to be replaced: each object that it relies on is read first.
	Recheck bool

	pool   *Pool
	dir    disk.Dir
	drafts atomic.Int64
	last   []record
	clones func() bool // reports whether its file system has reflinks

	mu    sync.Mutex
	added map[Digest]bool
	bytes int64
	room  int64
}

// NewBatch starts a batch in a new directory. MoveIn adds it to the pool.
func (p *Pool) NewBatch(path string) (*Batch, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	dir, err := disk.OpenDir(path)
	clones := sync.OnceValue(func() bool { return disk.CanClone(path) })
	return &Batch{pool: p, dir: dir, added: map[Digest]bool{}, clones: clones}, err
}

// Close releases the batch's directory.
func (b *Batch) Close() error { return b.dir.Close() }

// Bytes is the size of the contents that the pool lacked, without the indexes.
func (b *Batch) Bytes() int64 { return b.bytes }

// Room is about how much of the disk the new objects take.
func (b *Batch) Room() int64 { return b.room }

// Seal lists what has to be synced. A batch that adds nothing deletes its directory, and lists nothing.
func (b *Batch) Seal() (paths []string, err error) {
	if len(b.added) == 0 {
		return nil, os.Remove(b.dir.Path("."))
	}
	for sum := range b.added {
		paths = append(paths, b.dir.Path(sum.String()))
		if len(paths) > disk.MostSyncedSingly {
			break // these make it sync the whole file system
		}
	}
	return append(paths, b.dir.Path(".")), nil
}

// stored reads the object, so that contents which are at hand never give way to a damaged copy.
func (b *Batch) stored(ctx context.Context, sum Digest) bool {
	return b.pool.has(sum) && b.pool.check(ctx, sum) == nil
}

// claim reports whether the caller is the one to add an object that the pool lacks.
func (b *Batch) claim(sum Digest, size, contents int64) bool {
	const block = 4096
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.added[sum] {
		return false
	}
	b.added[sum] = true
	b.bytes += contents
	b.room += (size + block - 1) / block * block
	return true
}

func (b *Batch) write(name string, fill func(disk.File) error) error {
	file, err := b.dir.Create(name, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

// addBytes counts so many of the bytes as contents.
func (b *Batch) addBytes(ctx context.Context, data []byte, contents int64) (Digest, error) {
	sum := Digest(sha256.Sum256(data))
	if b.stored(ctx, sum) || !b.claim(sum, int64(len(data)), contents) {
		return sum, nil
	}
	return sum, b.write(sum.String(), func(file disk.File) error {
		_, err := file.WriteAt(data, 0)
		return err
	})
}

// addFile stores a file's data if that is new. One that changes meanwhile leaves no object under a wrong name.
func (b *Batch) addFile(ctx context.Context, root disk.Dir, e *tree.Entry, meter *tree.Meter) (r record, err error) {
	buf, draft := tree.Borrow(), ""
	defer buf.Return()
	// A small file is written from memory, unless a reflink would save more than a few blocks.
	const worthCloning = 16 << 10
	small := e.Size < worthCloning || (e.Size <= int64(len(buf)) && !b.clones())
	data := buf[:0]
	err = tree.Read(root, e, func(source tree.Source) (err error) {
		r = record{Entry: e}
		r.setExtents(source.Extents)
		if small {
			return source.Stream(ctx, func(piece []byte) error { data = append(data, piece...); return nil })
		}
		if r.contents, err = sumOf(ctx, source, meter); err != nil || b.stored(ctx, r.contents) {
			return err
		}
		draft = "draft-" + strconv.FormatInt(b.drafts.Add(1), 10)
		return b.copyIn(ctx, source, e.Size, draft)
	})
	switch {
	case err == nil && small:
		meter.Add(e.Size)
		r.contents, err = b.addBytes(ctx, data, int64(len(data)))
	case draft == "":
	case err == nil && b.claim(r.contents, tree.Stored(r.extents()), tree.Stored(r.extents())):
		err = b.dir.Move(draft, b.dir, r.contents.String())
	default:
		err = errors.Join(err, disk.RemoveTree(b.dir.Path(draft)))
	}
	return r, err
}

func sumOf(ctx context.Context, source tree.Source, meter *tree.Meter) (Digest, error) {
	hash := sha256.New()
	err := source.Stream(ctx, func(data []byte) error {
		hash.Write(data)
		meter.Add(int64(len(data)))
		return nil
	})
	return Digest(hash.Sum(nil)), err
}

func (b *Batch) copyIn(ctx context.Context, source tree.Source, size int64, name string) error {
	if tree.Stored(source.Extents) == size {
		if file, cloned := b.dir.Clone(source.File, name); cloned {
			return file.Close()
		}
	}
	return b.write(name, func(file disk.File) error {
		next := int64(0)
		return tree.Pieces(ctx, source.Extents, tree.CopyStep, func(piece disk.Extent) error {
			next += piece.Length
			return file.CopyRange(source.File, piece, next-piece.Length)
		})
	})
}
