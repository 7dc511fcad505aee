package lifecycle

import (
	"errors"
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
)

// Recover clears what interrupted commands left, and lists it. It leaves running commands alone.
func Recover(store space.Store) ([]string, error) {
	cleared, err := store.Sweep()
	renames, renameErr := finishAllInterrupted(store)
	applies, applyErr := finishApplies(store)
	return slices.Concat(cleared, renames, applies), errors.Join(err, renameErr, applyErr, binding.Tidy(store))
}

// overtaken reports whether err only says that another command is at work on a space, or has moved it since it was listed.
func overtaken(store space.Store, sp space.Space, err error) bool {
	if fault.Is(err, fault.SpaceActive) {
		programs, err := holders.Find(store, sp)
		return err == nil && len(programs) == 0
	}
	return fault.Is(err, fault.NotFound) || !disk.Exists(sp.Root)
}

func finishApplies(store space.Store) (finished []string, failures error) {
	spaces, failures := store.List()
	for _, listed := range spaces {
		if listed.Kind != space.Layered {
			continue
		}
		interrupted := runs.Interrupted(listed.Space)
		err := runs.CatchUpOn(store, listed.Space)
		goneMeanwhile := err != nil && !disk.Exists(listed.Root)
		overLostHome := fault.Is(err, fault.NotFound) && !runs.Interrupted(listed.Space)
		if goneMeanwhile || overLostHome {
			continue
		}
		failures = errors.Join(failures, err)
		if err == nil && interrupted {
			finished = append(finished, layer.JournalPath(listed.Space))
		}
	}
	return finished, failures
}

// finishAllInterrupted finishes every interrupted rename and restore, and lists the records that it cleared.
func finishAllInterrupted(store space.Store) (cleared []string, failures error) {
	names, failures := store.Names()
	for _, name := range names {
		records := unfinished(store.At(name))
		if len(records) == 0 {
			continue
		}
		switch err := finishInterruptedOf(store, name); {
		case err == nil:
			cleared = append(cleared, records...)
		case overtaken(store, store.At(name), err):
		default:
			failures = errors.Join(failures, fmt.Errorf("finish what was interrupted in %q: %w", name, err))
		}
	}
	return cleared, failures
}

func finishInterruptedOf(store space.Store, name string) error {
	sp, err := store.Open(name)
	if err != nil {
		return err
	}
	held, err := lease.Take(store, sp)
	if err != nil {
		return err
	}
	defer held.Release()
	_, err = finishInterrupted(store, sp)
	return err
}

// unfinished lists the records by which an interrupted rename or restore shows.
func unfinished(sp space.Space) []string {
	records := append(renameDrafts(sp), sp.Root+movedFromName, RestoreJournalPath(sp), RestoreJournalPath(sp)+".new")
	return slices.DeleteFunc(records, func(path string) bool { return !disk.Exists(path) })
}
