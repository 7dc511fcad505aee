package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ErrNotPrivate says that a directory is a link, is another user's, or is open to others.
var ErrNotPrivate = errors.New("not a private directory")

// CheckPrivate accepts only a directory of the calling user that no one else can enter.
func CheckPrivate(info fs.FileInfo) error {
	return Status{Mode: Mode(Raw(info).Mode), Owner: Owner{UID: Raw(info).Uid}}.CheckPrivate()
}

// CheckPrivate is the function of that name.
func (s Status) CheckPrivate() error {
	switch {
	case s.Mode.Type() != Directory:
		return fmt.Errorf("%w: it is a link or a file", ErrNotPrivate)
	case s.Owner.UID != Caller().UID:
		return fmt.Errorf("%w: it belongs to user %d", ErrNotPrivate, s.Owner.UID)
	case s.Mode&0o077 != 0:
		return fmt.Errorf("%w: its mode is %04o", ErrNotPrivate, s.Mode&0o777)
	}
	return nil
}

// MakePrivate makes a directory with mode 0700, or checks the one that is there.
func MakePrivate(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return err
		}
		info, err = os.Lstat(dir)
	}
	if err != nil {
		return err
	}
	return pathError("use", dir, CheckPrivate(info))
}

// Replace swaps in new contents at mode 0600, whole and durably. The caller
// must be the only writer: the staging name is fixed, so a crash leaves no pile.
func Replace(path string, data []byte) error {
	staged := path + ".new"
	err := WriteSynced(staged, data)
	if err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged)
		return err
	}
	return Sync(filepath.Dir(path))
}

// WriteSynced writes a file at mode 0600 and waits until it is on the disk.
func WriteSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Sync waits until a file, or the names in a directory, are on the disk.
func Sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// MostSyncedSingly is the number of paths past which SyncAll syncs their file systems.
const MostSyncedSingly = 48

// SyncAll makes files and directories durable. Past a few dozen, flushing
// their whole file systems once is cheaper than a journal commit for each.
func SyncAll(paths []string) error {
	flushed := map[uint64]bool{}
	for _, path := range paths {
		info, err := os.Lstat(path)
		switch {
		case err != nil:
		case info.Mode().Type() == fs.ModeSymlink:
			// A link cannot be opened; it is durable with its directory.
		case info.Mode()&0o400 == 0:
			// Nor can a file of this mode, so its directory stands for the file system.
			err = SyncFileSystem(filepath.Dir(path))
		case len(paths) <= MostSyncedSingly:
			err = Sync(path)
		case !flushed[Device(info)]:
			flushed[Device(info)] = true
			err = SyncFileSystem(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Publish renames from to a path that must not exist yet.
func Publish(from, to string) error {
	err := renameNoReplaceAt(unix.AT_FDCWD, from, unix.AT_FDCWD, to)
	if LacksRenameFlag(err) {
		// A plain rename still cannot replace a directory that has entries.
		err = unix.EEXIST
		if !Exists(to) {
			err = unix.Rename(from, to)
		}
	}
	return pathError("publish", to, err)
}

// Exchange swaps two paths in one step.
func Exchange(a, b string) error {
	return pathError("exchange", b, exchangeAt(unix.AT_FDCWD, a, unix.AT_FDCWD, b))
}

// LacksRenameFlag reports whether err says that a file system, such as NFS, has only the plain rename.
func LacksRenameFlag(err error) bool {
	return errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP)
}

// Link gives a file, or a symbolic link itself, a second name.
func Link(from, to string) error {
	return pathError("link", to, unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, to, 0))
}
