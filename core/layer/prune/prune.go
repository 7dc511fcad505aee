// Package prune frees the room that a layered space can do without: its caches and its older checkpoints.
// It never touches what waits, or what an undo needs.
package prune

import (
	"context"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
)

// Report says where a space's room goes, in bytes on the disk, and how much of it is freed.
type Report struct {
	Checkpoints checkpoint.Pruning
	Caches      []Cache // the largest first
	// InUse says that programs run in the space, so that its caches stay.
	InUse   bool
	Layer   int64 // the rest of the layer's files: what waits, and what is private to the space
	History int64 // what its applies have replaced
}

// Freed is the sum of what goes.
func (r Report) Freed() int64 {
	freed := r.Checkpoints.Freed
	for _, cache := range r.Caches {
		if !r.InUse {
			freed += cache.Bytes
		}
	}
	return freed
}

// Run frees the room or, in a dry run, only measures it.
func Run(ctx context.Context, store space.Store, sp space.Space, dryRun bool) (r Report, err error) {
	if sp.Kind != space.Layered {
		return r, fault.New(fault.Unsupported, "%q is a clean space, so it has no layer to prune", sp.Name).
			WithHint("its snapshots may take room; see them with: quarters snapshot list %s", sp.Name)
	}
	shared, err := lease.Share(sp)
	if err != nil {
		return r, err
	}
	defer shared.Release()
	// No launch starts while the layer is locked.
	l, err := layer.Open(store, sp)
	if err != nil {
		return r, err
	}
	defer l.Close()
	activity, err := runs.CatchUp(l)
	if err != nil {
		return r, err
	}
	r.InUse = activity.Running || activity.Busy
	files, err := r.measure(ctx, l)
	if err != nil {
		return r, err
	}
	// The caches go first, since they need no room to go in.
	if !dryRun && !r.InUse {
		if err := l.Ledger.Removal().RemoveAll(files); err != nil {
			return r, err
		}
		if err := l.Ledger.Save(); err != nil {
			return r, err
		}
	}
	r.Checkpoints, err = checkpoint.Thin(sp, func(c checkpoint.Checkpoint) bool { return runs.StartsOpenRun(l, c) }, dryRun)
	return r, err
}
