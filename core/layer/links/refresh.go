package links

import (
	"maps"
	"slices"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// Refresh replaces the entries that are out of date, and makes those that are missing.
func (b Backend) Refresh(found *scan.Result) error {
	waiting, held := found.Waiting(), found.Held()
	wanted, err := b.plan(held)
	if err != nil {
		return err
	}
	stale := pathtable.SetOf(found.Redundant)
	want := make(map[string]piece, len(wanted))
	for _, p := range wanted {
		want[p.rel] = p
	}
	for rel, record := range b.Ledger.Records() {
		if p, ok := want[rel]; !waiting[rel] && !logsWaitingDatabase(rel, waiting) && (!ok || !b.current(p, record)) {
			stale[rel] = true
		}
	}
	for dir := range found.Dirs {
		if p, ok := want[dir]; ok && p.as == asDir {
			delete(stale, dir)
			if err := b.Ledger.Files().FollowMode(dir); err != nil {
				return err
			}
		} else if !held[dir] && dir != ledger.GnuPG {
			stale[dir] = true
		}
	}
	// A directory that holds something cannot make way.
	wanted = slices.DeleteFunc(wanted, func(p piece) bool { return (held[p.rel] && p.as != asDir) || logsWaitingDatabase(p.rel, waiting) })
	missing := b.missing(wanted, found, stale)
	if len(stale)+len(missing) == 0 {
		return nil
	}
	for _, p := range missing {
		stale[p.rel] = true
	}
	if err := b.Ledger.Removal().Begin(slices.Collect(maps.Keys(stale))); err != nil {
		return err
	}
	if err := b.Ledger.Removal().RemoveAll(b.Ledger.Removal().Entries()); err != nil {
		return err
	}
	if err := b.buildAll(missing); err != nil {
		return err
	}
	return b.Ledger.Removal().End()
}

// current reports whether what was placed is still what would be placed now.
func (b Backend) current(p piece, record ledger.Record) bool {
	_, masked := b.Ledger.Survey().Dotfiles[p.rel]
	switch p.as {
	case asDir:
		return record.Mode.IsDir() && !record.Pointer
	case asPointer:
		return record.Pointer && !record.Stale && record.Mode == p.actual.Mode() && (p.actual.IsDir() || record.Real == disk.StampOf(p.actual))
	}
	return record.Describes(p.actual, masked) && record.Placed != disk.Stamp{} && b.aimedWell(p.rel)
}

// missing picks the pieces that have to be made: those whose path will be free, in a directory that will be there.
func (b Backend) missing(wanted []piece, found *scan.Result, stale map[string]bool) []piece {
	occupied, dirs, remade := pathtable.SetOf(found.Private), map[string]bool{".": true}, map[string]bool{}
	for _, e := range found.Entries {
		occupied[e.Rel], dirs[e.Rel] = true, ledger.IsDir(e.Stored) && ledger.IsDir(e.Real)
	}
	for dir := range found.Dirs {
		occupied[dir], dirs[dir] = true, !stale[dir]
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(p piece) bool {
		dir := pathtable.Parent(p.rel)
		_, recorded := b.Ledger.Records()[p.rel]
		inUse := occupied[p.rel] || (recorded && !remade[dir])
		if !dirs[dir] || (inUse && !stale[p.rel]) {
			return true
		}
		dirs[p.rel], remade[p.rel] = p.as == asDir, true
		return false
	})
}
