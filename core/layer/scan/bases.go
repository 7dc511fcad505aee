package scan

import (
	"os"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// RecordBases records the base of each change while the real path still shows it.
// The user may edit that path at any time afterwards. The caller saves the ledger.
func (s *Result) RecordBases() error {
	if s.settled {
		return nil
	}
	s.settled = true
	for _, e := range s.idle {
		record := ledger.RecordOf(e.Stored)
		if e.Base != nil {
			record = *e.Base
		}
		record.Idle = disk.StampOf(e.Stored)
		s.ledger.Put(e.Rel, record)
	}
	for _, e := range s.Entries {
		if err := e.recordBase(); err != nil {
			return err
		}
	}
	for rel, inHome := range s.Dirs {
		if _, known := s.ledger.Records()[rel]; !known && inHome {
			if actual, err := os.Lstat(s.home.Real(rel)); err == nil && !s.home.Of(rel).Has(assets.Hidden) {
				s.ledger.Put(rel, ledger.RecordOf(actual))
			}
		}
	}
	s.ledger.SetUnseen(s.unseen())
	return nil
}

// recordBase also keeps the text that a change started from, while the real file still has it.
func (e Entry) recordBase() (err error) {
	if e.Base == nil {
		return nil
	}
	record := *e.Base
	record.Idle, record.DeletedUnixNS = (disk.Stamp{}), 0
	if e.Stored == nil {
		record.DeletedUnixNS = e.deleted
	}
	// A deleted file's digest saves it from a conflict when it is only touched, or restored from a backup.
	alone := e.Stored == nil && ledger.IsFile(e.Real) && disk.IsDir(e.ledger.Path(pathtable.Parent(e.Rel)))
	realIsBase := !e.Conflict && (e.BothFiles() || alone)
	if realIsBase && e.Real.Size() <= inventory.MaxClone && !e.ledger.Originals().Has(record) {
		if text, readErr := e.Theirs(); readErr == nil && ledger.WorthKeeping(text) {
			record.Sum, err = e.ledger.Originals().Keep(text)
		}
	}
	if err == nil {
		e.ledger.Put(e.Rel, record)
	}
	return err
}

// unseen is the set of paths that need a note that the layer showed nothing there. One does for a whole tree.
func (s *Result) unseen() map[string]bool {
	unseen, added := pathtable.SetOf(s.concealed), map[string]bool{}
	for _, e := range s.Entries {
		if e.Stored == nil || e.Base != nil {
			continue
		}
		if !added[pathtable.Parent(e.Rel)] {
			unseen[e.Rel] = true
		}
		if e.StoredDir() {
			added[e.Rel] = true
		}
	}
	return unseen
}
