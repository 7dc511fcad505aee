package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/platform/disk"
)

// mount is one thing to attach. It is a path of the caller's, or the overlay, or else it is made up.
type mount struct {
	at       string
	readOnly bool
	source   string // a path of the caller's
	overlay  bool

	// What a made-up one is like.
	mode     fs.FileMode
	data     []byte        // of a file
	nodes    []Node        // of a directory
	siblings []fs.DirEntry // of a directory that is rebuilt without some of its entries

	held   uintptr // the mount's descriptor
	madeUp string  // its name in the scratch file system
}

// shutDir is the mode of a directory that can be passed through, and not listed. One stands for each refused tree.
const shutDir = fs.ModeDir | 0o100

// layout works out which mounts carry out the rules. It looks at the disk, and changes nothing.
type layout struct {
	rules   rules
	byPath  map[string]*mount
	rebuilt map[string]*mount // those of byPath that are rebuilt directories
}

// layOut lists the mounts, outermost first, and reports whether they enforce the whole policy.
func (m *mounter) layOut(workingDir string) (mounts []*mount, complete bool) {
	l := layout{rules: m.rules, byPath: map[string]*mount{}}
	if m.rules["/"] != writable && m.rules["/proc"] != writable {
		l.byPath["/proc"] = &mount{at: "/proc", source: "/proc"} // a sandbox inside writes its id maps there
	}
	l.rebuilt, complete = m.rules.rebuild(m.Policy.NoAccess)
	maps.Copy(l.byPath, l.rebuilt)
	for _, path := range slices.Sorted(maps.Keys(m.rules)) {
		l.addRule(path, m.View)
	}
	l.addWayTo(workingDir)
	for _, alias := range m.Aliases {
		l.addAlias(alias)
	}
	mounts = l.inOrder()
	for _, file := range m.StandIns {
		mounts = append(mounts, &mount{at: file.Path, readOnly: true, data: file.Data})
	}
	if m.View != nil {
		for _, bind := range m.View.Binds {
			mounts = append(mounts, &mount{at: bind.To, source: bind.From, readOnly: true})
		}
	}
	return mounts, complete
}

// addRule adds the mount for one rule. Those of the directories above it must have been added.
func (l layout) addRule(path string, view *View) {
	info, err := os.Lstat(path)
	if path == "/" || err != nil {
		return // the root is made read-only where it is, and what is missing cannot be mounted on
	}
	// A device can be written on a read-only mount, and /dev/ptmx would not work on one of its own.
	if info.Mode()&fs.ModeDevice != 0 && l.rules[path] == writable {
		return
	}
	if shut := l.shutDirAbove(path); shut != nil {
		shut.makeRoom(path, info)
		if info.Mode().Type() == fs.ModeSymlink {
			return // the copy of the link is all that it needs
		}
	}
	switch access := l.rules[path]; {
	case l.rebuilt[path] != nil: // that stands for it
	case access == covered:
		l.byPath[path] = &mount{at: path, source: view.Dir, overlay: view.Overlay != nil}
	case access == refused:
		l.byPath[path] = &mount{at: path, readOnly: true, mode: (info.Mode() & fs.ModeDir) | shutDir.Perm()}
	default:
		l.byPath[path] = &mount{at: path, readOnly: access == readOnly, source: path}
	}
}

// shutDirAbove returns the mount that stands for the refused tree in which a path lies, if it lies in one.
func (l layout) shutDirAbove(path string) *mount {
	above := l.byPath[l.rules.governing(filepath.Dir(path))]
	if above == nil || above.mode != shutDir {
		return nil
	}
	return above
}

// shutDirHiding is shutDirAbove for a path that has no rule of its own.
func (l layout) shutDirHiding(path string) *mount {
	if _, hasRule := l.rules[path]; hasRule {
		return nil
	}
	return l.shutDirAbove(path)
}

// addWayTo lets the program start in a directory that is refused to it.
func (l layout) addWayTo(dir string) {
	info, err := os.Lstat(dir)
	if shut := l.shutDirHiding(dir); shut != nil && err == nil {
		shut.makeRoom(dir, info)
	}
}

// addAlias makes it a link in the directory that stands for the refused tree around it.
func (l layout) addAlias(alias Bind) {
	if shut := l.shutDirHiding(alias.To); shut != nil {
		rest, _ := disk.Below(alias.To, shut.at)
		shut.addNode(Node{Path: rest, Mode: fs.ModeSymlink, Data: []byte(alias.From)})
	}
}

// inOrder lists the mounts, outermost first.
func (l layout) inOrder() (mounts []*mount) {
	for _, path := range slices.Sorted(maps.Keys(l.byPath)) {
		each, rebuiltDir := l.byPath[path], l.rebuilt[filepath.Dir(path)]
		// A rebuilt directory lacks what is refused. That is put back only as the way to something in it.
		if rebuiltDir != nil && l.rules.at(path) == refused {
			if len(each.nodes) == 0 {
				continue
			}
			rebuiltDir.nodes = append(rebuiltDir.nodes, Node{Path: filepath.Base(path), Mode: shutDir})
		}
		mounts = append(mounts, each)
	}
	return mounts
}

// makeRoom gives a made-up directory something to mount on at a path below it. A link is copied instead.
func (d *mount) makeRoom(path string, info fs.FileInfo) {
	rest, _ := disk.Below(path, d.at)
	node := Node{Path: rest, Mode: info.Mode() & fs.ModeDir}
	if target, err := os.Readlink(path); err == nil {
		node.Mode, node.Data = fs.ModeSymlink, []byte(target)
	}
	d.addNode(node)
}

// addNode gives a made-up directory a node, and the directories on the way to it.
func (d *mount) addNode(node Node) {
	isThere := slices.ContainsFunc(d.nodes, func(other Node) bool { return other.Path == node.Path })
	if node.Path == "." || isThere {
		return
	}
	d.addNode(Node{Path: filepath.Dir(node.Path), Mode: fs.ModeDir})
	node.Mode |= shutDir.Perm()
	d.nodes = append(d.nodes, node)
}
