package disk

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Why a file was not read.
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
)

// LongestPath is the most bytes that a system call takes in a path.
const LongestPath = unix.PathMax - 1

const readFlags = unix.O_RDONLY | unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC

// Open opens a regular file for reading. Unlike os.Open it cannot hang on a named pipe.
func Open(path string) (*os.File, error) {
	fd, _, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func openRegular(path string) (fd int, size int64, err error) {
	if fd, err = unix.Open(path, readFlags, 0); err == nil {
		if size, err = regularSize(fd); err != nil {
			unix.Close(fd)
		}
	}
	return fd, size, pathError("open", path, err)
}

// Read returns a regular file of at most limit bytes. A small one takes three system calls.
func Read(path string, limit int64) ([]byte, error) { return WorkingDir().Read(path, limit) }

// Read is the function of that name, below a directory. It follows a link.
func (d Dir) Read(name string, limit int64) ([]byte, error) {
	fd, err := unix.Openat(d.fd, name, readFlags, 0)
	if err != nil {
		return nil, d.fail("open", name, err)
	}
	defer unix.Close(fd)
	var first [512]byte
	// Unlike read, pread takes nothing from a pipe or a terminal: it fails on them.
	if n, _ := unix.Pread(fd, first[:], 0); n > 0 && n < len(first) && int64(n) <= limit {
		return bytes.Clone(first[:n]), nil
	}
	data, err := readRegular(fd, limit)
	return data, d.fail("read", name, err)
}

func readRegular(fd int, limit int64) ([]byte, error) {
	size, err := regularSize(fd)
	if err != nil {
		return nil, err
	}
	// Files in /proc report no size, so leave room for a typical one.
	data := make([]byte, 0, cmp.Or(min(size, limit), 4096)+1)
	for size <= limit && int64(len(data)) <= limit {
		data = slices.Grow(data, 1)
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if err != nil {
			return nil, err
		}
		data = data[:len(data)+n]
		if n == 0 || int64(len(data)) == size {
			return data, nil
		}
	}
	return nil, ErrTooLarge
}

func regularSize(fd int) (int64, error) {
	var st unix.Stat_t
	err := unix.Fstat(fd, &st)
	if err == nil && st.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	return st.Size, err
}

// Lookup is os.Lstat, with nil for a path that is not there.
func Lookup(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if Missing(err) {
		return nil, nil
	}
	return info, err
}

// Exists reports whether anything is at path, a dangling link included.
func Exists(path string) bool {
	var st unix.Stat_t
	return unix.Lstat(path, &st) == nil
}

// IsDir reports whether path leads to a directory.
func IsDir(path string) bool {
	var st unix.Stat_t
	return unix.Stat(path, &st) == nil && st.Mode&unix.S_IFMT == unix.S_IFDIR
}

// IsSocket reports whether a path leads to a socket.
func IsSocket(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

// List is os.ReadDir, with no entries for a directory that is not there.
func List(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if Missing(err) {
		return nil, nil
	}
	return entries, err
}

// Stats is List with a stat of each entry. Those are made relative to the open
// directory, which saves the kernel a walk down the whole path for each.
func Stats(dir string) ([]fs.FileInfo, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, pathError("open", dir, err)
	}
	file := os.NewFile(uintptr(fd), dir)
	defer file.Close()
	infos, err := file.Readdir(0)
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return cmp.Compare(a.Name(), b.Name()) })
	// The caller will go on by whole paths.
	if slices.ContainsFunc(infos, func(info fs.FileInfo) bool { return len(dir)+1+len(info.Name()) > LongestPath }) {
		return nil, pathError("list", dir, unix.ENAMETOOLONG)
	}
	return infos, err
}

// Resolve makes a path absolute and free of links. Its last parts need not exist yet.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	parent, err := Resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// SameContents compares two regular files in bounded memory.
func SameContents(a, b string) (bool, error) {
	const chunk = 256 << 10
	var files [2]*os.File
	for i, path := range []string{a, b} {
		file, err := Open(path)
		if err != nil {
			return false, err
		}
		defer file.Close()
		files[i] = file
	}
	left, right := make([]byte, chunk), make([]byte, chunk)
	for offset := int64(0); ; offset += chunk {
		n, errLeft := files[0].ReadAt(left, offset)
		m, errRight := files[1].ReadAt(right, offset)
		for _, err := range []error{errLeft, errRight} {
			if err != nil && !errors.Is(err, io.EOF) {
				return false, err
			}
		}
		if same := bytes.Equal(left[:n], right[:m]); !same || n < chunk {
			return same, nil
		}
	}
}

// Writable reports whether the calling user can list a directory and change its entries.
func Writable(dir string) bool { return unix.Access(dir, unix.R_OK|unix.W_OK|unix.X_OK) == nil }

// Readable reports whether the calling user can read a file as it is.
func Readable(path string) bool { return unix.Access(path, unix.R_OK) == nil }
