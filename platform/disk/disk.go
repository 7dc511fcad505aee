// Package disk holds the file operations that package os lacks: durable and
// non-replacing writes, clones, attributes, and a removal that stays in its tree.
package disk

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
)

// Stamp identifies one version of a file. No program can set CTime, so a
// change that restores the size and MTime still alters the stamp.
type Stamp struct {
	Inode uint64 `json:"inode"`
	Size  int64  `json:"size"`
	MTime int64  `json:"mtime"`
	CTime int64  `json:"ctime"`
}

// StampOf reads the stamp from the result of a stat.
func StampOf(info fs.FileInfo) Stamp {
	st := Raw(info)
	return Stamp{Inode: st.Ino, Size: st.Size, MTime: info.ModTime().UnixNano(), CTime: changeTime(st)}
}

// Raw returns the system's own stat record.
func Raw(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

// Mine reports whether the calling user owns the file.
func Mine(info fs.FileInfo) bool { return Raw(info).Uid == Caller().UID }

// Missing reports whether err says that a path, or a directory on the way to it, is not there.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// LeadsNowhere is Missing, and also holds for a loop of links and for a name that is too long to exist.
func LeadsNowhere(err error) bool {
	return Missing(err) || errors.Is(err, syscall.ELOOP) || errors.Is(err, syscall.ENAMETOOLONG)
}

// Full reports whether err says that a file system, or the user's quota on it, has no room left.
func Full(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// Below returns path relative to dir, and whether it is dir or inside it.
// Both must be clean. The result is empty for dir itself.
func Below(path, dir string) (string, bool) {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	if dir == "" {
		return path, true
	}
	if !ok || (rest != "" && rest[0] != '/') {
		return "", false
	}
	return strings.TrimPrefix(rest, "/"), true
}

// Within reports whether path is dir or inside it.
func Within(path, dir string) bool {
	_, ok := Below(path, dir)
	return ok
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
