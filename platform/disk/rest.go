package disk

import "time"

// ClockTick is more than the step of the clock by which files are stamped.
const ClockTick = 20 * time.Millisecond

// AtRest reports whether the times of a file that last changed then can be relied on by a look at that moment.
// They move in ticks, so a file that changed just before the look could change again and keep its time.
func AtRest(changed Time, at time.Time) bool {
	tick := ClockTick
	if changed.Nsec == 0 {
		tick = 2 * time.Second // the file system keeps whole seconds
	}
	return time.Unix(changed.Sec, changed.Nsec).Add(tick).Before(at)
}

// NotBefore reports whether a file's time may stand for a moment at or after one that Now gave, in nanoseconds.
func (t Time) NotBefore(moment int64) bool {
	if t.Nsec == 0 {
		return t.Sec >= TimeOf(moment).Sec // the file system keeps whole seconds
	}
	return t.Nanoseconds() >= moment
}
