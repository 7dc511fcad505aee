package layer

import (
	"slices"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/lock"
)

// OpenToRead is Open for a command that only looks. It leaves an interrupted edit as it is.
func OpenToRead(store space.Store, sp space.Space) (*Layer, error) {
	if err := Check(sp); err != nil {
		return nil, err
	}
	l := newLayer(store.Beneath(sp), sp)
	return l, l.lockThen(func() error { return nil })
}

// ScanToRead is Scan without the entries that an interrupted edit has yet to remove.
func (l *Layer) ScanToRead() (*scan.Result, error) {
	found, err := l.Scan()
	if err != nil || len(l.Ledger.Removal().Entries()) == 0 {
		return found, err
	}
	removing := pathtable.SetOf(l.Ledger.Removal().Entries())
	for _, e := range slices.Backward(found.Entries) {
		if !removing[e.Rel] {
			delete(removing, pathtable.Parent(e.Rel))
		}
	}
	found.Entries = slices.DeleteFunc(found.Entries, func(e *scan.Entry) bool { return removing[e.Rel] })
	found.Unlinked = slices.DeleteFunc(found.Unlinked, func(rel string) bool { return removing[rel] })
	return found, nil
}

// OpenWithoutState locks a layer whose state is damaged, and presents it as one that was never used.
// It serves only to work on checkpoints: the caller must neither scan, edit nor save it.
func OpenWithoutState(store space.Store, sp space.Space) (*Layer, error) {
	l := newLayer(store, sp)
	var err error
	l.lock, err = lock.Wait(sp.Root)
	return l, err
}
