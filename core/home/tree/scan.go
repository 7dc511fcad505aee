package tree

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"example.com/quarters/core/fault"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Why a scan passes over an entry.
const (
	Special  = "socket, pipe or device"
	Restless = "keeps changing"
	Mounted  = "another file system is mounted there"
)

// Forget is the reason for a sieve or a pruner to give if the scan need not note what it skips.
const Forget = "-"

// A Sieve is asked once for each directory. It returns nil to keep all that is
// directly in it, or a function that gives the reason to skip an entry, if there is one.
type Sieve func(dir string) func(*Entry) string

// Listing is what a scan found.
type Listing struct {
	Entries List
	Skipped []Note
	// Shut holds the directories that could not be read, which are listed as empty.
	Shut map[string]error
}

// Scan lists the tree at root, whose path must hold no links.
func Scan(ctx context.Context, root disk.Dir, sieve Sieve) (Listing, error) {
	return ScanPruning(ctx, root, sieve, func(string, []string) string { return "" })
}

// A Pruner gives the reason to skip a directory below the root, if there is one, from the sorted names in it.
type Pruner func(dir string, names []string) string

// ScanPruning is Scan with a pruner. What goes while it looks is not listed.
func ScanPruning(ctx context.Context, root disk.Dir, sieve Sieve, prune Pruner) (Listing, error) {
	mounts, err := disk.MountsBelow(root.Path("."))
	if err != nil {
		return Listing{}, err
	}
	status, err := root.Stat()
	if err != nil {
		return Listing{}, err
	}
	s := &scanner{root: root, sieve: sieve, prune: prune, mounts: map[string]bool{}, found: Listing{Shut: map[string]error{}}}
	for _, mount := range mounts {
		path, _ := disk.Below(mount, root.Path("."))
		s.mounts[path] = true
	}
	top := &node{Entry: &Entry{Path: ".", Status: status}}
	err = work.Run(ctx, work.DiskWorkers(), func(ctx context.Context, pool work.Pool) error { return s.descend(ctx, pool, top) })
	if err != nil {
		return Listing{}, err
	}
	s.found.Entries = top.flatten(make(List, 0, 1+top.size()))
	SortNotes(s.found.Skipped)
	return s.found, nil
}

type scanner struct {
	root   disk.Dir
	sieve  Sieve
	prune  Pruner
	mounts map[string]bool

	mu    sync.Mutex
	found Listing
}

// node is a directory. Files, of which there are many more, have none.
type node struct {
	*Entry
	children []Entry
	dirs     []node // those of the children
	dropped  bool
}

func (n *node) size() int {
	size := len(n.children)
	for i := range n.dirs {
		size += n.dirs[i].size()
	}
	return size
}

func (n *node) flatten(list List) List {
	if n.dropped {
		return list
	}
	list = append(list, n.Entry)
	for i, dirs := 0, n.dirs; i < len(n.children); i++ {
		if child := &n.children[i]; child.Is(disk.Directory) {
			list, dirs = dirs[0].flatten(list), dirs[1:]
		} else {
			list = append(list, child)
		}
	}
	return list
}

func (s *scanner) descend(ctx context.Context, pool work.Pool, n *node) error {
	err := s.read(ctx, n)
	if errors.Is(err, fs.ErrPermission) {
		s.mu.Lock()
		defer s.mu.Unlock()
		n.children, s.found.Shut[n.Path] = nil, explainRead(s.root.Path(n.Path), err)
		return nil
	}
	for i := range n.children {
		if child := &n.children[i]; child.Is(disk.Directory) {
			n.dirs = append(n.dirs, node{Entry: child})
		}
	}
	for i := 0; err == nil && i < len(n.dirs); i++ {
		dir := &n.dirs[i]
		err = pool.Share(func() error { return s.descend(ctx, pool, dir) })
	}
	return err
}

func (s *scanner) read(ctx context.Context, n *node) error {
	dir, err := s.root.OpenDir(n.Path)
	n.dropped = disk.LeadsNowhere(err) && n.Path != "."
	if n.dropped {
		return nil
	} else if err != nil {
		return err
	}
	defer dir.Close()
	// A link may have taken the place of a directory on the way.
	opened, err := dir.Stat()
	if err != nil {
		return err
	}
	if opened.Inode != n.Inode {
		n.dropped = true
		s.skip(n.Path, Restless)
		return nil
	}
	if n.Attributes, err = dir.Attributes(); err != nil {
		return err
	}
	buf := Borrow()
	names, err := dir.Names(buf[:])
	buf.Return()
	if err != nil && !disk.Missing(err) {
		return err
	}
	slices.Sort(names)
	if reason := s.prune(n.Path, names); reason != "" && n.Path != "." {
		n.dropped = true
		s.skip(n.Path, reason)
		return nil
	}
	skip := s.sieve(n.Path)
	n.children = make([]Entry, 0, len(names))
	for _, name := range names {
		n.children = append(n.children, Entry{Path: Join(n.Path, name)})
		e := &n.children[len(n.children)-1]
		reason, err := s.look(dir, name, e, skip)
		if err != nil && !disk.Missing(err) {
			return err
		}
		if reason != "" {
			s.skip(e.Path, reason)
		}
		if reason != "" || err != nil {
			n.children = n.children[:len(n.children)-1]
		}
	}
	return ctx.Err()
}

func (s *scanner) skip(path, reason string) {
	if reason == Forget {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found.Skipped = append(s.found.Skipped, Note{path, reason})
}

// look fills in an entry, or gives the reason to skip it.
func (s *scanner) look(dir disk.Dir, name string, e *Entry, skip func(*Entry) string) (reason string, err error) {
	if s.mounts[e.Path] {
		return Mounted, nil // even a stat could hang on a dead network mount
	}
	if len(e.Path) > disk.LongestPath {
		return "", fault.New(fault.ResourceLimit, "a path below %.200s is longer than %d bytes", dir.Path("."), disk.LongestPath).
			WithHint("move or delete that directory")
	}
	if e.Status, err = dir.Lstat(name); err != nil {
		return "", err
	}
	switch e.Mode.Type() {
	case disk.Regular, disk.Directory:
	case disk.Symlink:
		e.Target, err = dir.Readlink(name)
	default:
		return Special, nil
	}
	if err != nil || skip == nil {
		return "", err
	}
	return skip(e), nil
}
