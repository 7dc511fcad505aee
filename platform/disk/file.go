package disk

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// File is a bare descriptor. An os.File costs several more system calls to
// open, which is much of the time that a small file takes to copy.
type File struct {
	fd   int
	path string
}

// Close releases the descriptor.
func (f File) Close() error { return pathError("close", f.path, unix.Close(f.fd)) }

// Stat describes the file.
func (f File) Stat() (Status, error) {
	var st unix.Stat_t
	err := unix.Fstat(f.fd, &st)
	return statusOf(&st), pathError("stat", f.path, err)
}

// ReadAt fills buf. A file that ends sooner is an error.
func (f File) ReadAt(buf []byte, offset int64) (done int, err error) {
	return f.transfer("read", unix.Pread, buf, offset)
}

// WriteAt writes all of data.
func (f File) WriteAt(data []byte, offset int64) (done int, err error) {
	return f.transfer("write", unix.Pwrite, data, offset)
}

func (f File) transfer(op string, call func(int, []byte, int64) (int, error), buf []byte, offset int64) (done int, err error) {
	for done < len(buf) {
		n, err := call(f.fd, buf[done:], offset+int64(done))
		if n == 0 && err == nil {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return done, pathError(op, f.path, err)
		}
		done += n
	}
	return done, nil
}

// Truncate sets the file's size. What it adds is a hole.
func (f File) Truncate(size int64) error {
	return pathError("resize", f.path, unix.Ftruncate(f.fd, size))
}

// Chmod sets the file's permissions.
func (f File) Chmod(mode Mode) error {
	return pathError("chmod", f.path, unix.Fchmod(f.fd, uint32(mode.Perm())))
}

// Extent is a stretch of a file that holds data. What lies between extents is holes.
type Extent struct{ Offset, Length int64 }

// End is the offset after the extent.
func (e Extent) End() int64 { return e.Offset + e.Length }

// Extents lists, in order, where a file of that size holds data.
func (f File) Extents(size int64) (extents []Extent, err error) {
	const smallestHole = 4096
	if 0 < size && (size < smallestHole || !trustHoles) {
		return []Extent{{0, size}}, nil
	}
	for at := int64(0); at < size; {
		end, err := unix.Seek(f.fd, at, unix.SEEK_HOLE)
		if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP) {
			end, err = size, nil // this file system knows no holes
		}
		end = min(end, size)
		if err == nil && end > at {
			extents = append(extents, Extent{at, end - at})
		}
		at = end
		if err == nil && at < size {
			if at, err = unix.Seek(f.fd, end, unix.SEEK_DATA); errors.Is(err, unix.ENXIO) {
				break
			}
		}
		if err != nil {
			return nil, pathError("find the holes in", f.path, err)
		}
	}
	return extents, nil
}

// CopyRange copies an extent of source to an offset of f: by sharing its
// blocks where the file system can, else inside the kernel.
func (f File) CopyRange(source File, from Extent, to int64) error {
	for from.Length > 0 {
		n, err := copyInKernel(f.fd, source.fd, from, to)
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EXDEV) || errors.Is(err, unix.EINVAL) || (n == 0 && err == nil) {
			_, err = io.CopyN(io.NewOffsetWriter(f, to), io.NewSectionReader(source, from.Offset, from.Length), from.Length)
			return err
		}
		if err != nil {
			return pathError("copy", source.path, err)
		}
		from, to = Extent{from.Offset + int64(n), from.Length - int64(n)}, to+int64(n)
	}
	return nil
}

// Attributes reads the file's extended attributes.
func (f File) Attributes() (Attributes, error) {
	return readAttributes(f.path,
		func(buf []byte) (int, error) { return unix.Flistxattr(f.fd, buf) },
		func(name string, buf []byte) (int, error) { return unix.Fgetxattr(f.fd, name, buf) })
}

// SetAttributes is Attributes.WriteTo for an open file.
func (f File) SetAttributes(a Attributes) error {
	return a.write(f.path, func(name string, value []byte) error { return unix.Fsetxattr(f.fd, name, value, 0) })
}

// DefaultACL names the attribute that holds what a directory hands on to new entries.
const DefaultACL = "system.posix_acl_default"

// DropACLs removes the ACLs that a new directory took from its parent, and would hand on.
func (d Dir) DropACLs() {
	for _, name := range []string{DefaultACL, "system.posix_acl_access"} {
		_ = unix.Fremovexattr(d.fd, name) // usually there is none
	}
}
