package work

import "testing"

func TestOnlyALargeHeapIsKeptTight(t *testing.T) {
	for liveMiB, want := range map[int64]int{0: 400, 15: 300, 30: 100, 60: 15, 4000: 15} {
		if got := garbagePercent(liveMiB << 20); got != want {
			t.Errorf("beside %d MiB it allows %d%%, not %d%%", liveMiB, got, want)
		}
	}
}
