package review

import (
	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/lock"
)

// editing is a review under which a command is about to change the layer or the home.
type editing struct {
	*Review
	live bool // programs run in the layer meanwhile
}

// edit calls do with the layer locked. With nothing running it has the space to itself, and otherwise it works beside what runs.
func edit(store space.Store, sp space.Space, do func(editing) error) error {
	if err := layer.Check(sp); err != nil {
		return err
	}
	// A launch may begin, or end, between the two looks.
	const tries = 4
	var err error
	for range tries {
		if done, err := editLive(store, sp, do); done {
			return err
		}
		var alone *lock.Lock
		alone, err = lease.Take(store, sp)
		if err == nil {
			defer alone.Release()
			return editIdle(store, sp, do)
		}
		if !fault.Is(err, fault.SpaceActive) {
			break
		}
	}
	return err
}

func editIdle(store space.Store, sp space.Space, do func(editing) error) error {
	l, err := runs.Open(store, sp)
	if err != nil {
		return err
	}
	defer l.Close()
	r, err := read(l)
	if err != nil {
		return err
	}
	return do(editing{Review: r})
}

// editLive does nothing, and reports false, if no run is under way.
func editLive(store space.Store, sp space.Space, do func(editing) error) (done bool, err error) {
	if !(&ledger.Ledger{Space: sp}).Unsettled() && lock.Free(sp.LeasePath()) {
		return false, nil
	}
	l, release, err := runs.OpenLeased(store, sp)
	if err != nil {
		return true, err
	}
	defer release()
	activity, err := l.Activity()
	if err != nil {
		return true, err
	}
	if !activity.Running && !activity.Busy {
		return false, nil
	}
	r, err := read(l)
	if err == nil {
		err = r.found.RecordBases()
	}
	if err != nil {
		return true, err
	}
	return true, do(editing{Review: r, live: true})
}

// pick is the review's. Only a running program excuses a row that is no longer as it was seen.
func (e editing) pick(sel Selection) (picked, error) {
	sel.Lenient = sel.Lenient && e.live
	return e.Review.pick(sel)
}
