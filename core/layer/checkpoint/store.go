package checkpoint

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Dir holds a space's checkpoints.
func Dir(sp space.Space) string { return sp.Root + "/checkpoints" }

func poolDir(sp space.Space) string { return Dir(sp) + "/.objects" }

func recordPath(sp space.Space, number int) string { return fmt.Sprintf("%s/%d.json", Dir(sp), number) }

func numbers(sp space.Space) (all []int, err error) {
	entries, err := disk.List(Dir(sp))
	for _, entry := range entries {
		digits, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if number, err := strconv.Atoi(digits); err == nil && isRecord && number > 0 {
			all = append(all, number)
		}
	}
	slices.Sort(all)
	return all, err
}

// All lists a space's checkpoints, newest first. Each is read when its turn comes.
func All(sp space.Space) (iter.Seq[Checkpoint], error) {
	all, err := numbers(sp)
	return func(yield func(Checkpoint) bool) {
		for _, number := range slices.Backward(all) {
			if !yield(Load(sp, number)) {
				return
			}
		}
	}, err
}

// Load reads one checkpoint's record. If that fails, Damage says why.
func Load(sp space.Space, number int) Checkpoint {
	c := Checkpoint{Number: number}
	found, err := statefile.Load(recordPath(sp, number), formatVersion, &c)
	switch {
	case fault.Is(err, fault.CorruptState):
		err = damaged(sp, number, err)
	case err != nil:
	case !found:
		err = fault.New(fault.NotFound, "%q has no checkpoint %d", sp.Name, number).WithHint("see them with: quarters project %s log", sp.Name)
	case slices.ContainsFunc(c.Trees, func(t Tree) bool { return !t.Path.IsAbs() }):
		err = damaged(sp, number, errors.New("it names no real path"))
	default:
		c.followCopy(sp)
		return c
	}
	return Checkpoint{Number: number, Damage: err}
}

func damaged(sp space.Space, number int, cause error) error {
	return fault.New(fault.CorruptState, "checkpoint %d is damaged: %w", number, cause).
		WithHint("choose another with --from; see them with: quarters project %s log", sp.Name)
}

// Damaged explains a failure to read what the checkpoint holds. Other errors pass.
func (c Checkpoint) Damaged(sp space.Space, err error) error {
	if errors.Is(err, pool.ErrAltered) {
		return damaged(sp, c.Number, err)
	}
	return err
}

// Rewrite saves the record.
func (c *Checkpoint) Rewrite(sp space.Space) error {
	return statefile.Save(recordPath(sp, c.Number), formatVersion, c)
}

// remove deletes a record. Its contents stay until they are pruned.
func remove(sp space.Space, number int) error {
	if err := os.Remove(recordPath(sp, number)); err != nil {
		return err
	}
	return disk.RemoveTree(neighboursPath(sp, number))
}
