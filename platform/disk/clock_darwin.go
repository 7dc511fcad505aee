package disk

import "time"

// Now is the time by the clock that stamps files. No later change has an earlier stamp.
func Now() Time { return TimeOf(time.Now().UnixNano()) }
