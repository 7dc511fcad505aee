package runs

import (
	"errors"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// meetNeighbours has a run that is about to start, and each run of another space that is under way in the same
// directories, note each other. Each keeps that with its own checkpoint, so it outlasts the other's space.
// Since a run's checkpoint is there before it looks, at least one of two that start together finds the other.
func meetNeighbours(l *layer.Layer, first checkpoint.Checkpoint) error {
	return withOthersUnderWay(l, func(other space.Space, theirs checkpoint.Checkpoint) error {
		return errors.Join(first.NoteNeighbour(l.Space, other.Name, theirs), tell(other, theirs, l.Space.Name, first))
	})
}

// TellOfWrites has the runs of other spaces that are under way note the real paths that a space is about to write, as by
// applying a fork. Their restores would otherwise take those for their own work.
func TellOfWrites(l *layer.Layer, paths []string) error {
	var written checkpoint.Checkpoint
	for _, path := range paths {
		written.Trees = append(written.Trees, checkpoint.Tree{Root: checkpoint.Root{Path: statefile.Name(path), Role: checkpoint.Share}})
	}
	return withOthersUnderWay(l, func(other space.Space, theirs checkpoint.Checkpoint) error {
		return tell(other, theirs, l.Space.Name, written)
	})
}

// tell passes over a space that is on its way out.
func tell(sp space.Space, first checkpoint.Checkpoint, neighbour string, theirs checkpoint.Checkpoint) error {
	if err := first.NoteNeighbour(sp, neighbour, theirs); !disk.Missing(err) {
		return err
	}
	return nil
}

func withOthersUnderWay(l *layer.Layer, use func(other space.Space, first checkpoint.Checkpoint) error) error {
	names, err := l.Store.Names()
	for _, name := range names {
		if name == l.Space.Name {
			continue
		}
		other := l.Store.At(name)
		for _, first := range underWay(l.Store, other) {
			err = errors.Join(err, use(other, first))
		}
	}
	return err
}

// underWay lists the first checkpoints of a space's runs that go on. It takes no lock.
func underWay(store space.Store, sp space.Space) (firsts []checkpoint.Checkpoint) {
	going := map[ID]bool{}
	for _, id := range noted(sp) {
		if id != helpersNote && (id.Watched(sp) || runsPrograms(store, sp.Name)) {
			going[id] = true
		}
	}
	if len(going) == 0 {
		return nil
	}
	all, _ := checkpoint.All(sp) // what is wrong with another space must not stop this launch
	for c := range all {
		if c.Kind == checkpoint.Launch && c.EndedUnixNS == 0 && going[ID(c.PID)] {
			firsts = append(firsts, c)
			delete(going, ID(c.PID))
		}
		if len(going) == 0 {
			break
		}
	}
	return firsts
}

// runsPrograms is for a run whose watcher was killed.
func runsPrograms(store space.Store, name string) bool {
	sp, err := store.Open(name)
	if err != nil {
		return false
	}
	found, _ := holders.Find(store, sp) // what can be seen of the process table is all there is to go by
	return slices.ContainsFunc(found, func(h holders.Holder) bool { return !h.Agent })
}
