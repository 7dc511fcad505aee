package state

import (
	"context"
	"errors"
	"strconv"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

func poolDir(sp space.Space) string   { return sp.ForkDir() + "/objects" }
func stagedDir(sp space.Space) string { return sp.ForkDir() + "/objects.new" }

// Trees reads the saved trees with those digests.
func Trees(sp space.Space, sums ...pool.Digest) (trees []pool.Tree, err error) {
	objects, err := pool.OpenToRead(poolDir(sp))
	if err != nil {
		return nil, err
	}
	trees = make([]pool.Tree, len(sums))
	for i, sum := range sums {
		// Files are saved only once they are at rest, so their times can be trusted at any later moment.
		index, err := objects.Index(sum, time.Now())
		if err == nil {
			trees[i], err = index.Tree()
		}
		if err != nil {
			return nil, Damaged(sp, err)
		}
	}
	return trees, nil
}

// Damaged explains a failure to read a saved tree. It leaves any other error as it is.
func Damaged(sp space.Space, err error) error {
	if !errors.Is(err, pool.ErrAltered) {
		return err
	}
	return fault.New(fault.CorruptState, "what %q saved of its project is damaged: %w", sp.Name, err).
		WithHint("its work is whole, in %s; copy what you need from there", human.ShellWord(sp.Copy()))
}

// SaveTrees stores some trees durably, and returns their digests.
func SaveTrees(ctx context.Context, sp space.Space, trees ...[]pool.Piece) (sums []pool.Digest, err error) {
	objects, err := pool.Open(poolDir(sp))
	if err != nil {
		return nil, err
	}
	batch, err := objects.NewBatch(stagedDir(sp))
	defer func() { err = errors.Join(err, disk.RemoveTree(stagedDir(sp))) }()
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	sums = make([]pool.Digest, len(trees))
	for i, pieces := range trees {
		if sums[i], err = batch.Compose(ctx, pieces); err != nil {
			return nil, err
		}
	}
	written, err := batch.Seal()
	if err != nil || len(written) == 0 {
		return sums, err
	}
	if err := disk.SyncAll(written); err != nil {
		return nil, err
	}
	return sums, pool.MoveIn(stagedDir(sp), poolDir(sp), strconv.FormatInt(time.Now().UnixNano(), 10))
}

// Collect deletes the contents that the stored record does not need.
func Collect(sp space.Space) error {
	r, err := Load(sp)
	if err != nil {
		return err
	}
	needed := []pool.Digest{r.Base.Origin, r.Base.Tree, r.CurrentBase().Origin, r.CurrentBase().Tree}
	for _, apply := range r.Applies {
		needed = append(needed, apply.Before, apply.After, apply.Base.Origin, apply.Base.Tree)
	}
	objects, err := pool.Open(poolDir(sp))
	if err == nil {
		_, err = objects.Collect(needed)
	}
	return err
}

// AwaitRest returns once no more writes to those entries can go unnoticed, for falling into the same tick of the clock as the last one.
func AwaitRest(entries tree.List) {
	const longest = 3 * time.Second // a file server's clock may be ahead
	deadline := time.Now().Add(longest)
	for _, e := range entries {
		for e.IsLeaf() && !disk.AtRest(e.Changed, time.Now()) && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
	}
}
