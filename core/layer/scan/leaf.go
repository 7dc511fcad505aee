package scan

import (
	"errors"
	"io/fs"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// leaf takes in a file or a link.
func (s *scanner) leaf(at position, entry Entry) error {
	same, err := entry.unchanged()
	if errors.Is(err, fs.ErrPermission) {
		entry.own().Problem, err = "cannot be read", nil
	}
	if err != nil {
		return err
	}
	if same {
		s.noChange(at, entry.Stored)
		if at.cache == "" {
			s.idle = append(s.idle, entry)
		}
		return nil
	}
	i := s.add(entry)
	if !ledger.IsDir(entry.Real) {
		return nil
	}
	if entry.Base != nil && entry.Base.Pointer {
		s.Entries[i].own().Problem = "would replace a directory that the layer only linked to"
		return nil
	}
	emptied, err := s.deletedBelow(at)
	if !emptied {
		s.Entries[i].own().Problem = "would replace a directory that holds files the run could not see"
	}
	return err
}

// noChange takes in a file or a link that a run only touched.
func (s *scanner) noChange(at position, stored fs.FileInfo) {
	if at.cache == "" {
		s.Redundant = append(s.Redundant, at.rel)
	} else {
		s.Private = append(s.Private, at.rel) // not every backend shows the home's in its place
	}
	if ledger.IsFile(stored) && disk.Raw(stored).Nlink > 1 {
		s.Relinked[at.rel] = stored
	}
}

// pipeOrSocket takes in an entry that is never applied. If it has taken the place of the user's file, that file was deleted.
func (s *scanner) pipeOrSocket(at position) error {
	entry, err := s.entry(at, nil)
	if err != nil {
		return err
	}
	tookThePlace := entry.Real != nil && ledger.Ordinary(entry.Real) && !at.unseen && !at.traits.IsUncaught()
	if !tookThePlace {
		s.Private = append(s.Private, at.rel)
		return nil
	}
	_, err = s.deleted(at)
	return err
}
