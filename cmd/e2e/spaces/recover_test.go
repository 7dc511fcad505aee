package spaces

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestRecoverLeavesARunningRenameAlone(t *testing.T) {
	t.Parallel()
	for _, create := range [][]string{{"create", "s0"}, {"create", "s0", "--layer"}} {
		w := e2e.NewWorld(t)
		w.OK(create...)
		w.In("s0", `mkdir -p ~/.config; echo "$HOME" >~/.config/path`)
		var done atomic.Bool
		var recoverer sync.WaitGroup
		recoverer.Go(func() {
			for !done.Load() {
				if got := w.Run("recover", "--confirm", "stale-state"); got.Code != 0 {
					t.Errorf("recover exited %d: %s", got.Code, got.Stderr)
				}
			}
		})
		for i := 0; i < 40 && !t.Failed(); {
			switch got := w.Run("rename", fmt.Sprint("s", i), fmt.Sprint("s", i+1)); got.Code {
			case 0:
				i++
			case 5: // recover had the lease
			default:
				t.Errorf("rename exited %d: %s", got.Code, got.Stderr)
			}
		}
		done.Store(true)
		recoverer.Wait()
		if len(create) == 2 {
			w.In("s40", `test "$(cat ~/.config/path)" = "$HOME"`)
		}
	}
}
