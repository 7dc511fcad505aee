package project

import (
	"context"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
)

// Open compares. It first finishes whatever an interrupted command or run left undone.
func Open(ctx context.Context, store space.Store, sp space.Space, choice Choice) (*Changes, error) {
	l, err := openLayer(store, sp)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	return readToShow(ctx, l, choice)
}

// Peek is Open for a caller that only looks, and needs no more than the rows' paths.
func Peek(ctx context.Context, store space.Store, sp space.Space, choice Choice) (*Changes, error) {
	if !disk.Exists(checkpoint.Dir(sp)) {
		return &Changes{Space: sp}, layer.Check(sp)
	}
	l, err := openToRead(store, sp)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	return read(ctx, l, choice)
}

// Glance is Open for a screen that looks again and again. It does not keep launches and applies
// waiting while it scans, so a restore or a pruning meanwhile can make it fail, or see half of that.
func Glance(ctx context.Context, store space.Store, sp space.Space, choice Choice) (*Changes, error) {
	l, err := openToRead(store, sp)
	if err != nil {
		return nil, err
	}
	l.Close()
	return readToShow(ctx, l, choice)
}

// Log lists the checkpoints of the project around a directory, or else all of the space's, newest first.
func Log(store space.Store, sp space.Space, dir string) ([]checkpoint.Checkpoint, error) {
	l, err := openLayer(store, sp)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	return Listed(sp, dir)
}

func readToShow(ctx context.Context, l *layer.Layer, choice Choice) (*Changes, error) {
	p, err := read(ctx, l, choice)
	if err == nil && l.Ledger.Secrets().WereMasked() {
		p.findPlaceholders(ctx)
	}
	return p, err
}

// openLayer locks the layer and catches up. Checkpoints need nothing of its state, so damage to that does not stand in the way.
func openLayer(store space.Store, sp space.Space) (*layer.Layer, error) {
	l, damage := runs.Open(store, sp)
	if !fault.Is(damage, fault.CorruptState) {
		return l, damage
	}
	l, err := layer.OpenWithoutState(store, sp)
	if err != nil {
		return nil, err
	}
	if finished, err := history.ResumeRestore(l); err != nil || !finished {
		l.Close()
		return nil, damage
	}
	return l, nil
}

func openToRead(store space.Store, sp space.Space) (*layer.Layer, error) {
	l, err := layer.OpenToRead(store, sp)
	if fault.Is(err, fault.CorruptState) {
		return layer.OpenWithoutState(store, sp)
	}
	return l, err
}

// openLeased is openLayer, and also keeps the space from being removed or renamed meanwhile. Programs may go on in it.
func openLeased(store space.Store, sp space.Space) (l *layer.Layer, release func(), err error) {
	if err := layer.Check(sp); err != nil {
		return nil, nil, err
	}
	shared, err := lease.Share(sp)
	if err != nil {
		return nil, nil, err
	}
	if l, err = openLayer(store, sp); err != nil {
		shared.Release()
		return nil, nil, err
	}
	return l, func() { l.Close(); shared.Release() }, nil
}
