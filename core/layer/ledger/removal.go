package ledger

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Removing lists the entries whose removal has begun.
func (l *Ledger) Removing() []string { return statefile.Paths(l.state.Removing) }

// StillDeleted lists the deletions that go on waiting inside those.
func (l *Ledger) StillDeleted() []string { return statefile.Paths(l.state.Deleted) }

// KeepDeleted sets them, for the next removal.
func (l *Ledger) KeepDeleted(rels []string) { l.state.Deleted = statefile.Names(rels) }

// BeginRemoval drops records and lists their entries, since an entry that is gone while its record stays would read as a deletion.
func (l *Ledger) BeginRemoval(rels []string) error {
	for _, rel := range rels {
		l.Unrecord(rel)
	}
	l.state.Removing, l.state.dirty = append(l.state.Removing, statefile.Names(rels)...), true
	return l.Save()
}

// RemoveAll removes entries, the deepest first. A directory stays for as long as something in it does.
func (l *Ledger) RemoveAll(rels []string) error {
	ours := map[string]bool{".": true}
	owned := slices.DeleteFunc(slices.Clone(rels), func(rel string) bool { return !l.ownsDir(pathtable.Parent(rel), ours) })
	slices.Sort(owned)
	for _, rel := range slices.Backward(disk.UnlinkMost(l.Space.Home(), owned)) {
		if err := l.removeEntry(rel); err != nil {
			return err
		}
	}
	return nil
}

// EndRemoval notes that the listed entries are gone.
func (l *Ledger) EndRemoval() error {
	if err := disk.SyncFileSystem(l.Space.Root); err != nil {
		return err
	}
	l.state.Removing, l.state.Deleted, l.state.dirty = nil, nil, true
	return l.Save()
}

// ownsDir reports whether a path is a directory of the layer, with no link on the way that might lead to the real home.
func (l *Ledger) ownsDir(rel string, known map[string]bool) bool {
	owns, ok := known[rel]
	if !ok {
		if owns = l.ownsDir(pathtable.Parent(rel), known); owns {
			info, _ := os.Lstat(l.Path(rel))
			owns = IsDir(info)
		}
		known[rel] = owns
	}
	return owns
}

func (l *Ledger) removeEntry(rel string) error {
	err := l.EditAt(rel, os.Remove)
	switch {
	case errors.Is(err, syscall.ENOTEMPTY), errors.Is(err, syscall.EEXIST):
		return l.FollowMode(rel)
	case disk.Missing(err):
		return nil
	}
	return err
}

// FollowMode gives a directory that stays in the layer the mode of the real one.
func (l *Ledger) FollowMode(rel string) error {
	actual, err := l.RealAt(rel)
	if err != nil || !IsDir(actual) || l.home.Of(rel).Has(assets.Hidden) {
		return err
	}
	current := RecordOf(actual)
	if current.Rel = statefile.Name(rel); l.state.records[rel] == current {
		return nil
	}
	if err := os.Chmod(l.Path(rel), Permissions(actual.Mode())); err != nil {
		return err
	}
	l.Put(rel, current)
	return nil
}
