package e2e

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// GuestID is the user and group of an account that exists only in a test's own mount namespace.
const GuestID = 61234

// NewGuestWorld is the world of a throwaway account whose passwd home is the world's home. The
// test gets a mount namespace with a writable /etc, which only its own goroutine and children see.
func NewGuestWorld(t *testing.T, groups ...uint32) *World {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("an account and mounts of its own need root; the run as root covers this")
	}
	runtime.LockOSThread() // never unlocked, so the thread ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		Lacking(t, "cannot make a mount namespace: "+err.Error())
	}
	Must(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	w := NewWorld(t)
	w.MountOverlay("/etc")
	for file, entry := range map[string]string{
		"/etc/passwd": fmt.Sprintf("guest:x:%d:%[1]d::%s:/bin/sh\n", GuestID, w.Home), "/etc/group": fmt.Sprintf("guest:x:%d:\n", GuestID),
	} {
		others, err := os.ReadFile(file)
		Must(t, err)
		Must(t, os.WriteFile(file, append([]byte(entry), others...), 0o644))
	}
	w.Sh(fmt.Sprintf("chown -R %d:%[1]d ..", GuestID))
	w.User = &syscall.Credential{Uid: GuestID, Gid: GuestID, Groups: groups}
	w.Env = append(w.Env, "USER=guest")
	return w
}

// NewOrdinaryWorld is never root's, who would pass every permission check.
func NewOrdinaryWorld(t *testing.T) *World {
	t.Helper()
	if os.Getuid() == 0 {
		return NewGuestWorld(t)
	}
	return NewWorld(t)
}

// Mount mounts a file system for a guest, until the test ends.
func (w *World) Mount(kind, source, at string, flags uintptr, options string) {
	w.T.Helper()
	Must(w.T, unix.Mount(source, at, kind, flags, options))
	w.T.Cleanup(func() { _ = unix.Unmount(at, unix.MNT_DETACH) }) // the test may have done so
}

// MountOverlay catches the writes to a directory in memory.
func (w *World) MountOverlay(at string) {
	w.T.Helper()
	memory := ShortTempDir(w.T)
	w.Mount("tmpfs", "memory", memory, 0, "")
	for _, dir := range []string{"/upper", "/work"} {
		Must(w.T, os.Mkdir(memory+dir, 0o755))
	}
	w.Mount("overlay", "overlay", at, 0, fmt.Sprintf("lowerdir=%s,upperdir=%s/upper,workdir=%[2]s/work", at, memory))
}
