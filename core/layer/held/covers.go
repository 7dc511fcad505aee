package held

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
	"example.com/quarters/platform/watch"
)

// Covers are the mounts over real paths that one run has. The kernel takes one away when the host
// replaces the path below it, so each must be watched and mounted again. They can be handed on as JSON.
type Covers struct {
	mu   sync.Mutex
	List []watchedCover
}

type watchedCover struct {
	Kind           sandbox.CoverKind
	At, From, Real statefile.Name
	Seen           identity
	Parent         uint64 // the inode of its directory
	Lost           bool   // the run may have reached the real path

	missing int       // at how many regular looks in a row
	failing time.Time // since when it could not be mounted again
	arrived bool      // the kernel has reported a new entry there
}

// identity tells one file at a path from the next. A file system may give a new one the inode of the last but one.
type identity struct {
	Inode uint64
	CTime int64 // zero for a directory, whose own changes with its entries
}

func identityOf(path statefile.Name) identity {
	info, _ := disk.Lookup(string(path))
	switch {
	case info == nil:
		return identity{}
	case info.IsDir():
		return identity{Inode: disk.StampOf(info).Inode}
	}
	return identity{disk.StampOf(info).Inode, disk.StampOf(info).CTime}
}

func (c watchedCover) parent() uint64 {
	return identityOf(statefile.Name(filepath.Dir(string(c.Real)))).Inode
}

// NewCovers notes what the covers of a plan are about to be mounted on.
func NewCovers(l *layer.Layer, planned []sandbox.Cover) *Covers {
	covers := &Covers{}
	for _, each := range planned {
		c := watchedCover{Kind: each.Kind, At: statefile.Name(each.At), From: statefile.Name(each.From), Real: statefile.Name(each.Real)}
		if each.Kind == sandbox.HidesInView {
			c.Real = statefile.Name(l.Ledger.Path(l.Ledger.Survey().Relative(each.At)))
		}
		c.Seen, c.Parent = identityOf(c.Real), c.parent()
		covers.List = append(covers.List, c)
	}
	return covers
}

// Paths lists what has to be watched.
func (cs *Covers) Paths() (paths []string) {
	for _, c := range cs.List {
		paths = append(paths, string(c.Real))
	}
	return paths
}

// Mend mounts the covers that have gone again, for the process with that id.
// It reports whether the host has changed a file that is held back.
func (cs *Covers) Mend(news watch.News, pid int) (heldChanged bool) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for i := range cs.List {
		if c := &cs.List[i]; c.mend(news, pid) && c.Kind == sandbox.HoldsBack {
			heldChanged = true
		}
	}
	return heldChanged
}

func (c *watchedCover) mend(news watch.News, pid int) (changed bool) {
	c.arrived = c.arrived || slices.Contains(news.Arrived, string(c.Real))
	now := identityOf(c.Real)
	if now.Inode == 0 {
		c.noteMissing(news)
		return false
	}
	if now == c.Seen && !c.arrived {
		return false
	}
	c.missing = 0
	// A file that was written in place has kept its cover.
	inPlace := now.Inode == c.Seen.Inode && !c.arrived
	err := sandbox.Cover{Kind: c.Kind, At: string(c.At), From: string(c.From), Real: string(c.Real)}.Again(pid)
	if err != nil && !inPlace {
		c.noteFailure()
		return false
	}
	// Git goes for its config all the time, so a run's key may have slipped in while the cover was off.
	if c.Kind == sandbox.HoldsBack && !inPlace {
		c.Lost = true
	}
	c.Seen, c.arrived, c.failing = now, false, time.Time{}
	return true
}

// A path that is missing at two regular looks was deleted, and is not just being saved by an editor.
func (c *watchedCover) noteMissing(news watch.News) {
	c.Seen = identity{}
	if news.Regular {
		c.missing++
	}
	c.Lost = c.Lost || c.missing > 1
}

// The first failure may only mean that the program has just ended.
func (c *watchedCover) noteFailure() {
	if c.failing.IsZero() {
		c.failing = time.Now()
	}
	c.Lost = c.Lost || time.Since(c.failing) > watch.Pause/2
}

// Intact lists the real paths that the run has been kept from throughout, as they are now.
func (cs *Covers) Intact() (covered []checkpoint.Covered) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.List {
		now := identityOf(c.Real)
		switch {
		case c.Lost || now.Inode == 0:
		case c.parent() != c.Parent: // a directory that the run moves away takes its covers along
		case c.Kind == sandbox.ShutsInDoor, c.Kind == sandbox.HoldsBack && now.Inode == c.Seen.Inode:
			covered = append(covered, checkpoint.Covered{Path: c.Real, Inode: now.Inode, CTime: now.CTime})
		}
	}
	return covered
}
