package disk

import (
	"context"
	"sync"
	"sync/atomic"

	"example.com/quarters/platform/work"
)

// Usage adds up the room that a directory and all below it take, as du -x does.
// A file with several names counts once, and what cannot be read is passed over.
func Usage(ctx context.Context, root string) (int64, error) {
	dir, err := OpenDir(root)
	if err != nil {
		return 0, err
	}
	top, err := dir.Lstat(".")
	if err != nil {
		dir.Close()
		return 0, err
	}
	u := usage{device: top.Device}
	err = work.Run(ctx, work.DiskWorkers(), func(ctx context.Context, pool work.Pool) error { return u.add(ctx, pool, dir) })
	return top.Allocated + u.bytes.Load(), err
}

type usage struct {
	device uint64
	bytes  atomic.Int64
	linked sync.Map // the inodes of the files with several names that were counted
}

// add counts what a directory holds, and closes it.
func (u *usage) add(ctx context.Context, pool work.Pool, dir Dir) error {
	defer dir.Close()
	var room [8 << 10]byte
	names, _ := dir.Names(room[:])
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		entry, err := dir.Lstat(name)
		if err != nil || !u.counts(entry) {
			continue
		}
		u.bytes.Add(entry.Allocated)
		if entry.Mode.Type() != Directory {
			continue
		}
		below, err := dir.OpenDir(name)
		if err != nil {
			continue
		}
		if err := pool.Share(func() error { return u.add(ctx, pool, below) }); err != nil {
			return err
		}
	}
	return nil
}

func (u *usage) counts(entry Status) bool {
	if entry.Mode.Type() == Directory {
		return entry.Device == u.device
	}
	if entry.Links < 2 {
		return true
	}
	_, counted := u.linked.LoadOrStore(entry.Inode, nil)
	return !counted
}
