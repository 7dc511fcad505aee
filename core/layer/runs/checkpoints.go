package runs

import (
	"context"
	"strconv"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/platform/disk"
)

// Checkpoints gives the means to make and read a layer's checkpoints.
func Checkpoints(l *layer.Layer) (checkpoint.Context, error) {
	home, err := l.Ledger.Home()
	return checkpoint.Context{Space: l.Space, Host: l.Store.Host, Home: home}, err
}

// Save makes a checkpoint, and keeps the history within its bound.
func Save(ctx context.Context, l *layer.Layer, s checkpoint.Saving) (c checkpoint.Checkpoint, err error) {
	x, err := Checkpoints(l)
	if err == nil {
		c, err = x.Save(ctx, s)
	}
	if err == nil && c.Kind == checkpoint.Launch {
		err = meetNeighbours(l, c)
	}
	if err != nil {
		return c, err
	}
	return c, checkpoint.Prune(l.Space, func(old checkpoint.Checkpoint) bool { return StartsOpenRun(l, old) || old.Number == s.From })
}

// StartsOpenRun reports whether a checkpoint is the first of a run that has not been settled.
func StartsOpenRun(l *layer.Layer, c checkpoint.Checkpoint) bool {
	return c.Kind == checkpoint.Launch && c.EndedUnixNS == 0 && disk.Exists(l.Ledger.RunsDir()+"/"+strconv.Itoa(c.PID))
}
