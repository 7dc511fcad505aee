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

// change is Open for a command that edits the layer or the home. With nothing running
// it holds the space alone while do runs, and otherwise it works beside what runs.
func change(store space.Store, sp space.Space, do func(*Review) error) error {
	if err := layer.Check(sp); err != nil {
		return err
	}
	if done, err := changeLive(store, sp, do); done {
		return err
	}
	held, err := lease.Take(store, sp)
	// A launch may have begun just now, or be about to end.
	for tries := 3; fault.Is(err, fault.SpaceActive) && tries > 0; tries-- {
		if done, err := changeLive(store, sp, do); done {
			return err
		}
		held, err = lease.Take(store, sp)
	}
	if err != nil {
		return err
	}
	defer held.Release()
	l, err := runs.Open(store, sp)
	if err != nil {
		return err
	}
	defer l.Close()
	r, err := read(l)
	if err != nil {
		return err
	}
	return do(r)
}

// changeLive does nothing, and reports false, if no run is under way.
func changeLive(store space.Store, sp space.Space, do func(*Review) error) (done bool, err error) {
	if !(&ledger.Ledger{Space: sp}).Unsettled() && lock.Free(sp.LeasePath()) {
		return false, nil
	}
	l, release, err := runs.Hold(store, sp)
	if err != nil {
		return true, err
	}
	defer release()
	if activity, err := l.Activity(); err != nil || !activity.Running && !activity.Busy {
		return err != nil, err
	}
	r, err := read(l)
	if err == nil {
		r.live, err = true, r.found.Settle()
	}
	if err != nil {
		return true, err
	}
	return true, do(r)
}
