// Package overlay is the backend that keeps only what runs wrote. The kernel lays that over
// the real home, with whiteouts and masked copies in between.
package overlay

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/overlayfs"
)

// Backend is the overlay of one layer.
type Backend struct {
	Ledger  *ledger.Ledger
	sighted func() map[string]bool
	opaques map[string]bool // what one scan has learnt
}

// New returns the overlay of a layer.
func New(l *ledger.Ledger) Backend {
	return Backend{l, sync.OnceValue(func() map[string]bool { return notedArrivals(l) }), map[string]bool{".": false}}
}

// MarksDeletions is true: a deletion is a whiteout.
func (Backend) MarksDeletions() bool { return true }

// Inspect tells a whiteout from what a run wrote.
func (Backend) Inspect(_ string, stored fs.FileInfo) scan.Mark {
	if overlayfs.IsWhiteout(stored) {
		return scan.Deletion
	}
	return scan.Written
}

// Vanished lists what an opaque directory hides. One that was deleted and made again is opaque: it hides all that the real one holds, at any depth.
func (o Backend) Vanished(dir string, present []fs.FileInfo) ([]string, error) {
	if !o.Ledger.Records()[dir].Applied && !o.opaque(dir) {
		return nil, nil
	}
	actual, err := o.realEntries(dir)
	return scan.MissingFrom(present, actual), err
}

func (o Backend) opaque(dir string) bool {
	opaque, known := o.opaques[dir]
	if !known {
		opaque = o.opaque(pathtable.Parent(dir)) || overlayfs.IsOpaque(o.Ledger.Path(dir))
		o.opaques[dir] = opaque
	}
	return opaque
}

func (o Backend) realEntries(dir string) ([]string, error) {
	if actual, err := o.Ledger.RealAt(dir); err != nil || !ledger.IsDir(actual) {
		return nil, err
	}
	entries, err := disk.List(o.Ledger.Survey().Real(dir))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}

// PrepareEdits turns opaque directories into whiteouts. Otherwise removing an applied
// file from one would read as its deletion.
func (o Backend) PrepareEdits(found *scan.Result) error {
	var opaque []string
	dirs := slices.Collect(maps.Keys(found.Dirs))
	for _, e := range found.Entries {
		if ledger.IsDir(e.Stored) {
			dirs = append(dirs, e.Rel)
		}
	}
	for _, dir := range dirs {
		if o.Ledger.Records()[dir].Applied || overlayfs.IsOpaque(o.Ledger.Path(dir)) {
			opaque = append(opaque, dir)
		}
	}
	if len(opaque) == 0 {
		return nil
	}
	inLayer := pathtable.SetOf(append(dirs, "."))
	for _, e := range found.Entries {
		if e.Stored == nil && inLayer[pathtable.Parent(e.Rel)] && !disk.Exists(o.Ledger.Path(e.Rel)) {
			if err := o.Ledger.Files().EditAt(e.Rel, overlayfs.MakeWhiteout); err != nil {
				return err
			}
		}
	}
	for _, dir := range opaque {
		if err := o.Ledger.Files().EditIn(dir, func() error { return overlayfs.ClearOpaque(o.Ledger.Path(dir)) }); err != nil {
			return err
		}
		if record := o.Ledger.Records()[dir]; record.Applied {
			record.Applied = false
			o.Ledger.Put(dir, record)
		}
	}
	return nil
}

// MarkDeleted makes a whiteout.
func (o Backend) MarkDeleted(rel string) error { return overlayfs.MakeWhiteout(o.Ledger.Path(rel)) }

// Refresh removes what is no change, so that the home shows through again.
func (o Backend) Refresh(found *scan.Result) error {
	if err := o.PrepareEdits(found); err != nil {
		return err
	}
	// An upper entry with no record is harmless, so these need no list of what is being removed.
	held, waiting := found.Held(), found.Waiting()
	idle := slices.Clone(found.Redundant)
	for dir := range found.Dirs {
		if !held[dir] && dir != ledger.GnuPG {
			idle = append(idle, dir)
		} else if err := o.Ledger.Files().FollowMode(dir); err != nil {
			return err
		}
	}
	if err := o.Ledger.Removal().RemoveAll(idle); err != nil {
		return err
	}
	return o.retake(func(rel string) bool { return waiting[rel] || (held[rel] && found.Dirs[rel]) })
}

// retake records the files that the next mount shows copies of, and forgets the rest of what does not wait.
func (o Backend) retake(keep func(rel string) bool) error {
	taken := map[string]bool{}
	for _, rel := range o.Ledger.Survey().Known {
		_, masked := o.Ledger.Survey().Dotfiles[rel]
		if keep(rel) || (!masked && !o.Ledger.Survey().Of(rel).IsMerged()) {
			continue
		}
		actual, err := os.Lstat(o.Ledger.Survey().Real(rel))
		if err != nil || !ledger.IsFile(actual) {
			continue
		}
		taken[rel] = true
		if o.Ledger.Records()[rel].Describes(actual, masked) {
			continue
		}
		record, _, err := o.Ledger.TakeForRun(rel, actual)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		o.Ledger.Put(rel, record)
	}
	outdated := pathtable.SetOf(o.Ledger.HeldBack().Outdated())
	for rel, record := range o.Ledger.Records() {
		if keep(rel) || taken[rel] {
			continue
		}
		isStillHeld := record.Held && !record.Stale && !outdated[rel] && o.Ledger.Survey().Present(rel)
		if !isStillHeld {
			o.Ledger.Unrecord(rel)
		}
	}
	return nil
}
