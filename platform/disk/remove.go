package disk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"example.com/quarters/platform/work"
)

// ErrMounted says that a removal stopped at a mount point.
var ErrMounted = errors.New("a file system is mounted there")

const filesEach = 256

// Freeing blocks and inodes often waits for the disk, so more workers help than there are cores.
const removalWorkers = 16

// RemoveTree deletes path and all below it. It follows no link, crosses no
// mount, and opens up read-only directories. A missing path is no error.
// It goes on past what cannot be deleted, and returns one such failure.
func RemoveTree(path string) error {
	top := WorkingDir()
	if isDir, err := top.unlink(path); !isDir {
		return err
	}
	return work.Run(context.Background(), removalWorkers, func(_ context.Context, pool work.Pool) error {
		return top.removeDir(pool, path)
	})
}

// UnlinkMost deletes many files below dir at once. It returns the names that it could not, such as directories, in their order.
func UnlinkMost(dir string, names []string) (left []string) {
	chunks := slices.Collect(slices.Chunk(names, filesEach))
	failed := make([][]string, len(chunks))
	_ = work.Range(context.Background(), removalWorkers, len(chunks), func(_ context.Context, i int) error {
		for _, name := range chunks[i] {
			if unix.Unlink(dir+"/"+name) != nil {
				failed[i] = append(failed[i], name)
			}
		}
		return nil
	})
	return slices.Concat(failed...)
}

// unlink deletes an entry, unless it is a directory.
func (d Dir) unlink(name string) (isDir bool, err error) {
	if err = unix.Unlinkat(d.fd, name, 0); err == nil || Missing(err) {
		return false, nil
	}
	status, statErr := d.Lstat(name)
	if statErr != nil || status.Mode.Type() != Directory {
		return false, d.fail("remove", name, err)
	}
	if mounted, err := isMountPoint(d.fd, name, d.Path(name)); err != nil || mounted {
		return false, d.fail("remove", name, cmp.Or(err, ErrMounted))
	}
	if status.Mode&0o700 != 0o700 {
		if err := unix.Fchmodat(d.fd, name, 0o700, 0); err != nil {
			return false, d.fail("chmod", name, err)
		}
	}
	return true, nil
}

func (d Dir) removeDir(pool work.Pool, name string) error {
	dir, err := d.OpenDir(name)
	if err != nil {
		return err
	}
	err = dir.empty(pool)
	dir.Close()
	if err != nil {
		return err
	}
	if err := unix.Unlinkat(d.fd, name, unix.AT_REMOVEDIR); !Missing(err) {
		return d.fail("remove", name, err)
	}
	return nil
}

func (d Dir) empty(pool work.Pool) error {
	names, err := d.Names(make([]byte, 8<<10))
	tasks := pool.Branch()
	for some := range slices.Chunk(names, filesEach) {
		tasks.Do(len(names) > filesEach, func() (err error) {
			for _, name := range some {
				isDir, failure := d.unlink(name)
				err = cmp.Or(err, failure)
				if isDir {
					tasks.Do(true, func() error { return d.removeDir(pool, name) })
				}
			}
			return err
		})
	}
	return cmp.Or(tasks.Wait(), err)
}

// MountsBelow lists the mount points strictly inside dir, which must hold no links.
func MountsBelow(dir string) ([]string, error) {
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(dir))
	var points []string
	for _, mount := range mounts {
		if mount.Mountpoint != dir {
			points = append(points, mount.Mountpoint)
		}
	}
	return points, err
}
