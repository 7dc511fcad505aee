package ledger

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/platform/disk"
)

// Rehome follows the home that the layer shows to a new path, as when its clean space is renamed.
// Nothing may run in the layer. A repeat after a crash does the rest.
func (l *Ledger) Rehome(from, to string) error {
	s := &l.state
	if !l.Used() || string(s.Home) != from {
		return nil
	}
	if err := l.moveEntry(inventory.HeldPlace(from), inventory.HeldPlace(to)); err != nil {
		return err
	}
	for i, place := range s.GitDirs {
		s.GitDirs[i] = place.Moved(inventory.HeldPlace(from), inventory.HeldPlace(to))
	}
	for name, value := range s.Moves {
		s.Moves[name] = string(statefile.Name(value).Moved(from, to))
	}
	for rel, record := range s.records {
		if record.Pointer {
			record.Stale = true // it leads to the old path
			l.Put(rel, record)
		}
	}
	// What waits may name the old path, which an apply must rewrite.
	s.Views = append(slices.DeleteFunc(s.Views, func(view statefile.Name) bool { return string(view) == to }), s.Home)
	s.Home, s.ShownGitDirs, s.dirty, l.home = statefile.Name(to), nil, true, nil
	return l.Save()
}

// moveEntry gives an entry of the layer another path, with all below it, unless that path is taken.
func (l *Ledger) moveEntry(from, to string) error {
	if !disk.Exists(l.Path(from)) || disk.Exists(l.Path(to)) {
		return nil
	}
	// The records go first, or a kill would leave changes with no base.
	for rel, record := range maps.Clone(l.state.records) {
		l.Put(string(statefile.Name(rel).Moved(from, to)), record)
	}
	for rel := range maps.Clone(l.state.unseen) {
		l.state.unseen[string(statefile.Name(rel).Moved(from, to))] = true
	}
	l.state.dirty = true
	if err := cmp.Or(l.Save(), os.MkdirAll(filepath.Dir(l.Path(to)), 0o700)); err != nil {
		return err
	}
	return os.Rename(l.Path(from), l.Path(to))
}
