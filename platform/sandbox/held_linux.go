package sandbox

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/sandbox/forkexec"
)

// takeHeld takes hold of the directories that have the versions of what is held back, before anything hides them.
func (m *mounter) takeHeld() {
	for _, held := range m.Held {
		dir := held.Version
		if !held.IsDir {
			dir = filepath.Dir(dir)
		}
		m.heldDirs = append(m.heldDirs, m.hold(dir, 0))
	}
}

// takeDoors likewise takes hold of the directories that doors lead to.
func (m *mounter) takeDoors() {
	for _, door := range m.Doors {
		m.doorDirs = append(m.doorDirs, m.hold(door.Dir, 0))
	}
}

// coverSources lists what the program is to find in the scratch directory.
func (m *mounter) coverSources() []Node {
	nodes := []Node{{Path: shutDirName, Mode: shutDir}, {Path: shutFileName, Mode: 0o400}, {Path: emptyDirName, Mode: fs.ModeDir | 0o500}}
	for i, held := range m.Held {
		name := strconv.Itoa(i)
		nodes = append(nodes, Node{Path: name, Mode: shutDir})
		if !held.IsDir {
			// Relative, so that it holds in a sandbox that builds a new root.
			target, _ := filepath.Rel(filepath.Dir(held.Path), m.Scratch+"/"+name+"/"+filepath.Base(held.Version))
			nodes = append(nodes, Node{Path: name + ".link", Mode: fs.ModeSymlink, Data: []byte(target)})
		}
	}
	return nodes
}

// coverHeld first lays the sources over the scratch file system, which stays to mark the
// namespace. In it, deleting a whiteout of the middle layer would uncover what that hides.
func (m *mounter) coverHeld(sources string) {
	m.attach(&mount{at: ".", madeUp: sources, readOnly: true})
	// By its path, the directory may be on another mount by now.
	if m.rules.governing(m.Scratch) != "/" {
		m.attach(&mount{at: m.Scratch, madeUp: sources, readOnly: true})
	}
	for i, dir := range m.heldDirs {
		m.move(dir, m.Scratch+"/"+strconv.Itoa(i))
	}
	for _, cover := range m.heldCovers() {
		m.cover(cover)
	}
	if m.HeldDir != "" {
		m.cover(Cover{At: m.HeldDir, From: m.Scratch + "/" + emptyDirName}).Optional = true // the layer may have none
	}
	for i, door := range m.Doors {
		if door.ReadOnly {
			m.seal(m.doorDirs[i], "")
		}
		m.move(m.doorDirs[i], door.At)
	}
	for _, cover := range m.doorCovers() {
		m.cover(cover.fitted()).Optional = true // the entry may have gone meanwhile
	}
}

// fitted gives a cover that shows nothing a source of the same type as what is below it.
func (c Cover) fitted() Cover {
	if info, _ := os.Lstat(cmp.Or(c.Real, c.At)); c.Kind != HoldsBack && info != nil && info.IsDir() {
		c.From = filepath.Dir(c.From) + "/" + shutDirName
	}
	return c
}

func (m *mounter) cover(c Cover) *forkexec.Call {
	m.cloneInto(m.Spare(), c.From, unix.AT_RECURSIVE)
	return m.move(m.Spare(), c.At)
}

// Again mounts the cover anew, for the program with that id and all that shares its mounts.
func (c Cover) Again(pid int) error {
	m := &mounter{Script: &forkexec.Script{Topic: string(Mounts)}}
	defer m.Close()
	if !m.enter(pid) {
		return &SetupError{Facility: Mounts, Step: "find the program's mounts", Err: unix.ESRCH}
	}
	if c.Kind == HidesInView {
		awaitRename(pid, filepath.Dir(c.At))
	}
	m.cover(c.fitted())
	return setupError(m.Try())
}

// awaitRename returns once no rename is under way in a directory of an overlay. A rename shows in the upper directory
// first, and only then takes the mounts away, with any that was put on top meanwhile. It keeps readers out until it is done.
func awaitRename(pid int, dir string) {
	if opened, err := os.Open(fmt.Sprintf("/proc/%d/root%s", pid, dir)); err == nil {
		_, _ = opened.Readdirnames(1) // only the wait matters
		opened.Close()
	}
}

func (m *mounter) enter(pid int) bool {
	const step = "enter the program's namespaces"
	user, mounts, ok := namespacesOf(m.Script, pid)
	if ok {
		m.Add(step, unix.SYS_SETNS, user, unix.CLONE_NEWUSER)
		m.Add(step, unix.SYS_SETNS, mounts, unix.CLONE_NEWNS)
	}
	return ok
}

// Reach opens the overlay that one of those processes has mounted at a path, with nothing mounted over it.
// While an overlay is mounted, its upper directory may be changed only that way.
func Reach(pids []int, source, at string) (disk.Dir, error) {
	const step = "reach the mounted overlay"
	for _, pid := range pids {
		m := &mounter{Script: &forkexec.Script{Topic: string(Mounts)}}
		defer m.Close()
		if !m.enter(pid) || !proc.HasMount(pid, source, at) {
			continue
		}
		overlay, _ := m.keepOverlay(pid, source, at)
		fd, err := m.Fetch(step, overlay)
		return disk.DirOf(fd, at), setupError(err)
	}
	return disk.Dir{}, &SetupError{Facility: OverlayFS, Step: step, Err: unix.EBUSY}
}

// pinParents keeps the program from renaming a directory above what is refused in a writable tree: the
// next launch would not know it by its new path. The kernel renames no directory that has a mount on it
// anywhere in the namespace. These are out of sight, so that files can still be moved in and out.
func (m *mounter) pinParents() {
	pinned := map[string]bool{}
	for _, cover := range m.Covers() {
		top := m.rules.governing(filepath.Dir(cover.At))
		if cover.Kind != Hides || top == "/" || !disk.Exists(cover.At) {
			continue
		}
		if dir := filepath.Dir(cover.At); dir == top || pinned[dir] {
			continue
		}
		view := m.makeUp(nil)
		m.cover(Cover{At: view, From: top})
		for dir := filepath.Dir(cover.At); dir != top && !pinned[dir]; dir = filepath.Dir(dir) {
			rest, _ := disk.Below(dir, top)
			m.cover(Cover{At: view + "/" + rest, From: m.emptyDir})
			pinned[dir] = true
		}
	}
}
