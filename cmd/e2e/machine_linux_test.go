package e2e

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// guestID is the user and group of an account that exists only in a test's own mount namespace.
const guestID = 61234

// newGuestWorld is the world of a throwaway account whose passwd home is the world's home. The
// test gets a mount namespace with a writable /etc, which only its own goroutine and children see.
func newGuestWorld(t *testing.T, groups ...uint32) *world {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("an account and mounts of its own need root; the run as root covers this")
	}
	runtime.LockOSThread() // never unlocked, so the thread ends with the test
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		lacking(t, "cannot make a mount namespace: "+err.Error())
	}
	must(t, unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""))
	w := newWorld(t)
	w.mountOverlay("/etc")
	for file, entry := range map[string]string{
		"/etc/passwd": fmt.Sprintf("guest:x:%d:%[1]d::%s:/bin/sh\n", guestID, w.home), "/etc/group": fmt.Sprintf("guest:x:%d:\n", guestID),
	} {
		others, err := os.ReadFile(file)
		must(t, err)
		must(t, os.WriteFile(file, append([]byte(entry), others...), 0o644))
	}
	w.sh(fmt.Sprintf("chown -R %d:%[1]d ..", guestID))
	w.user = &syscall.Credential{Uid: guestID, Gid: guestID, Groups: groups}
	w.env = append(w.env, "USER=guest")
	return w
}

// newOrdinaryWorld is never root's, who would pass every permission check.
func newOrdinaryWorld(t *testing.T) *world {
	t.Helper()
	if os.Getuid() == 0 {
		return newGuestWorld(t)
	}
	return newWorld(t)
}

// mount mounts a file system for a guest, until the test ends.
func (w *world) mount(kind, source, at string, flags uintptr, options string) {
	w.t.Helper()
	must(w.t, unix.Mount(source, at, kind, flags, options))
	w.t.Cleanup(func() { _ = unix.Unmount(at, unix.MNT_DETACH) }) // the test may have done so
}

// mountOverlay catches the writes to a directory in memory.
func (w *world) mountOverlay(at string) {
	w.t.Helper()
	memory := shortTempDir(w.t)
	w.mount("tmpfs", "memory", memory, 0, "")
	for _, dir := range []string{"/upper", "/work"} {
		must(w.t, os.Mkdir(memory+dir, 0o755))
	}
	w.mount("overlay", "overlay", at, 0, fmt.Sprintf("lowerdir=%s,upperdir=%s/upper,workdir=%[2]s/work", at, memory))
}

// launchMode is one way to run a program. The direct one is the reference for the others.
type launchMode struct {
	name          string
	create, flags []string
}

var launchModes = []launchMode{
	{name: "direct"},
	{name: "clean"},
	{name: "confined", flags: []string{"--confine"}},
	{name: "home-view", flags: []string{"--home-view"}},
	{name: "overlay", create: []string{"--layer"}, flags: []string{"--backend", "overlay"}},
	{name: "links", create: []string{"--layer"}, flags: []string{"--backend", "links"}},
	{name: "confined-landlock", flags: []string{"--confine"}},
	{name: "links-landlock", create: []string{"--layer"}, flags: []string{"--backend", "links"}},
}

func (m launchMode) byLandlock() bool { return strings.HasSuffix(m.name, "-landlock") }

// argv runs a command by this mode, in the space named s.
func (m launchMode) argv(command ...string) []string {
	if m.name == "direct" {
		return append([]string{"env"}, command...)
	}
	program := binary
	if m.byLandlock() {
		program = restrictedDir() + "/quarters"
	}
	return slices.Concat([]string{program, "exec", "s"}, m.flags, []string{"--"}, command)
}

// inModes runs a test in the modes with those names, or in all that need no Landlock. $RUN in the world's shell starts a command so.
func inModes(t *testing.T, test func(t *testing.T, w *world, m launchMode), names ...string) {
	t.Parallel()
	for _, m := range launchModes {
		if (len(names) > 0 && !slices.Contains(names, m.name)) || (len(names) == 0 && m.byLandlock()) {
			continue
		}
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			newModeWorld := newOrdinaryWorld
			if m.name == "home-view" {
				newModeWorld = func(t *testing.T) *world { return newGuestWorld(t) }
			}
			w := newModeWorld(t)
			w.ok(append([]string{"create", "s"}, m.create...)...)
			w.env = append(w.env, "RUN="+strings.Join(m.argv(), " "))
			test(t, w, m)
		})
	}
}
