package checkpoint

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Context is what the checkpoints of one space are made and read with.
type Context struct {
	Space space.Space
	Host  hostenv.Host
	Home  *inventory.Survey
}

// Traits are those of a real path, and of the name that the user knows it by.
func (x Context) Traits(path string) assets.Trait {
	if x.Space.Fork {
		path = string(statefile.Name(path).Moved(x.Space.Copy(), string(x.Space.Project))) // all else in the store is hidden
	}
	rel := x.Home.Relative(path)
	return x.Home.Of(rel) | x.Home.Of(x.Home.Name(rel))
}

func (x Context) runsCode(path string) bool { return x.Traits(path).Has(assets.AgentCode) }

// look is one tree as it is now.
type look struct {
	Context
	tree.Listing
	root      Root
	skip      []string
	unreached []statefile.Name
	codeOnly  bool
	keep      map[string]bool
	replaced  pool.Differences // by a restore, and so kept too
	// part, if not nil, has the tops of all that is looked at, and towardsPart the directories above those.
	part, towardsPart map[string]bool

	dir     disk.Dir
	opened  bool
	taken   time.Time
	mu      sync.Mutex
	gitDirs []string
	spared  map[string]bool // what would have been left out, but for keep
}

func (x Context) newLook(c *Checkpoint, root Root, keep []statefile.Name) *look {
	l := &look{Context: x, root: root, skip: c.Skip, unreached: c.Unreached, keep: pathtable.SetOf(statefile.Paths(keep))}
	l.codeOnly = c.Off || l.skips(".")
	return l
}

func (l *look) limitTo(part []statefile.Name) {
	if part == nil {
		return
	}
	l.part, l.towardsPart = pathtable.SetOf(statefile.Paths(part)), map[string]bool{}
	for top := range l.part {
		pathtable.AddParents(l.towardsPart, top)
	}
}

func (l *look) close() {
	if l.opened {
		l.dir.Close()
	}
	l.opened = false
}

// scan lists the tree. One that has gone is empty.
func (l *look) scan(ctx context.Context) (err error) {
	l.close()
	l.taken, l.gitDirs, l.spared, l.Listing = time.Now(), nil, map[string]bool{}, tree.Listing{}
	if resolved, err := disk.Resolve(string(l.root.Path)); err == nil && resolved != string(l.root.Path) {
		return fault.New(fault.Conflict, "%s now leads through a link", l.root.Path).WithHint("move that link away first")
	}
	if l.dir, err = disk.OpenDir(string(l.root.Path)); disk.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	l.opened = true
	l.Listing, err = tree.ScanPruning(ctx, l.dir, l.sieve, l.prune)
	slices.Sort(l.gitDirs)
	return err
}

// rescan takes those paths in after all.
func (l *look) rescan(ctx context.Context, keep []string) error {
	if len(keep) == 0 {
		return nil
	}
	maps.Copy(l.keep, pathtable.SetOf(keep))
	return l.scan(ctx)
}

// print sums up all that tells one state of the tree from another. A directory's entries speak for its times.
func (l *look) print() pool.Digest {
	hash, data := sha256.New(), make([]byte, 0, 8<<10)
	for _, e := range l.Entries {
		data = binary.LittleEndian.AppendUint32(append(append(data, e.Path...), 0), uint32(e.Mode))
		if !e.Is(disk.Directory) {
			if !disk.AtRest(e.Changed, l.taken) {
				return pool.Digest{}
			}
			for _, field := range [...]int64{int64(e.Inode), e.Size, e.Changed.Sec, e.Changed.Nsec, e.Modified.Nsec} {
				data = binary.LittleEndian.AppendUint64(data, uint64(field))
			}
		}
		if len(data) > cap(data)/2 {
			hash.Write(data)
			data = data[:0]
		}
	}
	hash.Write(fmt.Appendf(data, "%q", l.leftOut()))
	return pool.Digest(hash.Sum(nil))
}

// unchangedSince reports whether the tree is, by its print, as it was saved.
func (l *look) unchangedSince(t Tree) bool { return t.Print != pool.Digest{} && l.print() == t.Print }

// leftOut lists what the look does not hold, as far as that is worth telling.
func (l *look) leftOut() (notes []Note) {
	for _, note := range l.Skipped {
		if reason := reasonOf(note.Reason); reason != notAskedFor {
			notes = append(notes, Note{statefile.Name(note.Path), reason})
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(l.Shut)) {
		notes = append(notes, Note{statefile.Name(dir), unreadable})
	}
	return notes
}
