package checkpoint

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// doubt notes, of each change that may be someone else's, why.
func (t tracing) doubt(ctx context.Context, l *comparing, found *Comparison) error {
	if err := t.doubtLateChanges(ctx, l, *found); err != nil {
		return err
	}
	t.doubtReplacedCovers(*found)
	if found.Role != Agent {
		t.doubtBesideOtherSpaces(*found)
		doubtInOtherWorkTrees(*found)
	}
	found.Changes.SpreadDoubts()
	return ctx.Err()
}

// doubtAll gives a reason to the items at and below a path that pass a test, and have none yet.
func doubtAll(c *threeway.Changes, at, why string, test func(pool.Difference) bool) {
	for _, d := range c.Items.At(at) {
		if c.About(d.Path).Doubt == "" && (test == nil || test(d)) {
			c.Amend(d.Path).Doubt = why
		}
	}
}

// doubtLateChanges doubts what changed while the user was back at work.
func (t tracing) doubtLateChanges(ctx context.Context, l *comparing, found Comparison) error {
	c, why := found.Changes, "changed after the launch had returned"
	if t.unseen {
		why = "may have changed after the run, whose end was not seen"
	}
	if t.Start.ReturnNumber == 0 && !t.unseen {
		return nil
	}
	early := c.Tree
	returned, known := l.other(ctx, t.Start.ReturnNumber)
	if !known {
		doubtAll(c, ".", why, nil)
		return nil
	}
	// The same question, asked as if the run had ended when the launch returned, finds what is surely its own.
	early.Base, t.NameCommits = returned, false
	sure, _, err := t.changes(ctx, found, early)
	if err != nil {
		return err
	}
	doubtAll(c, ".", why, func(d pool.Difference) bool {
		then, atEnd := sure.About(d.Path), c.About(d.Path)
		switch {
		case !sure.Items.Has(d.Path) || !bytes.Equal(then.Text, atEnd.Text):
			return true
		case atEnd.Conflict && !atEnd.Virtual && !atEnd.Opaque:
			return !threeway.Agree(returned, c.Base, d.Path)
		}
		return then.Conflict && !atEnd.Conflict
	})
	return nil
}

// doubtMovedUnsaved doubts what may be the new name of a file that the checkpoint left out, and so its only copy.
func (t tracing) doubtMovedUnsaved(found Comparison) {
	gone := slices.IndexFunc(found.LeftOut, func(note Note) bool {
		mayBeLost := note.Reason != cache && note.Reason != installed && note.Reason != special
		return mayBeLost && !disk.Exists(found.Abs(string(note.Path)))
	})
	if gone < 0 {
		return
	}
	savedInodes := map[uint64]bool{}
	for _, d := range found.Changes.Items {
		if d.Was != nil {
			savedInodes[d.Was.Inode] = true
		}
	}
	why := "may be " + string(found.LeftOut[gone].Path) + ", which is gone and not in the checkpoint"
	doubtAll(found.Changes, ".", why, func(d pool.Difference) bool {
		if !d.Now.Is(disk.Regular) {
			return false
		}
		// A move keeps a file's time and its inode.
		wasMoved := d.Was == nil && !d.Now.Modified.NotBefore(t.Start.BegunFileNS)
		return d.Now.Size > LargestIgnored || (wasMoved && !savedInodes[d.Now.Inode])
	})
}

// doubtReplacedCovers doubts what is there now at a path that was covered at first. It takes the host to replace one,
// but a run can put another directory in the place of the one that held it.
func (t tracing) doubtReplacedCovers(found Comparison) {
	for _, held := range t.Start.Held {
		rel, inside := disk.Below(string(held.Path), string(found.Path))
		if inside && rel != "" && inodeAbove(held.Path) == held.DirInode {
			doubtAll(found.Changes, rel, "was replaced on the host during the run, so it may be yours", func(d pool.Difference) bool {
				return d.Now.IsLeaf()
			})
		}
	}
}

func inodeAbove(file statefile.Name) uint64 {
	dir, _ := disk.Lookup(path.Dir(string(file)))
	if dir == nil {
		return 0
	}
	return disk.StampOf(dir).Inode
}

func (t tracing) doubtBesideOtherSpaces(found Comparison) {
	c := found.Changes
	for _, other := range t.Start.Neighbours(t.Space) {
		why := fmt.Sprintf("may be the work of %q, which ran there at the same time", other.Space)
		shared := string(other.Path)
		rel, inside := disk.Below(shared, c.Root)
		if !inside {
			continue
		}
		if rel == "" {
			rel = "."
		}
		// Runs in two work trees share the repository, but each has its own HEAD, index and branch.
		onlyRepository := slices.Contains(found.GitDirs, statefile.Name(rel)) && !t.sharesProjectWith(other)
		doubtAll(c, rel, why, func(d pool.Difference) bool {
			about := c.About(d.Path)
			return !onlyRepository || (about.Group == "" && !about.Loss)
		})
	}
}

func (t tracing) sharesProjectWith(other Neighbour) bool {
	return slices.ContainsFunc(t.Start.Neighbours(t.Space), func(n Neighbour) bool {
		return n.Space == other.Space && string(n.Path) == t.Start.Project()
	})
}

// doubtInOtherWorkTrees doubts what has changed in the linked work trees that lie inside this one, and are still there.
func doubtInOtherWorkTrees(found Comparison) {
	for _, e := range found.Now {
		if !e.Is(disk.Regular) || path.Base(e.Path) != ".git" || e.Path == ".git" {
			continue
		}
		top := pathtable.Parent(e.Path)
		if link, linked := gitdir.Follow(found.Abs(top)); linked && link.PointsBack && link.Dir != link.Common {
			doubtAll(found.Changes, top, "is in another work tree", nil)
		}
	}
}
