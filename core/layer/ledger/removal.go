package ledger

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Removal takes entries out of the layer, in steps that the next command can finish.
type Removal struct{ ledger *Ledger }

// Removal gives that part of the ledger.
func (l *Ledger) Removal() Removal { return Removal{l} }

// Entries lists the entries whose removal has begun.
func (r Removal) Entries() []string { return statefile.Paths(r.ledger.state.Removing) }

// StillDeleted lists the deletions that go on waiting inside those.
func (r Removal) StillDeleted() []string { return statefile.Paths(r.ledger.state.Deleted) }

// KeepDeleted sets them, for the next removal.
func (r Removal) KeepDeleted(rels []string) { r.ledger.state.Deleted = statefile.Names(rels) }

// Begin drops records and lists their entries, since an entry that is gone while its record stays would read as a deletion.
func (r Removal) Begin(rels []string) error {
	for _, rel := range rels {
		r.ledger.Unrecord(rel)
	}
	r.ledger.state.Removing, r.ledger.state.dirty = append(r.ledger.state.Removing, statefile.Names(rels)...), true
	return r.ledger.Save()
}

// RemoveAll removes entries, the deepest first. A directory stays for as long as something in it does.
func (r Removal) RemoveAll(rels []string) error {
	ours := map[string]bool{".": true}
	owned := slices.DeleteFunc(slices.Clone(rels), func(rel string) bool { return !r.ledger.Files().ownsDir(pathtable.Parent(rel), ours) })
	slices.Sort(owned)
	for _, rel := range slices.Backward(disk.UnlinkMost(r.ledger.Space.Home(), owned)) {
		if err := r.removeEntry(rel); err != nil {
			return err
		}
	}
	return nil
}

// End notes that the listed entries are gone.
func (r Removal) End() error {
	if err := disk.SyncFileSystem(r.ledger.Space.Root); err != nil {
		return err
	}
	r.ledger.state.Removing, r.ledger.state.Deleted, r.ledger.state.dirty = nil, nil, true
	return r.ledger.Save()
}

func (r Removal) removeEntry(rel string) error {
	err := r.ledger.Files().EditAt(rel, os.Remove)
	switch {
	case errors.Is(err, syscall.ENOTEMPTY), errors.Is(err, syscall.EEXIST):
		return r.ledger.Files().FollowMode(rel)
	case disk.Missing(err):
		return nil
	}
	return err
}
