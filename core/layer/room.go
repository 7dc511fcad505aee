package layer

import (
	"errors"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// WithReserve runs an edit that the next command could finish. If the disk is full, it gives up the reserve and starts over.
func (l *Layer) WithReserve(edit func() error) error {
	if err := edit(); l.Ledger.Reserve().IsSpent() || !disk.Full(err) {
		return err
	}
	return l.Ledger.Reserve().Spend(func() error {
		if err := l.startOver(); err != nil {
			return err
		}
		return edit()
	})
}

// startOver goes by what is on the disk, as the next command would.
func (l *Layer) startOver() error {
	if err := l.Ledger.Reload(); err != nil {
		return err
	}
	return l.finishEdits()
}

// checkRoomForMarks refuses to split a deleted tree where the parts could not be marked: the edit could never end.
func (x IdleEditor) checkRoomForMarks(deleted []string) error {
	made := map[string]bool{}
	for _, rel := range deleted {
		pathtable.AddParents(made, rel)
		if x.layer.backend().MarksDeletions() {
			made[rel] = true
		}
	}
	if len(made) == 0 || disk.HasRoomFor(x.layer.Ledger.Dir(), len(made)+1) {
		return nil
	}
	return fault.New(fault.ResourceLimit, "the disk is too full to keep the rest of a deleted directory waiting").
		WithHint("discard all of that directory, or something large first")
}

// forgetWithoutRoom is Forget on a full disk, where no list of all that is to go may fit. What can go
// without reading as a deletion goes at once. So a kill may leave the job half done, but changes nothing else.
func (x IdleEditor) forgetWithoutRoom(found *scan.Result, rels []string) error {
	forgotten, splits := pathtable.SetOf(rels), len(x.layer.Ledger.Removal().StillDeleted()) > 0
	if !splits {
		if err := x.layer.Ledger.Save(); err != nil {
			return err
		}
	}
	var added []string
	rest := *found
	rest.Entries = slices.DeleteFunc(slices.Clone(found.Entries), func(e *scan.Entry) bool {
		if _, recorded := x.layer.Ledger.Records()[e.Rel]; forgotten[e.Rel] && e.Real == nil && !recorded {
			added = append(added, e.Rel)
		}
		return forgotten[e.Rel] && e.Stored == nil && !splits // it needs no mark
	})
	// These make room for the marks.
	if err := x.layer.Ledger.Removal().RemoveAll(added); err != nil {
		return err
	}
	if err := x.layer.backend().PrepareEdits(&rest); err != nil {
		return err
	}
	found.Editable = true
	if splits {
		return x.drop(rels)
	}
	// Where deletions have no marks, a record with no entry is one.
	var direct, listed []string
	for _, rel := range rels {
		if _, recorded := x.layer.Ledger.Records()[rel]; recorded && !x.layer.backend().MarksDeletions() {
			listed = append(listed, rel)
		} else {
			direct = append(direct, rel)
			x.layer.Ledger.Unrecord(rel)
		}
	}
	if err := x.layer.Ledger.Removal().RemoveAll(direct); err != nil {
		return err
	}
	if len(listed) > 0 {
		// A new directory may have been held by what is listed.
		return x.drop(append(listed, slices.DeleteFunc(direct, func(rel string) bool { return !disk.Exists(x.layer.Ledger.Path(rel)) })...))
	}
	if err := errors.Join(disk.SyncFileSystem(x.layer.Ledger.Dir()), x.layer.Ledger.Save()); !disk.Full(err) {
		return err
	}
	return nil // the next launch drops the records
}
