package ledger

import (
	"io/fs"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/platform/disk"
)

// Migrate brings the hooks and config that an earlier release held back at their own paths into the
// directory for what is held. Nothing may run in the layer. A repeat after a crash does the rest.
func (h HeldBack) Migrate() error {
	for _, gitDir := range statefile.Paths(h.ledger.state.GitDirs) {
		if inventory.IsHeld(gitDir) {
			continue
		}
		for _, rel := range h.heldIn(gitDir) {
			if err := h.move(gitDir, rel); err != nil {
				return err
			}
		}
	}
	return nil
}

// heldIn lists the outermost entries that the layer has for hooks and config in a git directory.
func (h HeldBack) heldIn(gitDir string) (rels []string) {
	_ = disk.Walk(h.ledger.Path(gitDir), disk.Unbounded, func(inner string, entry fs.DirEntry, err error) error {
		if err != nil || !slices.Contains(gitdir.Covered, entry.Name()) || !gitdir.RunsCode(inner) {
			return nil // what cannot be read waits on where it is
		}
		rels = append(rels, gitDir+"/"+inner)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return rels
}

func (h HeldBack) move(gitDir, rel string) error {
	placeOf := func(rel string) string { return inventory.HeldPlace(h.ledger.home.Real(rel)) }
	if place := statefile.Name(placeOf(gitDir)); !slices.Contains(h.ledger.state.GitDirs, place) {
		h.ledger.state.GitDirs = append(h.ledger.state.GitDirs, place)
	}
	return h.ledger.moveEntry(rel, placeOf(rel))
}
