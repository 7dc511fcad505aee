package disk

import "golang.org/x/sys/unix"

// Now is the time by the clock that stamps files, which lags behind the system's. No later change has an earlier stamp.
func Now() Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // every kernel has that clock
	return Time(now)
}
