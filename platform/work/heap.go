package work

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// KeepHeapTight makes the collector run more often as the heap grows. By default garbage may double
// it, and a memory limit would stall a command whose tree is too large to fit.
func KeepHeapTight() {
	if os.Getenv("GOGC") == "" {
		afterNextCollection(tighten)
	}
}

func tighten() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(garbagePercent(int64(live[0].Value.Uint64())))
	afterNextCollection(tighten)
}

// garbagePercent is how much garbage may gather beside so many live bytes.
func garbagePercent(live int64) int {
	const wantedHeap, least, most = 60 << 20, 15, 400
	return int(min(max((wantedHeap-live)*100/max(live, 1), least), most))
}

func afterNextCollection(do func()) {
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}
