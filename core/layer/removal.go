package layer

import (
	"sync"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// drop removes entries with their records.
func (x IdleEditor) drop(rels []string) error {
	if len(rels) == 0 {
		return nil
	}
	if err := x.layer.Ledger.Removal().Begin(rels); err != nil {
		return err
	}
	return x.finishRemoval()
}

func (x IdleEditor) finishRemoval() error {
	if err := x.layer.Ledger.Removal().RemoveAll(x.layer.Ledger.Removal().Entries()); err != nil {
		return err
	}
	for _, rel := range x.layer.Ledger.Removal().StillDeleted() {
		if err := x.Restore(rel, nil, ""); err != nil {
			return err
		}
	}
	return x.layer.Ledger.Removal().End()
}

// Forget drops the layer's version of some paths, so that they follow the home
// again. A directory stays for as long as something in it does.
func (x IdleEditor) Forget(found *scan.Result, rels []string) error {
	// One mark may have stood for a whole deleted tree, of which a part still waits.
	forgotten := sync.OnceValue(func() map[string]bool { return pathtable.SetOf(rels) })
	var stillDeleted []string
	for _, e := range found.Entries {
		if e.Stored == nil && !forgotten()[e.Rel] && forgotten()[pathtable.Parent(e.Rel)] {
			stillDeleted = append(stillDeleted, e.Rel)
		}
	}
	if err := x.checkRoomForMarks(stillDeleted); err != nil {
		return err
	}
	x.layer.Ledger.Removal().KeepDeleted(stillDeleted)
	goBack := x.layer.Ledger.Savepoint()
	err := x.forgetWhole(found, rels)
	switch {
	case !disk.Full(err):
	case !goBack(): // the list of what is being removed did fit
		err = x.layer.Ledger.Reserve().Spend(x.layer.startOver)
	default:
		// What settling has added can wait, and would not fit in the reserve.
		err = x.layer.Ledger.Reserve().Spend(func() error { return x.forgetWithoutRoom(found, rels) })
	}
	if err != nil {
		return err
	}
	return x.layer.Ledger.Originals().Prune()
}

func (x IdleEditor) forgetWhole(found *scan.Result, rels []string) error {
	if err := x.Prepare(found); err != nil {
		return err
	}
	if err := x.drop(rels); err != nil {
		return err
	}
	return x.layer.Ledger.Save()
}
