package ledger

import (
	"bytes"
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

// GitDirs holds the places of the git directories whose hooks and config have been held back.
func (l *Ledger) GitDirs() map[string]bool { return pathtable.SetOf(statefile.Paths(l.state.GitDirs)) }

// ShowGitDirs notes which real git directories runs see the layer's hooks and config of. It forgets those that have gone.
func (l *Ledger) ShowGitDirs(dirs []string) {
	var places []statefile.Name
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		places = append(places, statefile.Name(inventory.HeldPlace(dir)))
	}
	if slices.Equal(places, l.state.ShownGitDirs) {
		return
	}
	isGone := func(place statefile.Name) bool {
		return !disk.Exists(l.home.Real(string(place))) && !disk.Exists(l.Path(string(place)))
	}
	all := append(slices.DeleteFunc(l.state.GitDirs, isGone), places...)
	slices.Sort(all)
	l.state.GitDirs, l.state.ShownGitDirs, l.state.dirty = slices.Compact(all), places, true
}

// Holdable lists the places of a git directory's hooks and config that the layer can show a copy of.
func (l *Ledger) Holdable(gitDir statefile.Name) (rels []string) {
	for _, name := range gitdir.Covered {
		rel := string(gitDir) + "/" + name
		path := l.home.Real(rel)
		actual, _ := disk.Lookup(path)
		if (IsFile(actual) || IsDir(actual)) && l.home.Small(path) && len(l.home.UnwantedIn(path)) == 0 {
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

// HeldEntries lists all that the layer shows for some git directories, parents first. What has just gone is left out.
func (l *Ledger) HeldEntries(gitDirs []statefile.Name) (entries []HeldEntry) {
	ways := map[string]bool{}
	for _, gitDir := range gitDirs {
		for _, top := range l.Holdable(gitDir) {
			pathtable.AddParents(ways, top)
			_ = disk.Walk(l.home.Real(top), disk.Unbounded, func(below string, _ fs.DirEntry, _ error) error {
				rel := filepath.Join(top, below)
				if actual, _ := disk.Lookup(l.home.Real(rel)); actual != nil && Ordinary(actual) {
					entries = append(entries, HeldEntry{Rel: rel, Actual: actual})
				}
				return nil
			})
		}
	}
	for rel := range ways {
		if actual, _ := disk.Lookup(l.home.Real(rel)); rel != "." && IsDir(actual) {
			entries = append(entries, HeldEntry{Rel: rel, Actual: actual, OnTheWay: true})
		}
	}
	slices.SortFunc(entries, func(a, b HeldEntry) int { return strings.Compare(a.Rel, b.Rel) })
	return entries
}

// MarkHeld marks the record of a file as that of one that is held back.
func (l *Ledger) MarkHeld(rel string) {
	if record, ok := l.state.records[rel]; ok {
		record.Held = true
		l.Put(rel, record)
	}
}

// Outdated lists the files that are held back, and that the user has changed since.
func (l *Ledger) Outdated() (rels []string) {
	for rel, record := range l.state.records {
		if !record.Held {
			continue
		}
		// Not by a survey, which a command would otherwise need only for this.
		path := filepath.Join(string(l.state.Home), rel)
		if inventory.IsHeld(rel) {
			path = inventory.HeldPath(rel)
		}
		if actual, err := os.Stat(path); err == nil && IsFile(actual) && disk.StampOf(actual) != record.Real {
			rels = append(rels, rel)
		}
	}
	return rels
}

// RebaseOn makes a text that has just been written to a real file the base of what waits at a path.
// If the user has changed the file again already, there is a conflict, which a merge can settle.
func (l *Ledger) RebaseOn(rel, path string, text []byte) (err error) {
	if err := l.Rebase(rel, path); err != nil {
		return err
	}
	if record, ok := l.state.records[rel]; ok {
		shown, _ := disk.Read(path, MaxAgentBytes)
		if record.MaskedAs != "" {
			shown, _ = l.masker.Mask(string(record.MaskedAs), shown)
		}
		if !bytes.Equal(shown, text) {
			record.Real, record.Stale = disk.Stamp{}, true
		}
		record.Sum, err = l.KeepOriginal(text)
		l.Put(rel, record)
	}
	return err
}
