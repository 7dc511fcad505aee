package layer

import (
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/lock"
)

// OpenWithoutState locks a layer whose state is damaged, and presents it as one that was never used.
// It serves only to work on checkpoints: the caller must neither scan, edit nor save it.
func OpenWithoutState(store space.Store, sp space.Space) (*Layer, error) {
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return nil, err
	}
	return &Layer{Ledger: &ledger.Ledger{Store: store, Space: sp}, lock: held}, nil
}
