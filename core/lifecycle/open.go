package lifecycle

import (
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/lock"
)

// OpenClean opens a space that is to be copied.
func OpenClean(store space.Store, name string) (space.Space, error) {
	sp, err := store.Open(name)
	if err == nil && sp.Kind != space.Clean {
		err = fault.New(fault.Unsupported, "space %q is layered, and has no home of its own to copy", name).
			WithHint("copies are for clean spaces; see what waits in this one with: quarters home %s", name)
	}
	return sp, err
}

// OpenAlone opens a clean space and takes its lease alone, with any interrupted rename or restore finished.
func OpenAlone(store space.Store, name string) (space.Space, *lock.Lock, error) {
	sp, err := OpenClean(store, name)
	if err != nil {
		return sp, nil, err
	}
	held, err := lease.Take(store, sp)
	if err != nil {
		return sp, nil, err
	}
	if _, err := finishInterrupted(store, sp); err != nil {
		held.Release()
		return sp, nil, err
	}
	return sp, held, nil
}

// OpenShared is OpenClean for work that shares the space with its programs. It needs
// the space alone only if an interrupted rename or restore has to be finished first.
func OpenShared(store space.Store, name string) (space.Space, error) {
	sp, err := OpenClean(store, name)
	if err == nil && len(unfinished(sp)) > 0 {
		err = finishInterruptedOf(store, name)
	}
	return sp, err
}

// RestoreJournalPath is the journal of a restore of some paths in a clean home.
func RestoreJournalPath(sp space.Space) string { return sp.Root + "/restore.json" }
