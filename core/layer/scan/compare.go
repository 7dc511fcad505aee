package scan

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// entry sets the layer's version of a path beside the user's and the base.
func (s *scanner) entry(at position, version fs.FileInfo) (e Entry, err error) {
	if s.usual.Cache != at.cache || s.usual.GitDir != at.gitDir {
		s.usual = &sharedFields{sides: s.sides, Cache: at.cache, GitDir: at.gitDir}
	}
	e = Entry{sharedFields: s.usual, Rel: at.rel, Traits: at.traits, Stored: version, HoldsCaches: ledger.IsDir(version) && s.shared[at.rel]}
	if at.inHome {
		if e.Real, err = disk.Lookup(e.Target()); errors.Is(err, fs.ErrPermission) {
			e.own().Problem = "is in a directory of yours that cannot be read"
		} else if err != nil {
			return e, err
		}
	}
	replaces := version != nil && e.Real != nil && (!e.StoredDir() || !e.RealDir())
	switch {
	case at.traits.Has(assets.Store):
		e.Real, e.own().Problem = nil, "is inside the store"
		return e, nil
	case at.traits.Has(assets.Hidden) && replaces:
		e.Real, e.Conflict, e.own().Problem = nil, true, "would replace a hidden file of yours"
		return e, nil
	case ledger.IsFile(version) && ledger.IsLink(e.Real):
		e = s.throughLink(e)
	}
	e.Base = s.base(at, e)
	e.Conflict = !e.stillAsTaken()
	_, isLinkOut := s.home.LinksOut[at.rel]
	isRemovedOrReplaced := e.Real != nil && (version == nil || version.Mode().Type() != e.Real.Mode().Type())
	if isLinkOut && isRemovedOrReplaced {
		// That is done to the link. Its target stays.
		return e.AimedAt(filepath.Join(s.home.RealHome, at.rel))
	}
	return e, nil
}

// base is what the layer showed at a path: its record or, where there is none yet, what can be told from the real path.
func (s *scanner) base(at position, e Entry) *ledger.Record {
	record, known := s.ledger.Records()[at.rel]
	through := e.Taken() != at.rel
	switch {
	case at.unseen:
		return nil
	case through && (!known || !record.Mode.IsRegular()):
		record, known = s.ledger.Records()[e.Taken()]
		record.Placed, record.Pointer, record.Idle = disk.Stamp{}, false, disk.Stamp{}
	case record.Through && !e.StoredFile():
		known = false // the change is to the link itself after all
	}
	if !known {
		if e.Real == nil && e.Stored != nil && !e.Traits.IsUncaught() && s.backend.HomeHad(e, s.since) {
			return &ledger.Record{Mode: e.Stored.Mode(), Stale: true}
		}
		if e.Real == nil {
			return nil
		}
		record = ledger.RecordOf(e.Real)
		record.Stale = disk.StampOf(e.Real).CTime > s.since
	}
	record.Through = record.Through || through
	replaces := e.StoredFile() && ledger.IsLink(e.Real) && record.Mode == e.Real.Mode()
	record.Stale = record.Stale || (replaces && !record.Replaced && s.lostItsTarget(e))
	record.Replaced = replaces
	return new(record) // a copy, or each call would allocate
}

func (e Entry) stillAsTaken() bool {
	switch {
	case e.Base == nil || e.Real == nil:
		return e.Base == nil && e.Real == nil
	case e.Base.Stale || e.Base.Mode != e.Real.Mode():
		return false
	case e.Real.IsDir() || e.Base.Real == disk.StampOf(e.Real):
		return true
	case e.Base.Sum == "" || e.Base.Secrets: // masked text cannot show that a secret was rotated
		return false
	}
	shown, err := e.Theirs()
	return err == nil && ledger.Digest(shown) == e.Base.Sum
}

// unchanged reports whether a file or link of the layer is what the layer showed, or what the home has now.
func (e Entry) unchanged() (bool, error) {
	alike := func(mode fs.FileMode) bool {
		return mode.Type() == e.Stored.Mode().Type() && ledger.Permissions(mode) == ledger.Permissions(e.Stored.Mode())
	}
	asBase := e.Base != nil && e.Base.Sum != "" && alike(e.Base.Mode)
	asReal := e.Real != nil && alike(e.Real.Mode())
	switch {
	case !asBase && !asReal:
		if ledger.IsFile(e.Stored) && e.Stored.Mode()&0o400 == 0 {
			return false, fs.ErrPermission
		}
		return false, nil
	case e.Stored.Size() > linediff.MaxBytes || (asReal && e.Real.Size() > linediff.MaxBytes):
		if !asReal || e.Real.Size() != e.Stored.Size() {
			return false, nil
		}
		return disk.SameContents(e.ledger.Path(e.Rel), e.Target())
	}
	raw, err := ledger.ReadNode(e.ledger.Path(e.Rel), e.Stored)
	if err != nil || (asBase && ledger.Digest(gitconfig.DropTwins(raw)) == e.Base.Sum) {
		return err == nil, err
	}
	theirs, err := e.Theirs()
	if !asReal || err != nil {
		return false, nil
	}
	return bytes.Equal(raw, theirs) || bytes.Equal(e.ledger.Views().Homeward(raw), theirs), nil
}

// LostAnEntry reports whether a missing path may have gone since a time: the nearest directory above it has changed.
func LostAnEntry(path string, since int64) bool {
	dir, err := os.Stat(filepath.Dir(path))
	if disk.Missing(err) {
		return LostAnEntry(filepath.Dir(path), since)
	}
	return err == nil && disk.StampOf(dir).CTime > since
}

// lostItsTarget reports whether the user's link leads nowhere, and may have led somewhere when the layer took the home.
func (s *scanner) lostItsTarget(e Entry) bool {
	if _, err := os.Stat(e.Target()); !disk.Missing(err) {
		return false
	}
	target, _ := ledger.ReadNode(e.Target(), e.Real)
	return LostAnEntry(s.linkedPath(e.Rel, target), s.since)
}
