// Package lock takes flock(2) locks on files and directories that exist, and
// makes sure that the path still leads to what was locked.
package lock

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// ErrBusy says that another process holds the lock.
var ErrBusy = errors.New("locked by another process")

// Mode says whether others may hold the lock too.
type Mode bool

// The modes.
const (
	Shared    Mode = false
	Exclusive Mode = true
)

// Lock is a held lock. No child inherits it.
type Lock struct{ file *flock.Flock }

// Try takes a lock without waiting.
func Try(path string, mode Mode) (*Lock, error) { return Within(path, mode, 0) }

// Within keeps trying for a lock until patience runs out.
func Within(path string, mode Mode, patience time.Duration) (*Lock, error) {
	file := open(path)
	try := file.TryRLock
	if mode == Exclusive {
		try = file.TryLock
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		locked, err := try()
		switch {
		case err != nil:
			return nil, err
		case locked:
			return verify(file)
		case !time.Now().Before(deadline):
			return nil, ErrBusy
		}
	}
}

// Wait blocks until it has the exclusive lock.
func Wait(path string) (*Lock, error) {
	file := open(path)
	if err := file.Lock(); err != nil {
		return nil, err
	}
	return verify(file)
}

// File takes the exclusive lock of an open file that is new. Unlike a Lock, it goes with the file to another process.
func File(file *os.File) error {
	return os.NewSyscallError("flock", unix.Flock(int(file.Fd()), unix.LOCK_EX))
}

// Free reports whether no one holds a lock, by taking it for an instant. It costs
// a third of Try, whose file Go would register with its poller.
func Free(path string) bool {
	fd, err := unix.Open(path, openFlags|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil
}

// Release gives the lock up. It does nothing to a nil or released lock.
func (l *Lock) Release() {
	if l != nil {
		_ = l.file.Unlock() // the lock goes with the process in any case
	}
}

// By default flock would create the file, and so bring back part of a removed tree.
const openFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

func open(path string) *flock.Flock { return flock.New(path, flock.SetFlag(openFlags)) }

// The file may have been moved away between the open and the lock.
func verify(file *flock.Flock) (*Lock, error) {
	held := &Lock{file}
	locked, err := file.Stat()
	if err == nil {
		var named fs.FileInfo
		if named, err = os.Lstat(file.Path()); err == nil && !os.SameFile(locked, named) {
			err = &fs.PathError{Op: "lock", Path: file.Path(), Err: fs.ErrNotExist}
		}
	}
	if err != nil {
		held.Release()
		return nil, err
	}
	return held, nil
}
