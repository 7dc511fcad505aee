package layer

import (
	"slices"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
)

// OpenToRead is Open for a command that only looks. It leaves an interrupted edit as it is.
func OpenToRead(store space.Store, sp space.Space) (*Layer, error) {
	if err := Check(sp); err != nil {
		return nil, err
	}
	l := &Layer{Ledger: &ledger.Ledger{Store: store.Beneath(sp), Space: sp}}
	return l, l.lockThen(func() error { return nil })
}

// ScanToRead is Scan without the entries that an interrupted edit has yet to remove.
func (l *Layer) ScanToRead() (*scan.Result, error) {
	found, err := l.Scan()
	if err != nil || len(l.Removing()) == 0 {
		return found, err
	}
	removing := pathtable.SetOf(l.Removing())
	for _, e := range slices.Backward(found.Entries) {
		if !removing[e.Rel] {
			delete(removing, pathtable.Parent(e.Rel))
		}
	}
	found.Entries = slices.DeleteFunc(found.Entries, func(e *scan.Entry) bool { return removing[e.Rel] })
	found.Unlinked = slices.DeleteFunc(found.Unlinked, func(rel string) bool { return removing[rel] })
	return found, nil
}
