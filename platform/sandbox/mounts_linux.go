package sandbox

import (
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox/forkexec"
)

const here = forkexec.Here

// mounter turns a plan into calls. All that it makes up is in a scratch file system,
// which is the child's working directory meanwhile, so that no mount can get in the way.
type mounter struct {
	*forkexec.Script
	Plan
	rules     rules
	made      int    // how many things are in the scratch file system
	emptyDir  string // there
	emptyFile string
	heldDirs  []uintptr // for each of what is held back
	doorDirs  []uintptr
	split     bool // the overlay is in parts
}

// mount adds the calls that give the child the plan's view and policy, and reports whether they enforce all of it.
func (p Plan) mount(s *forkexec.Script, table disk.Mounts, workingDir string) (complete bool, err error) {
	if p.Policy.NoDevices {
		p.Policy.NoAccess = slices.Concat(p.Policy.NoAccess, otherDevices(p.Policy.Write))
	}
	m := &mounter{Script: s, Plan: p, rules: p.rules()}
	var cover uintptr
	switch {
	case p.joinsOverlay():
		cover, err = m.join()
		if err != nil {
			return false, err
		}
	case p.Network != nil:
		p.Network.enterUserNamespace(s)
	default:
		enterNewNamespaces(s)
	}
	if p.Network != nil {
		// This fails if a joined overlay is in another user namespace, as it is when its programs have another network.
		s.Add("enter the network", unix.SYS_SETNS, p.Network.Namespace.Fd(), unix.CLONE_NEWNET)
	}
	m.Topic = string(Mounts)
	mounts, complete := m.layOut(workingDir)
	// Take hold of every source before anything hides it.
	for _, each := range mounts {
		if each.source != "" {
			each.held = m.hold(each.source, unix.AT_RECURSIVE)
		}
	}
	m.takeDoors()
	if p.View == nil {
		m.takeHeld()
	}
	m.enterScratch()
	for _, each := range mounts {
		m.prepare(each, cover)
	}
	m.pinParents()
	sources := m.makeUp(m.coverSources())
	// What was taken hold of above stays writable, as it is attached only after this.
	if m.rules["/"] != writable {
		m.seal(here, "/")
	}
	for _, each := range mounts {
		m.attach(each)
		if each.overlay {
			m.takeHeld()
		}
	}
	m.coverHeld(sources)
	m.mirror(table)
	m.mountOwn()
	m.Add("leave the scratch file system", unix.SYS_CHDIR, m.Text("/"))
	// Other users lose their capabilities at exec, but root would get them all back.
	const noRoot, noRootLocked = 1 << 0, 1 << 1
	m.Add("give up capabilities", unix.SYS_PRCTL, unix.PR_SET_SECUREBITS, noRoot|noRootLocked)
	return complete, nil
}

func (p Plan) hasOverlay() bool { return p.View != nil && p.View.Overlay != nil }

func (p Plan) joinsOverlay() bool { return p.hasOverlay() && len(p.View.Overlay.Join) > 0 }

// otherDevices lists what the caller could write to in /dev, which a read-only mount does not prevent.
func otherDevices(allowed []string) (paths []string) {
	entries, _ := os.ReadDir("/dev")
	for _, entry := range entries {
		path := "/dev/" + entry.Name()
		if slices.Contains(allowed, path) || path == sharedMemory {
			continue
		}
		isWritableDevice := entry.Type()&fs.ModeDevice != 0 && unix.Access(path, unix.W_OK) == nil
		if isWritableDevice || entry.IsDir() {
			paths = append(paths, path)
		}
	}
	return paths
}

// enterNewNamespaces gives the child mounts of its own, and keeps its ids as they are.
func enterNewNamespaces(s *forkexec.Script) {
	s.NewUserNamespace(unix.CLONE_NEWNS)
	partMounts(s)
}

// enterUserNamespace is enterNewNamespaces for a program that is to have this network.
func (n *Network) enterUserNamespace(s *forkexec.Script) {
	s.Topic = string(Namespaces)
	s.Add("enter the network's user namespace", unix.SYS_SETNS, n.User.Fd(), unix.CLONE_NEWUSER)
	s.Add("make a mount namespace", unix.SYS_UNSHARE, unix.CLONE_NEWNS)
	partMounts(s)
}

// partMounts keeps the child's mounts from the caller. Ubuntu lets the namespace be made, and refuses this first mount.
func partMounts(s *forkexec.Script) {
	s.Add("mount in a user namespace", unix.SYS_MOUNT, 0, s.Text("/"), 0, unix.MS_REC|unix.MS_SLAVE, 0)
}

// prepare makes what a mount is to show, if that is not the caller's. joined is the overlay of an earlier launch, or zero.
func (m *mounter) prepare(each *mount, joined uintptr) {
	switch {
	case each.overlay && joined != 0:
		each.held = joined
	case each.overlay:
		each.held = m.mountOverlay()
	case each.source != "": // it is held already
	case len(each.nodes) > 0 || each.siblings != nil:
		each.madeUp = m.makeUp(each.nodes)
		m.bindSiblings(each)
		m.Add("hide "+each.at, unix.SYS_FCHMODAT, here, m.Text(each.madeUp), uintptr(each.mode.Perm()))
	case each.mode.IsDir():
		each.madeUp = m.emptyDir
	case each.data != nil:
		each.madeUp = m.newName()
		m.WriteFile("copy "+each.at, each.madeUp, unix.O_CREAT|unix.O_EXCL, each.data)
	default:
		each.madeUp = m.emptyFile
	}
}

// attach puts a prepared mount in its place.
func (m *mounter) attach(each *mount) {
	if each.madeUp != "" {
		m.attachMadeUp(each)
		return
	}
	if each.readOnly {
		m.seal(each.held, "")
	}
	if each.overlay && m.split {
		each.held = m.attachSpare(each.held)
	}
	m.move(each.held, each.at)
}

// attachMadeUp covers a path, read-only. What has gone since the plan was made needs no cover.
func (m *mounter) attachMadeUp(each *mount) {
	m.If(m.exists(each.at), func() {
		m.cloneInto(m.Spare(), each.madeUp, unix.AT_RECURSIVE)
		m.seal(m.Spare(), "")
		m.move(m.Spare(), each.at).Harmless = unix.ENOENT
	}, nil)
}

// exists is a test for Script.If.
func (m *mounter) exists(path string) func() {
	return func() { m.Add("find "+path, unix.SYS_FACCESSAT, here, m.Text(path), unix.F_OK) }
}
