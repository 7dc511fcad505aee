package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

// A mount on a refused file goes when the host replaces that file, and nothing can be mounted on one that is not
// there yet. So a read-only directory with such a file is rebuilt: a made-up one shows binds of all its other entries.

// Past this many, binds cost more than Landlock's rules for the same files.
const mostSiblings = 2000

// rebuild plans the directories that those refused paths call for. If it cannot plan them all, it plans none.
func (r rules) rebuild(noAccess []string) (dirs map[string]*mount, complete bool) {
	dirs = map[string]*mount{}
	count := 0
	for dir, leftOut := range r.namesToLeaveOut(noAccess) {
		info, err := os.Lstat(dir)
		if err != nil {
			return nil, false
		}
		entries, err := os.ReadDir(dir)
		count += len(entries)
		if err != nil || count > mostSiblings {
			return nil, false
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
			return slices.Contains(leftOut, entry.Name()) || r.at(dir+"/"+entry.Name()) == refused
		})
		dirs[dir] = rebuiltDir(dir, info.Mode(), entries)
	}
	return dirs, true
}

// namesToLeaveOut gives, for each directory to rebuild, the entries that are refused or that would lead to what is.
func (r rules) namesToLeaveOut(noAccess []string) map[string][]string {
	names := map[string][]string{}
	for _, path := range noAccess {
		// With no rule of its own, it is hidden by something above it.
		if access, hasRule := r[path]; !hasRule || access != refused {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			continue // a mount on a directory outlasts changes inside it
		}
		for !disk.IsDir(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		if dir := filepath.Dir(path); dir != "/" && dir != "/dev" && r.at(dir) == readOnly {
			names[dir] = append(names[dir], filepath.Base(path))
		}
	}
	return names
}

// rebuiltDir binds the entries, but for links, which it copies.
func rebuiltDir(dir string, mode fs.FileMode, entries []fs.DirEntry) *mount {
	rebuilt := &mount{at: dir, readOnly: true, mode: mode | 0o500, siblings: []fs.DirEntry{}}
	for _, entry := range entries {
		if entry.Type() != fs.ModeSymlink {
			rebuilt.siblings = append(rebuilt.siblings, entry)
		} else if target, err := os.Readlink(dir + "/" + entry.Name()); err == nil {
			rebuilt.nodes = append(rebuilt.nodes, Node{Path: entry.Name(), Mode: fs.ModeSymlink, Data: []byte(target)})
		}
	}
	return rebuilt
}

// bindSiblings fills a rebuilt directory with the real one's entries. One that has just gone stays empty.
func (m *mounter) bindSiblings(each *mount) {
	for _, entry := range each.siblings {
		step, path := "bind "+each.at+"/"+entry.Name(), m.Text(each.madeUp+"/"+entry.Name())
		if entry.IsDir() {
			m.Add(step, unix.SYS_MKDIRAT, here, path, 0o700)
		} else {
			m.Add(step, unix.SYS_MKNODAT, here, path, unix.S_IFREG)
		}
		m.Add(step, unix.SYS_MOUNT, m.Text(each.at+"/"+entry.Name()), path, 0, unix.MS_BIND|unix.MS_REC, 0).Optional = true
	}
}
