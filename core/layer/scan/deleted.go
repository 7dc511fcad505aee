package scan

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/layer/ledger"
)

// deleted takes in a deletion, and reports whether applying it would leave nothing at the path.
func (s *scanner) deleted(at position) (gone bool, err error) {
	if at.onWayToHeld() {
		s.Redundant = append(s.Redundant, at.rel)
		return false, nil
	}
	entry, err := s.entry(at, nil)
	if err != nil {
		return false, err
	}
	switch {
	case entry.Base != nil && entry.Base.Pointer && !at.traits.IsUncaught():
		s.Unlinked = append(s.Unlinked, at.rel)
	case entry.Real == nil && at.unseen && s.ledger.Unsettled():
		s.concealed = append(s.concealed, at.rel) // it was applied, and its mark stays for as long as programs run
	case entry.Real == nil:
	case at.unseen || at.traits.Has(assets.Hidden):
		s.concealed = append(s.concealed, at.rel)
	case !at.traits.IsUncaught() && ledger.Ordinary(entry.Real):
		return s.offerDeletion(at, entry)
	}
	s.Redundant = append(s.Redundant, at.rel)
	return entry.Real == nil, nil
}

func (s *scanner) offerDeletion(at position, entry Entry) (gone bool, err error) {
	entry.deleted = at.touched
	if entry.Base != nil {
		entry.deleted = cmp.Or(entry.Base.DeletedUnixNS, at.touched)
	}
	i := s.add(entry)
	if !entry.Real.IsDir() {
		return true, nil
	}
	gone, err = s.deletedBelow(at)
	s.Entries[i].Spares = !gone
	if !gone && len(s.Entries) == i+1 {
		s.Entries, s.Redundant = s.Entries[:i], append(s.Redundant, at.rel)
	}
	return gone, err
}

func (s *scanner) deletedBelow(dir position) (emptied bool, err error) {
	children, err := os.ReadDir(s.home.Real(dir.rel))
	if errors.Is(err, fs.ErrPermission) {
		return false, nil
	}
	emptied = true
	for _, child := range children {
		gone, err := s.deleted(s.child(dir, child.Name()))
		// What lies too deep for any path to name it stays, with the directories above it.
		if err != nil && !errors.Is(err, syscall.ENAMETOOLONG) {
			return false, err
		}
		emptied = emptied && gone
	}
	return emptied, err
}
