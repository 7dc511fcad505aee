package disk

import (
	"testing"
	"time"
)

func TestAFileThatJustChangedIsReadAgain(t *testing.T) {
	t.Parallel()
	now := time.Unix(1000, 500e6)
	for changed, want := range map[Time]bool{
		{Sec: 1000, Nsec: 496e6}: false, {Sec: 1000, Nsec: 400e6}: true, {Sec: 999}: false, {Sec: 998}: true, {Sec: 2000, Nsec: 1}: false,
	} {
		if AtRest(changed, now) != want {
			t.Errorf("AtRest(%v) is not %v", changed, want)
		}
	}
}
