package snapshot

import (
	"errors"
	"os"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Remove deletes a snapshot, damaged or not, and the contents that no other
// needs. One of a newer format is left alone. The space may be in use.
func Remove(store space.Store, name, label string) error {
	sp, release, err := openLocked(store, name, label)
	if err != nil {
		return err
	}
	defer release()
	// Until a snapshot has settled no other relies on its objects, so they may go with it.
	err = snapshotsOf(sp).Remove(store, label, read(sp, label).Damage, func() {
		_ = os.WriteFile(sp.SnapshotsDir()+untidyName, nil, 0o600) // a full disk must not prevent a removal
	})
	if err != nil {
		return err
	}
	return collect(sp)
}

// This file is there from the start of a removal until its objects are gone.
const untidyName = "/.removing"

func finishRemoval(sp space.Space) error {
	if !disk.Exists(sp.SnapshotsDir() + untidyName) {
		return nil
	}
	return collect(sp)
}

// Recover finishes every interrupted removal, and lists the marks that it cleared. Busy spaces are left alone.
func Recover(store space.Store) (cleared []string, failures error) {
	names, failures := store.Names()
	for _, name := range names {
		sp := store.At(name)
		mark := sp.SnapshotsDir() + untidyName
		if !disk.Exists(mark) {
			continue
		}
		release, err := lockSnapshots(sp)
		if err == nil {
			err = finishRemoval(sp)
			release()
		}
		if !disk.Exists(mark) {
			cleared = append(cleared, mark)
		} else if !fault.Is(err, fault.SpaceActive) {
			failures = errors.Join(failures, err)
		}
	}
	return cleared, failures
}

// collect deletes the objects that no snapshot needs.
func collect(sp space.Space) error {
	all, err := List(sp)
	if err != nil {
		return err
	}
	p, err := openPool(sp, all)
	if err != nil {
		return err
	}
	var indexes []pool.Digest
	for _, s := range all {
		if s.Damage != nil {
			return nil // what it needs is unknown
		}
		indexes = append(indexes, s.Index)
	}
	if done, err := p.Collect(indexes); !done {
		return err
	}
	return disk.RemoveTree(sp.SnapshotsDir() + untidyName)
}
