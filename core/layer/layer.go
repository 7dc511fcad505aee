// Package layer presents the user's home to a run, and keeps what the run changed until it is
// reviewed. It joins three parts: the ledger of what was taken from the home, the scan that
// finds the changes, and a backend, overlay or links, that shows the home and catches writes.
package layer

import (
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Layer is a layered space, locked against other commands until Close. Runs may
// still write to it. Whoever changes it must also have the space's lease alone.
type Layer struct {
	Store  space.Store // whose host is the home that the layer shows
	Space  space.Space
	Ledger *ledger.Ledger
	lock   *lock.Lock
}

func newLayer(store space.Store, sp space.Space) *Layer {
	return &Layer{Store: store, Space: sp, Ledger: &ledger.Ledger{Store: store, Space: sp}}
}

// Check fails for a space that has no layer.
func Check(sp space.Space) error {
	if sp.Kind != space.Layered {
		return fault.New(fault.Unsupported, "%q is a clean space, so it has no changes to review", sp.Name).
			WithHint("make a layered one with: quarters create NAME --layer")
	}
	return nil
}

// Open locks a layer, and finishes an edit of it that was interrupted.
func Open(store space.Store, sp space.Space) (*Layer, error) {
	if err := Check(sp); err != nil {
		return nil, err
	}
	l := newLayer(store.Beneath(sp), sp)
	if err := l.Lock(); err != nil {
		return nil, err
	}
	return l, nil
}

// Lock takes a closed layer up again.
func (l *Layer) Lock() error {
	return l.lockThen(func() error { return l.WithReserve(l.finishEdits) })
}

func (l *Layer) lockThen(prepare func() error) (err error) {
	if l.lock, err = lock.Wait(l.Space.Root); disk.Missing(err) {
		return space.Gone(l.Space.Name)
	} else if err != nil {
		return err
	}
	if err = l.Ledger.Reload(); err == nil {
		err = prepare()
	}
	if err != nil {
		l.Close()
	}
	return err
}

// finishEdits deals with what an interrupted command left.
func (l *Layer) finishEdits() error {
	if err := l.Ledger.Files().Tidy(); err != nil || len(l.Ledger.Removal().Entries()) == 0 {
		return err
	}
	return l.Idle().finishRemoval()
}

// Close unlocks the layer. What was scanned can still be read.
func (l *Layer) Close() { l.lock.Release() }
