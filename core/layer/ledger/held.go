package ledger

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// HeldBack is the layer's account of the hooks and config of git directories, which runs have their own versions of.
type HeldBack struct{ ledger *Ledger }

// HeldBack gives that part of the ledger.
func (l *Ledger) HeldBack() HeldBack { return HeldBack{l} }

// GitDirs holds the places of the git directories whose hooks and config have been held back.
func (h HeldBack) GitDirs() map[string]bool {
	return pathtable.SetOf(statefile.Paths(h.ledger.state.GitDirs))
}

// Show notes which real git directories runs see the layer's hooks and config of. It forgets those that have gone.
func (h HeldBack) Show(dirs []string) {
	var places []statefile.Name
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		places = append(places, statefile.Name(inventory.HeldPlace(dir)))
	}
	if slices.Equal(places, h.ledger.state.ShownGitDirs) {
		return
	}
	isGone := func(place statefile.Name) bool {
		return !disk.Exists(h.ledger.home.Real(string(place))) && !disk.Exists(h.ledger.Path(string(place)))
	}
	all := append(slices.DeleteFunc(h.ledger.state.GitDirs, isGone), places...)
	slices.Sort(all)
	h.ledger.state.GitDirs, h.ledger.state.ShownGitDirs, h.ledger.state.dirty = slices.Compact(all), places, true
}

// Places lists the places of a git directory's hooks and config that the layer can show a copy of.
func (h HeldBack) Places(gitDir statefile.Name) (rels []string) {
	for _, name := range gitdir.Covered {
		rel := string(gitDir) + "/" + name
		path := h.ledger.home.Real(rel)
		actual, _ := disk.Lookup(path)
		if (IsFile(actual) || IsDir(actual)) && h.ledger.home.Small(path) && len(h.ledger.home.UnwantedIn(path)) == 0 {
			rels = append(rels, rel)
		}
	}
	return rels
}

// HeldEntry is the user's version of one path in the directory for what is held back.
type HeldEntry struct {
	Rel    string
	Actual fs.FileInfo
	// OnTheWay says that it is a directory of which the layer shows only what leads to hooks and config.
	OnTheWay bool
}

// Entries lists all that the layer shows for some git directories, parents first. What has just gone is left out.
func (h HeldBack) Entries(gitDirs []statefile.Name) (entries []HeldEntry) {
	ways := map[string]bool{}
	for _, gitDir := range gitDirs {
		for _, top := range h.Places(gitDir) {
			pathtable.AddParents(ways, top)
			_ = disk.Walk(h.ledger.home.Real(top), disk.Unbounded, func(below string, _ fs.DirEntry, _ error) error {
				rel := filepath.Join(top, below)
				if actual, _ := disk.Lookup(h.ledger.home.Real(rel)); actual != nil && Ordinary(actual) {
					entries = append(entries, HeldEntry{Rel: rel, Actual: actual})
				}
				return nil
			})
		}
	}
	for rel := range ways {
		if actual, _ := disk.Lookup(h.ledger.home.Real(rel)); rel != "." && IsDir(actual) {
			entries = append(entries, HeldEntry{Rel: rel, Actual: actual, OnTheWay: true})
		}
	}
	slices.SortFunc(entries, func(a, b HeldEntry) int { return strings.Compare(a.Rel, b.Rel) })
	return entries
}

// Mark marks the record of a file as that of one that is held back.
func (h HeldBack) Mark(rel string) {
	if record, ok := h.ledger.state.records[rel]; ok {
		record.Held = true
		h.ledger.Put(rel, record)
	}
}

// Outdated lists the files that are held back, and that the user has changed since.
func (h HeldBack) Outdated() (rels []string) {
	for rel, record := range h.ledger.state.records {
		if !record.Held {
			continue
		}
		// Not by a survey, which a command would otherwise need only for this.
		path := filepath.Join(string(h.ledger.state.Home), rel)
		if inventory.IsHeld(rel) {
			path = inventory.HeldPath(rel)
		}
		if actual, err := os.Stat(path); err == nil && IsFile(actual) && disk.StampOf(actual) != record.Real {
			rels = append(rels, rel)
		}
	}
	return rels
}
