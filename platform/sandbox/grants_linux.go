package sandbox

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox/forkexec"
)

// grants is a policy as Landlock has it: rights on whole trees, and no refusals.
type grants struct {
	rights map[string]uint64
	// A rule hangs on an inode, and so holds at every path where that is mounted. These are the
	// rights that what is refused, or above something refused, must not get by a second mount.
	barred   map[inode]uint64
	listings map[string][]fs.DirEntry
	files    map[string]bool // known to be no directories
}

// grants works out the rights, of those that this kernel's Landlock handles.
func (p *Policy) grants(mounts disk.Mounts, handled uint64) grants {
	stdin, stdout, stderr := forkexec.Path(0), forkexec.Path(1), forkexec.Path(2)
	g := grants{
		// So that /dev/stdout works when it is a file.
		rights: map[string]uint64{stdout: fileWriteRights, stderr: fileWriteRights},
		barred: map[inode]uint64{}, listings: map[string][]fs.DirEntry{}, files: map[string]bool{},
	}
	if !disk.IsDir(stdin) {
		g.rights[stdin] = unix.LANDLOCK_ACCESS_FS_READ_FILE
	}
	// A rule on a link would land on its target, and Landlock lets any link be followed.
	readable := slices.DeleteFunc(slices.Concat([]string{"/"}, p.Read, p.Write), isLink)
	unwritable := slices.Concat(slices.DeleteFunc(slices.Clone(p.NoWrite), isLink), p.NoAccess)
	fenced := map[string]uint64{}
	for _, kind := range []struct {
		rights           uint64
		allowed, refused []string
	}{
		{readRights, readable, p.NoAccess},
		{writeRights, slices.Concat([]string{"/"}, p.Write), unwritable},
		{connectRights, readable, slices.Concat(p.NoConnect, p.NoAccess)},
	} {
		if kind.rights&handled == 0 {
			continue
		}
		fence := newFence(kind.refused)
		for _, path := range fence.paths() {
			fenced[path] |= kind.rights
		}
		for _, second := range secondPaths(mounts, kind.refused) {
			fence.add(second.Path)
		}
		for _, root := range kind.allowed {
			g.around(fence, root, kind.rights)
		}
	}
	for path, rights := range fenced {
		g.barred[inodeAt(unix.AT_FDCWD, path)] |= rights
	}
	delete(g.barred, inode{})
	return g
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// fence holds the refused trees, and for each directory above one, the entries that lead there.
type fence struct {
	refused map[string]bool
	leads   map[string][]string
}

func newFence(refused []string) fence {
	f := fence{refused: map[string]bool{}, leads: map[string][]string{}}
	for _, path := range refused {
		f.add(path)
	}
	return f
}

func (f fence) add(path string) {
	f.refused[path] = true
	for ; path != "/" && !slices.Contains(f.leads[filepath.Dir(path)], path); path = filepath.Dir(path) {
		f.leads[filepath.Dir(path)] = append(f.leads[filepath.Dir(path)], path)
	}
}

// paths lists what is refused, and every directory above that.
func (f fence) paths() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(f.refused)), maps.Keys(f.leads))
}

// around grants the largest trees within root that hold nothing refused.
func (g grants) around(f fence, root string, rights uint64) {
	switch {
	case f.refused[root]:
		return
	case f.leads[root] == nil:
		g.rights[root] |= rights
		return
	}
	if g.listings[root] == nil {
		g.listings[root], _ = os.ReadDir(root) // what cannot be listed stays refused
	}
	for _, entry := range g.listings[root] {
		path := filepath.Join(root, entry.Name())
		// A rule on a link would land on its target.
		if entry.Type() == fs.ModeSymlink || slices.Contains(f.leads[root], path) {
			continue
		}
		g.rights[path] |= rights
		if !entry.IsDir() {
			g.files[path] = true
		}
	}
	for _, path := range f.leads[root] {
		g.around(f, path, rights)
	}
}

type inode struct{ device, number uint64 }

// inodeAt is zero for what cannot be seen. It asks no file server, which might never answer.
func inodeAt(dir int, path string) inode {
	var st unix.Statx_t
	if unix.Statx(dir, path, unix.AT_EMPTY_PATH|unix.AT_STATX_DONT_SYNC, unix.STATX_INO, &st) != nil {
		return inode{}
	}
	return inode{unix.Mkdev(st.Dev_major, st.Dev_minor), st.Ino}
}
