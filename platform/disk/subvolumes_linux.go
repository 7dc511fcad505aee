package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The two requests of linux/btrfs.h by which an ordinary user can list subvolumes, and their arguments.
const (
	btrfsGetSubvolRootref = 0xd000943d
	btrfsInoLookupUser    = 0xd000943e
)

type btrfsRootrefs struct {
	_     uint64 // where the next batch starts, which the kernel keeps up
	refs  [255]btrfsRootref
	count uint8
	_     [7]uint8
}

type btrfsRootref struct{ tree, dir uint64 }

type btrfsLookup struct {
	dir, tree uint64
	name      [256]byte
	path      [3824]byte
}

// SubvolumesBelow lists the btrfs subvolumes strictly inside dir, at any depth, but for those
// behind a directory that the caller cannot list. It asks the file system, and walks nothing.
func SubvolumesBelow(dir string) ([]string, error) {
	var fileSystem unix.Statfs_t
	if err := unix.Statfs(dir, &fileSystem); err != nil || uint32(fileSystem.Type) != unix.BTRFS_SUPER_MAGIC {
		return nil, nil
	}
	children, err := childSubvolumes(dir)
	if errors.Is(err, fs.ErrPermission) || Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, pathError("list the subvolumes of", dir, err)
	}
	var all []string
	for _, child := range children {
		nested, err := SubvolumesBelow(child)
		if err != nil {
			return nil, err
		}
		all = append(append(all, child), nested...)
	}
	return all, nil
}

// childSubvolumes lists those that lie directly in dir's own subvolume.
func childSubvolumes(dir string) (children []string, err error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var batch btrfsRootrefs
	for more := true; more; {
		err := ioctl(fd, btrfsGetSubvolRootref, &batch)
		more = errors.Is(err, unix.EOVERFLOW)
		if err != nil && !more {
			return nil, err
		}
		for _, ref := range batch.refs[:batch.count] {
			// This fails for a subvolume that is not below dir, is out of the caller's reach, or has just gone.
			lookup := btrfsLookup{dir: ref.dir, tree: ref.tree}
			if ioctl(fd, btrfsInoLookupUser, &lookup) == nil {
				children = append(children, filepath.Join(dir, unix.ByteSliceToString(lookup.path[:]), unix.ByteSliceToString(lookup.name[:])))
			}
		}
	}
	return children, nil
}

func ioctl[T any](fd int, request uintptr, argument *T) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument))); errno != 0 {
		return errno
	}
	return nil
}
