package scan

import (
	"os"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// NoteMoved sets Moved for as long as the entry waits.
func (e Entry) NoteMoved() {
	e.Base.Moved = true
	e.ledger.Put(e.Rel, *e.Base)
}

// Delivered notes that the layer's version of a file has been dealt with, while the layer still holds
// it. Only later writes are then a change. With diverged, the home was left with another version.
func (e Entry) Delivered(diverged bool) error {
	actual, err := os.Lstat(e.Target())
	if err != nil {
		return err
	}
	record := ledger.RecordOf(actual)
	record.Mode, record.Stale, record.Through = e.Stored.Mode(), diverged, e.Taken() != e.Rel
	if !e.StoredDir() && e.Stored.Size() <= linediff.MaxBytes {
		delivered, err := ledger.ReadNode(e.ledger.Path(e.Rel), e.Stored)
		if now, _ := disk.Lookup(e.ledger.Path(e.Rel)); now == nil || disk.StampOf(now) != disk.StampOf(e.Stored) {
			// Another run has written since, and that must still count as a change.
			if diverged {
				return nil
			}
			delivered, err = ledger.ReadNode(e.Target(), actual)
		}
		if err != nil {
			return err
		}
		if record.Sum, err = e.ledger.Originals().Keep(delivered); err != nil {
			return err
		}
	}
	e.ledger.Put(e.Rel, record)
	return nil
}

// AgentDelivered is Delivered for a file of any size. A scan compares no large file with its base, so
// the stamp must say that this version is dealt with: else every later run would start from it.
func (e Entry) AgentDelivered(diverged bool) error {
	if err := e.Delivered(diverged); err != nil || !e.StoredFile() {
		return err
	}
	record, recorded := e.ledger.Records()[e.Rel]
	if !recorded {
		return nil
	}
	record.Idle = disk.StampOf(e.Stored)
	if e.Stored.Size() > linediff.MaxBytes {
		// It is the base of what a run that goes on writes next, unless that has written already.
		delivered, err := disk.Read(e.ledger.Path(e.Rel), ledger.MaxAgentBytes)
		if now, _ := disk.Lookup(e.ledger.Path(e.Rel)); err == nil && now != nil && disk.StampOf(now) == record.Idle {
			if record.Sum, err = e.ledger.Originals().Keep(delivered); err != nil {
				return err
			}
		} else if e.Base != nil {
			record.Sum = e.Base.Sum
		}
	}
	e.ledger.Put(e.Rel, record)
	return nil
}
