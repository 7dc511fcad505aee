package snapshot

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

// Past this many differences, it takes less time and memory to build a new home.
const mostInPlace = 20_000

// inPlace is a restore of a whole home that touches only what differs.
type inPlace struct {
	opened
	differences []pool.Difference
	caches      map[string]bool // directories that no snapshot holds, and that go whole
	sockets     []string
}

// planInPlace reports false unless a transaction would give just what a newly built home has.
func (o opened) planInPlace(now pool.Tree, leftOut []tree.Note) (p inPlace, ok bool) {
	p = inPlace{opened: o, differences: o.tree.CompareSaved(now), caches: map[string]bool{}}
	if relocate.NewMove(o.Origin, o.space).Needed() || len(p.differences) > mostInPlace || !o.tree.Complete() {
		return p, false
	}
	for _, note := range leftOut {
		if !p.addLeftOut(note.Path) {
			return p, false
		}
	}
	p.addParents()
	linked := map[string]bool{}
	for _, e := range slices.Concat(o.tree.Entries, now.Entries) {
		if e.SameAs != "" {
			linked[e.Path], linked[e.SameAs] = true, true
		}
	}
	return p, !slices.ContainsFunc(p.differences, func(d pool.Difference) bool { return linked[d.Path] || !putsBackExactly(d) })
}

func (p *inPlace) addLeftOut(rel string) bool {
	path := p.space.Home() + "/" + rel
	info, err := os.Lstat(path)
	status, _ := disk.WorkingDir().Lstat(path)
	switch {
	case err != nil || p.tree.Find(rel) != nil:
		return false
	case info.Mode().Type() == fs.ModeSocket:
		p.sockets = append(p.sockets, rel)
		return true
	}
	p.caches[rel] = info.IsDir()
	p.differences = append(p.differences, pool.Difference{Path: rel, Now: &tree.Entry{Path: rel, Status: status}})
	return info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink || (info.IsDir() && disk.Writable(path))
}

// addParents adds the directories that are as they were saved, until the restore changes their times.
func (p *inPlace) addParents() {
	parents := map[string]bool{}
	for _, rel := range p.sockets {
		parents[pathtable.Parent(rel)] = true
	}
	for _, d := range p.differences {
		parents[pathtable.Parent(d.Path)] = true
	}
	for _, d := range p.differences {
		delete(parents, d.Path)
	}
	for rel := range parents {
		p.differences = append(p.differences, pool.Difference{Path: rel, Was: p.tree.Find(rel), Now: p.tree.Find(rel)})
	}
	slices.SortFunc(p.differences, func(a, b pool.Difference) int { return tree.Compare(a.Path, b.Path) })
}

// A step sets no owner, takes no attribute off a directory, and cannot keep one from handing on its group or an ACL.
func putsBackExactly(d pool.Difference) bool {
	const year2200 = 7_258_118_400 // later times overflow a step's count of nanoseconds
	for _, e := range []*tree.Entry{d.Was, d.Now} {
		if e == nil {
			continue
		}
		handsOn := e.Mode&disk.SetID != 0 || e.Attributes[disk.DefaultACL] != nil
		hasOddTime := e.Modified.Sec <= 0 || e.Modified.Sec > year2200
		if e.Owner != disk.Caller() || handsOn || hasOddTime {
			return false
		}
	}
	staysDir := d.Was != nil && d.Now != nil && d.Was.Is(disk.Directory) && d.Now.Is(disk.Directory)
	return !staysDir || maps.EqualFunc(d.Was.Attributes, d.Now.Attributes, bytes.Equal)
}

// run adds the steps to a plan, and carries it out.
func (p inPlace) run(ctx context.Context, store space.Store, plan journal.Plan) error {
	rollback.Changes{Root: p.space.Home(), Saved: p.tree}.AddTo(ctx, &plan, p.differences)
	for i, d := range p.differences {
		if step := &plan.Steps[i]; step.To.IsDir() {
			step.To.ModTime = d.Was.Modified.Nanoseconds()
		} else if p.caches[d.Path] {
			step.Whole = &journal.Whole{Outside: statefile.Name(store.Litter(rand.Text()))}
		}
	}
	write := plan.Write
	plan.Write = func(i int, path string) error {
		if err := write(i, path); !errors.Is(err, pool.ErrAltered) {
			return err
		}
		return p.lost([]string{p.differences[i].Path})
	}
	// Nothing listens on them, since the space is idle.
	for _, rel := range p.sockets {
		if err := os.Remove(p.space.Home() + "/" + rel); err != nil {
			return err
		}
	}
	return p.transact(ctx, plan)
}
