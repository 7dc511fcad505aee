package snapshot

import (
	"errors"
	"fmt"
	"os"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/lock"
)

// opened is a snapshot with its index found.
type opened struct {
	Snapshot
	index pool.Index
	tree  pool.Tree // as much as has been read
	space space.Space
	pool  *pool.Pool
	all   []Snapshot
}

func open(sp space.Space, label string) (o opened, err error) {
	if o.Snapshot, err = find(sp, label); err != nil || o.Damage != nil {
		return o, errors.Join(err, o.Damage)
	}
	if o.all, err = List(sp); err != nil {
		return o, err
	}
	if o.pool, err = openPool(sp, o.all); err != nil {
		return o, err
	}
	o.space = sp
	o.index, err = o.pool.Index(o.Index, o.Created())
	return o, o.damaged(err)
}

func (o *opened) readAll() (err error) {
	o.tree, err = o.index.Tree()
	return o.damaged(err)
}

// readUnsure passes over the files that are the same in a list of the home.
func (o *opened) readUnsure(home tree.List) (pool.Unsure, error) {
	unsure, err := o.index.Beside(home)
	o.tree = unsure.Saved
	return unsure, o.damaged(err)
}

func (o opened) damaged(err error) error {
	if err == nil {
		return nil
	}
	return snapshotsOf(o.space).Damaged(o.Label, err)
}

func (o opened) lost(paths []string) error {
	return o.damaged(fmt.Errorf("%w: %s", pool.ErrAltered, human.List(paths, 5)))
}

// openLocked is for work that leaves the home alone. Sharing the lease keeps
// out whatever takes it alone, and a lock on the directory keeps out the rest.
func openLocked(store space.Store, name, label string) (sp space.Space, release func(), err error) {
	if sp, err = lifecycle.OpenClean(store, name); err != nil {
		return sp, nil, err
	}
	if _, err := find(sp, label); err != nil {
		return sp, nil, err
	}
	release, err = lockSnapshots(sp)
	return sp, release, err
}

func lockSnapshots(sp space.Space) (release func(), err error) {
	shared, err := lease.Share(sp)
	if err != nil {
		return nil, err
	}
	var held *lock.Lock
	if err = os.MkdirAll(sp.SnapshotsDir(), 0o700); err == nil {
		held, err = lock.Try(sp.SnapshotsDir(), lock.Exclusive)
	}
	if errors.Is(err, lock.ErrBusy) {
		err = fault.New(fault.SpaceActive, "the snapshots of %q are in use by another command", sp.Name).
			WithHint("try again when it has finished")
	}
	if err != nil {
		shared.Release()
		return nil, err
	}
	return func() { held.Release(); shared.Release() }, nil
}
