// Package runs is the life of a run in a layer. A run is one launch's program and all that it starts.
//
// From its start it has a note, which its watcher keeps locked. The watcher is the supervisor and, if
// programs outlive the launch, the keeper after it. When the last program ends, the watcher settles
// the run: it sends logins home, saves what passed through, and removes the note. A note that no one
// has locked means that the watcher was killed. The next command then catches up, and since it cannot
// know when that run ended, it flags every change, which may be the user's.
package runs

import (
	"context"
	"errors"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/core/layer/upgrade"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// Open locks a layer and catches up.
func Open(store space.Store, sp space.Space) (*layer.Layer, error) {
	l, err := layer.Open(store, sp)
	if err != nil {
		return nil, err
	}
	if _, err := CatchUp(l); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// CatchUp finishes or rolls back an interrupted transaction, and closes the runs whose
// watchers were killed. Every command on a layer starts with it, but for those that only Peek.
func CatchUp(l *layer.Layer) (layer.Activity, error) {
	activity, err := activityAfterKeepers(l)
	if err == nil {
		err = resume(l)
	}
	if err == nil {
		err = upgrade.ListInEffect(context.Background(), l)
	}
	if err != nil {
		return activity, err
	}
	if !activity.Unsettled || activity.Busy || anyWatched(l.Space) {
		return activity, followUser(l, activity.Running)
	}
	err = closeUnwatched(l, activity.Helpers)
	if disk.Full(err) {
		// The changes can be listed and discarded all the same, and a later command tries again.
		return layer.Activity{Unsettled: true}, l.Ledger.Reload()
	}
	return layer.Activity{}, err
}

// activityAfterKeepers first lets keepers settle the runs that have just ended. They need the layer's lock for that.
func activityAfterKeepers(l *layer.Layer) (layer.Activity, error) {
	activity, err := l.Activity()
	if err != nil || activity.Busy || !anyWatched(l.Space) {
		return activity, err
	}
	l.Close()
	AwaitKeepers(l.Space)
	if err := l.Lock(); err != nil {
		return activity, err
	}
	return l.Activity()
}

func anyWatched(sp space.Space) bool {
	return slices.ContainsFunc(noted(sp), func(id ID) bool { return id.Watched(sp) })
}

// resume does what is left of the work of commands that were killed.
func resume(l *layer.Layer) error {
	_ = checkpoint.Tidy(l.Space) // the next checkpoint needs the same room, and says what is wrong
	_ = remotes.CatchUp(l.Store) // likewise the next launch that lends
	return l.WithReserve(func() error { return history.Resume(l) })
}

// closeUnwatched clears all notes away, once no program runs and no watcher is left.
func closeUnwatched(l *layer.Layer, helpers []holders.Holder) error {
	if err := holders.End(helpers); err != nil {
		return err
	}
	unwatched, err := unwatchedRuns(l)
	if err != nil {
		return err
	}
	var done Settled
	if err := done.sendHome(l, dueAtEnd(l, unwatched, true)); err != nil {
		return err
	}
	for _, first := range unwatched {
		err = errors.Join(err, first.RecordUnknownEnd(l.Space))
	}
	for _, id := range noted(l.Space) {
		if err == nil {
			err = removeNote(l, id, &ending{found: done.Scan})
		}
	}
	return err
}

// unwatchedRuns lists the first checkpoints of the runs that have lost their watchers.
func unwatchedRuns(l *layer.Layer) (firsts []checkpoint.Checkpoint, err error) {
	all, err := checkpoint.All(l.Space)
	for c := range all {
		if StartsOpenRun(l, c) && !ID(c.PID).Watched(l.Space) {
			firsts = append(firsts, c)
		}
	}
	return firsts, err
}

// CatchUpOn does only what every command on a layer starts with.
func CatchUpOn(store space.Store, sp space.Space) error {
	l, err := Open(store, sp)
	if err == nil {
		l.Close()
	}
	return err
}

// Interrupted reports whether a transaction on the real home is under way, or was cut short.
func Interrupted(sp space.Space) bool { return disk.Exists(layer.JournalPath(sp)) }

// Abandon readies a space for removal: it leaves no half-done change in the real home, as the journal
// is about to go. Nothing else that is wrong with a layer may keep it, bar a newer format.
func Abandon(store space.Store, sp space.Space) error {
	if sp.Kind == space.Layered {
		if err := CatchUpOn(store, sp); fault.Is(err, fault.Unsupported) && !errors.Is(err, journal.ErrReadOnly) {
			return err
		}
		_ = worktrees.Unlock(sp, true) // git worktree unlock does the same
	}
	if !Interrupted(sp) {
		return nil
	}
	held, err := lock.Wait(sp.Root)
	if err != nil {
		return err
	}
	defer held.Release()
	// The journal alone can finish the home's part, whatever has become of the layer and its history.
	_, err = journal.Resume(layer.JournalPath(sp))
	if fault.Is(err, fault.ResourceLimit) && disk.RemoveTree(sp.Home()) == nil {
		_, err = journal.Resume(layer.JournalPath(sp))
	}
	if fault.Is(err, fault.Unsupported) || fault.Is(err, fault.ResourceLimit) {
		return err
	}
	return nil
}

// OpenLeased is Open, and also keeps the space from being removed or renamed meanwhile. Programs may go on in it.
func OpenLeased(store space.Store, sp space.Space) (l *layer.Layer, release func(), err error) {
	if err := layer.Check(sp); err != nil {
		return nil, nil, err
	}
	shared, err := lease.Share(sp)
	if err != nil {
		return nil, nil, err
	}
	if l, err = Open(store, sp); err != nil {
		shared.Release()
		return nil, nil, err
	}
	return l, func() { l.Close(); shared.Release() }, nil
}
