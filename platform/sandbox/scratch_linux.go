package sandbox

import (
	"cmp"
	"io/fs"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/sandbox/forkexec"
)

// enterScratch mounts the file system in which things are made up, and makes it the working directory.
func (m *mounter) enterScratch() {
	const step = "mount a scratch file system"
	m.Add(step, unix.SYS_MOUNT, m.Text(cmp.Or(m.Mark, m.Source)), m.Text(m.Scratch), m.Text("tmpfs"), unix.MS_NOSUID|unix.MS_NODEV, m.Text("mode=700"))
	m.Add(step, unix.SYS_CHDIR, m.Text(m.Scratch))
	m.emptyDir, m.emptyFile = m.newName(), m.newName()
	m.Add(step, unix.SYS_MKDIRAT, here, m.Text(m.emptyDir), uintptr(shutDir.Perm()))
	m.Add(step, unix.SYS_MKNODAT, here, m.Text(m.emptyFile), unix.S_IFREG|0o400)
}

func (m *mounter) newName() string {
	m.made++
	return strconv.Itoa(m.made)
}

// makeUp makes a directory of nodes, and returns its name.
func (m *mounter) makeUp(nodes []Node) string {
	dir := m.newName()
	m.Add("make a directory", unix.SYS_MKDIRAT, here, m.Text(dir), 0o700)
	for _, node := range nodes {
		step, path := "lay out "+node.Path, m.Text(dir+"/"+node.Path)
		switch node.Mode.Type() {
		case Whiteout:
			m.Add(step, unix.SYS_MKNODAT, here, path, unix.S_IFCHR, 0)
			continue
		case fs.ModeSymlink:
			m.Add(step, unix.SYS_SYMLINKAT, m.Text(string(node.Data)), here, path)
			continue
		case fs.ModeDir:
			m.Add(step, unix.SYS_MKDIRAT, here, path, 0o700)
		default:
			m.WriteFile(step, dir+"/"+node.Path, unix.O_CREAT|unix.O_EXCL, node.Data)
			at := unix.NsecToTimespec(node.ModTime.UnixNano())
			m.Add(step, unix.SYS_UTIMENSAT, here, path, forkexec.Pin(m.Script, &[2]unix.Timespec{at, at}))
		}
		m.Add(step, unix.SYS_FCHMODAT, here, path, uintptr(node.Mode.Perm()))
	}
	return dir
}

// hold returns a copy of the mount at a path, which is attached nowhere yet.
func (m *mounter) hold(path string, flags uintptr) uintptr {
	tree := m.Reserve()
	m.cloneInto(tree, path, flags)
	return tree
}

// cloneInto is hold, with a descriptor of the caller's choice.
func (m *mounter) cloneInto(fd uintptr, path string, flags uintptr) {
	const always = unix.OPEN_TREE_CLONE | unix.OPEN_TREE_CLOEXEC | unix.AT_SYMLINK_NOFOLLOW
	m.Add("bind "+path, unix.SYS_OPEN_TREE, here, m.Text(path), always|flags).Into(fd)
}

// seal makes a mount, and those below it, read-only.
func (m *mounter) seal(dir uintptr, path string) {
	attr := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	m.Add("make a mount read-only", unix.SYS_MOUNT_SETATTR,
		dir, m.Text(path), unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, forkexec.Pin(m.Script, attr), unsafe.Sizeof(*attr))
}

// move attaches a mount that is held.
func (m *mounter) move(tree uintptr, at string) *forkexec.Call {
	return m.Add("mount at "+at, unix.SYS_MOVE_MOUNT, tree, m.Text(""), here, m.Text(at), unix.MOVE_MOUNT_F_EMPTY_PATH)
}
