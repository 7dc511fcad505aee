package review

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sort"
	"sync"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// A new tree is moved home, if that gives just what copying each entry would. A smaller one is copied as quickly.
const fewestMoved = 64

// mover finds those trees among the items of an apply.
type mover struct {
	applier
	chosen    []*item
	inspected []inspection // for each of those
	links     *sync.Map    // by item, the target of each link that was inspected
}

// moveOrCopy brings items home, with as few copies as it can.
func (a applier) moveOrCopy(ctx context.Context, chosen []*item, changes []change.Row, report work.Progress) error {
	writes, err := a.withMoves(ctx, chosen, report)
	if err == nil {
		err = a.carryOut(ctx, writes, changes, report)
	}
	if errors.Is(err, journal.ErrCannotMove) {
		return a.carryOut(ctx, writesOf(chosen), changes, report)
	}
	return err
}

// withMoves returns a write for each item, but only one for each tree that can be moved.
func (a applier) withMoves(ctx context.Context, chosen []*item, report work.Progress) (writes []*write, err error) {
	// Only with a mount is it certain that no program is left with a file of the tree open.
	if !a.CoversHome() || a.layer.Ledger.Views().Any() || a.live || len(chosen) < fewestMoved {
		return writesOf(chosen), nil
	}
	m := mover{a, chosen, make([]inspection, len(chosen)), &sync.Map{}}
	if err := m.inspectAll(ctx, report); err != nil {
		return nil, err
	}
	for i := 0; i < len(chosen); i++ {
		w, end := &write{item: chosen[i]}, m.endOf(i)
		if end-i >= fewestMoved && m.canMove(i, end) {
			if fingerprint, err := journal.Fingerprint(m.layer.Ledger.Path(w.Rel)); err == nil {
				w.inside, w.fingerprint, i = m.entriesInside(i, end), fingerprint, end-1
			}
		}
		writes = append(writes, w)
	}
	return writes, nil
}

// endOf returns the first item after a new directory that is not inside it.
func (m mover) endOf(top int) int {
	if !m.chosen[top].StoredDir() || m.chosen[top].Real != nil {
		return top + 1
	}
	return top + sort.Search(len(m.chosen)-top, func(i int) bool { return !disk.Within(m.chosen[top+i].Rel, m.chosen[top].Rel) })
}

// inspectAll reads the new trees that are large enough, and on the home's file system.
func (m mover) inspectAll(ctx context.Context, report work.Progress) error {
	inTrees, names := make([]int, 0, len(m.chosen)), map[string]int{}
	for top := 0; top < len(m.chosen); top = m.endOf(top) {
		if end := m.endOf(top); end-top >= fewestMoved && passesNothingOn(pathtable.Parent(m.chosen[top].Target()), m.chosen[top].Stored) {
			for i := top; i < end; i++ {
				inTrees = append(inTrees, i)
				names[pathtable.Parent(m.chosen[i].Rel)]++
			}
		}
	}
	return m.inspectEach(ctx, inTrees, names, report)
}

// passesNothingOn reports whether a real directory gives new entries no group and no ACL, and is on the same device as one.
func passesNothingOn(dir string, stored fs.FileInfo) bool {
	info, err := os.Lstat(dir)
	attributes, unread := disk.ReadAttributes(dir)
	if err != nil || unread != nil {
		return false
	}
	handsOn := info.Mode()&fs.ModeSetgid != 0 || attributes[disk.DefaultACL] != nil
	return !handsOn && disk.Device(info) == disk.Device(stored)
}

// canMove reports whether all of a tree can, with no file that has a name outside it.
func (m mover) canMove(top, end int) bool {
	if slices.ContainsFunc(m.inspected[top:end], func(found inspection) bool { return !found.movable }) {
		return false
	}
	names, all := map[uint64]uint32{}, map[uint64]uint32{}
	for _, it := range m.chosen[top:end] {
		if file := disk.BriefOf(it.Stored); !it.StoredDir() && file.Links > 1 {
			names[file.Stamp.Inode]++
			all[file.Stamp.Inode] = file.Links
		}
	}
	rel := m.chosen[top].Rel
	return maps.Equal(names, all) && disk.Writable(m.layer.Ledger.Path(rel)) && disk.Writable(m.layer.Ledger.Path(pathtable.Parent(rel)))
}
