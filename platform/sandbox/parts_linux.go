package sandbox

import (
	"fmt"
	"os"
	"strconv"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// mountParts mounts the overlay of each part in the scratch directory, and returns where. They go before
// the overlay around them: the kernel refuses an upper directory inside one that is in use.
func (m *mounter) mountParts(middle string, dirs descriptors) (merged []string) {
	v := m.View
	for i, part := range v.Overlay.Parts {
		actual, at := v.At+"/"+part.Path, m.newName()
		if !part.Caught {
			merged = append(merged, actual)
			continue
		}
		merged = append(merged, at)
		work := v.Overlay.Work + "/" + strconv.Itoa(i)
		m.Add("make a directory", unix.SYS_MKDIRAT, here, m.Text(at), 0o700)
		m.Add("make "+work, unix.SYS_MKDIRAT, here, m.Text(work), 0o700).Optional = true // it stays from mount to mount
		options := m.openLayers(dirs, []string{middle + "/" + part.Path, actual}, v.Overlay.Upper+"/"+part.Path, work)
		mountOverlay := func() { m.overlayAt(part.Step(), at, options) }
		if part.Guarded {
			mountOverlay()
			continue
		}
		// Some file systems, such as FAT, cannot lie below an overlay. They are shown read-only.
		m.If(mountOverlay, nil, func() {
			m.cloneInto(m.Spare(), actual, unix.AT_RECURSIVE)
			m.seal(m.Spare(), "")
			m.move(m.Spare(), at)
		})
	}
	return merged
}

// placeParts puts the parts into the overlay around them.
func (m *mounter) placeParts(sources []string, merged string) {
	for i, part := range m.View.Overlay.Parts {
		m.cloneInto(m.Spare(), sources[i], unix.AT_RECURSIVE)
		if !part.Caught {
			m.seal(m.Spare(), "")
		}
		m.move(m.Spare(), merged+"/"+part.Path)
	}
}

// attachSpare attaches an overlay in parts, and returns a copy to attach over it. Such an overlay is a tree of mounts,
// from which a launch's own binds could not be told. So they go on the copy, and the one below is there for whoever joins.
func (m *mounter) attachSpare(tree uintptr) uintptr {
	m.move(tree, m.View.At)
	return m.hold(m.View.At, unix.AT_RECURSIVE)
}

// keepOverlay returns a copy of a process's overlay with nothing mounted over it, and whether
// that is in parts. The child must be in the process's namespaces, and may be left in a copy of them.
func (m *mounter) keepOverlay(pid int, source, at string) (tree uintptr, split bool) {
	if !attachedTwice(pid, source, at) {
		return m.hold(at, 0), false
	}
	const step = "uncover the mounted overlay"
	m.Add(step, unix.SYS_UNSHARE, unix.CLONE_NEWNS)
	m.Add(step, unix.SYS_UMOUNT2, m.Text(at), unix.MNT_DETACH)
	return m.hold(at, unix.AT_RECURSIVE), true
}

func attachedTwice(pid int, source, at string) bool {
	table, err := os.Open(fmt.Sprintf("/proc/%d/mountinfo", pid))
	if err != nil {
		return false
	}
	defer table.Close()
	mounts, _ := mountinfo.GetMountsFromReader(table, func(m *mountinfo.Info) (skip, stop bool) {
		return m.Source != source || m.Mountpoint != at, false
	})
	return len(mounts) > 1
}
