package disk

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// CopyFile makes a new file at mode 0600 with the contents and holes of a regular one:
// a clone where the file system has them, else a copy inside the kernel.
// It copies a file of the caller's whatever its mode, which can move that file's change time.
func CopyFile(from, to string) error {
	fd, size := -1, int64(0)
	err := asOwner(from, func() (err error) {
		fd, size, err = openRegular(from)
		return err
	})
	if err != nil {
		return err
	}
	source, here := File{fd, from}, WorkingDir()
	defer source.Close()
	if target, cloned := here.Clone(source, to); cloned {
		return target.Close()
	}
	extents, err := source.Extents(size)
	if err != nil {
		return err
	}
	target, err := here.Create(to, 0o600)
	if err != nil {
		return err
	}
	end := int64(0)
	for _, extent := range extents {
		end = extent.End()
		if err == nil {
			err = target.CopyRange(source, extent, extent.Offset)
		}
	}
	if err == nil && end < size {
		err = target.Truncate(size)
	}
	return errors.Join(err, target.Close())
}

// CanClone reports whether files in dir can share their blocks with a copy.
func CanClone(dir string) bool { return canClone(dir) }

// Attributes are a file's extended attributes, by name. On Linux ACLs are among them.
type Attributes map[string][]byte

// ReadAttributes reads the attributes of path itself, never of a link's target. Like CopyFile, it gets past the mode of the caller's own.
func ReadAttributes(path string) (attributes Attributes, err error) {
	err = asOwner(path, func() (err error) {
		attributes, err = readAttributes(path,
			func(buf []byte) (int, error) { return unix.Llistxattr(path, buf) },
			func(name string, buf []byte) (int, error) { return unix.Lgetxattr(path, name, buf) })
		return err
	})
	return attributes, err
}

func readAttributes(path string, list func([]byte) (int, error), get func(string, []byte) (int, error)) (Attributes, error) {
	names, err := readSized(list)
	if len(names) == 0 {
		if errors.Is(err, unix.ENOTSUP) {
			return nil, nil
		}
		return nil, pathError("list attributes of", path, err)
	}
	attributes := Attributes{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names), "\x00"), "\x00") {
		value, err := readSized(func(buf []byte) (int, error) { return get(name, buf) })
		if err != nil {
			return nil, pathError("read attributes of", path, err)
		}
		attributes[name] = value
	}
	return attributes, nil
}

// WriteTo sets the attributes on path. It passes over those that the file
// system has no place for, or that only the system may set.
func (a Attributes) WriteTo(path string) error {
	return a.write(path, func(name string, value []byte) error { return unix.Lsetxattr(path, name, value, 0) })
}

func (a Attributes) write(path string, set func(name string, value []byte) error) error {
	// user.* goes before system.*: it needs the write permission that an ACL may take away.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(a))) {
		err := set(name, a[name])
		if err != nil && !errors.Is(err, unix.ENOTSUP) && !errors.Is(err, unix.EPERM) {
			return pathError("set attributes of", path, err)
		}
	}
	return nil
}

func readSized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return []byte{}, err
	}
	buf := make([]byte, size)
	size, err = read(buf)
	return buf[:max(size, 0)], err
}
