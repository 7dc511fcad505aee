package sandbox

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox/forkexec"
)

// mountOverlay mounts the overlay in the scratch directory, and returns a copy of that mount.
func (m *mounter) mountOverlay() uintptr {
	v := m.View
	middle, merged := m.makeUp(v.Overlay.Middle), m.makeUp(nil)
	m.Topic, m.split = string(OverlayFS), v.Overlay.Split
	dirs := descriptors{m.Reserve(), m.Reserve(), m.Reserve(), m.Reserve()}
	lower := []string{middle}
	if !m.split {
		lower = append(lower, v.At)
	}
	parts := m.mountParts(middle, dirs)
	m.overlayAt("mount the overlay", merged, m.openLayers(dirs, lower, v.Overlay.Upper, v.Overlay.Work))
	// With no room for its work directory, an overlay mounts read-only.
	m.Add("write to the overlay", unix.SYS_FACCESSAT, here, m.Text(merged), unix.W_OK)
	m.Topic = string(Mounts)
	m.placeParts(parts, merged)
	return m.hold(merged, unix.AT_RECURSIVE)
}

// descriptors stand in for an overlay's directories, in whose paths a comma or a colon would be syntax.
type descriptors [4]uintptr

// openLayers opens the directories of one overlay, and returns the mount options that name them.
func (m *mounter) openLayers(dirs descriptors, lower []string, upper, work string) (options string) {
	var names []string
	for i, path := range append([]string{upper, work}, lower...) {
		m.Add("open "+path, unix.SYS_OPENAT, here, m.Text(path), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC).Into(dirs[i])
		names = append(names, forkexec.Path(dirs[i]))
	}
	// An unprivileged mount gets no index, but asking for one makes the kernel
	// refuse an upper directory that is in use, which it otherwise only logs.
	return fmt.Sprintf("userxattr,index=on,upperdir=%s,workdir=%s,lowerdir=%s", names[0], names[1], strings.Join(names[2:], ":"))
}

func (m *mounter) overlayAt(step, at, options string) {
	m.Add(step, unix.SYS_MOUNT, m.Text(m.Source), m.Text(at), m.Text("overlay"), 0, m.Text(options))
}

// join enters the user namespace of a process that has the overlay, and returns a
// copy of its mount. The mount namespace is new, so each launch has its own binds.
func (m *mounter) join() (uintptr, error) {
	const step = "join the mounted overlay"
	m.Topic = string(Mounts)
	for _, pid := range m.View.Overlay.Join {
		user, mounts, ok := namespacesOf(m.Script, pid)
		// Asked after the namespaces are held, so that a reused pid cannot stand for the bare directory.
		if !ok || !proc.HasMount(pid, m.Source, m.View.At) {
			continue
		}
		// The child copies the caller's mounts, visits the process's to take hold of the overlay, and comes back.
		m.Add(step, unix.SYS_SETNS, user, unix.CLONE_NEWUSER)
		m.Add(step, unix.SYS_UNSHARE, unix.CLONE_NEWNS)
		own := m.Open(step, unix.SYS_OPENAT, here, m.Text("/proc/self/ns/mnt"), unix.O_RDONLY|unix.O_CLOEXEC)
		m.Add(step, unix.SYS_SETNS, mounts, unix.CLONE_NEWNS)
		overlay, split := m.keepOverlay(pid, m.Source, m.View.At)
		m.split = split
		m.Add(step, unix.SYS_SETNS, own, unix.CLONE_NEWNS)
		return overlay, nil
	}
	return 0, &SetupError{Facility: OverlayFS, Step: step, Err: unix.EBUSY}
}

// namespacesOf accepts only a process whose user namespace is a child of the
// caller's. A sandbox inside the view has other ids and other mounts.
func namespacesOf(s *forkexec.Script, pid int) (user, mounts uintptr, ok bool) {
	open := func(kind string) (int, error) {
		return unix.Open(fmt.Sprintf("/proc/%d/ns/%s", pid, kind), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	}
	userFD, err := open("user")
	if err != nil {
		return 0, 0, false
	}
	user = s.Own(userFD)
	mountsFD, err := open("mnt")
	if err != nil {
		return 0, 0, false
	}
	mounts = s.Own(mountsFD)
	parent, err := unix.IoctlRetInt(userFD, unix.NS_GET_PARENT)
	if err != nil {
		return 0, 0, false
	}
	defer unix.Close(parent)
	var theirs, ours unix.Stat_t
	if unix.Fstat(parent, &theirs) != nil || unix.Stat("/proc/self/ns/user", &ours) != nil {
		return 0, 0, false
	}
	return user, mounts, theirs.Ino == ours.Ino
}
