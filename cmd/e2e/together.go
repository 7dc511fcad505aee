package e2e

import (
	"strings"
	"sync"
	"sync/atomic"
)

// Together runs quarters that many times at once.
func (w *World) Together(times int, args func(i int) []string) []Result {
	results := make([]Result, times)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = w.Run(args(i)...) })
	}
	group.Wait()
	return results
}

// Looking runs status over and over. No look may fail, or see a space half made or half removed.
func (w *World) Looking() (stop func()) {
	var done atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for !done.Load() {
			if got := w.Run("status", "--json"); got.Code != 0 || strings.Contains(got.Stdout, "unhealthy") {
				w.T.Errorf("a look gave %+v", got)
			}
		}
	})
	return func() { done.Store(true); group.Wait() }
}
