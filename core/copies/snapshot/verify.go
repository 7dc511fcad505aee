package snapshot

import (
	"cmp"
	"context"

	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/work"
)

// Verify reads all of a snapshot, and fails if any of it is missing or altered. The space may be in use.
func Verify(ctx context.Context, store space.Store, name, label string, report work.Progress) (Snapshot, error) {
	sp, release, err := openLocked(store, name, label)
	if err != nil {
		return Snapshot{}, err
	}
	defer release()
	o, err := open(sp, label)
	if err != nil {
		return Snapshot{}, err
	}
	lost, damage, err := o.index.Verify(ctx, tree.NewMeter(o.Entries, o.Bytes, report))
	if err = cmp.Or(err, o.damaged(damage)); err == nil && len(lost) > 0 {
		err = o.lost(lost)
	}
	return o.Snapshot, err
}
