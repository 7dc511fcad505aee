package work

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestRangeCallsEachNumberOnce(t *testing.T) {
	for workers := range 5 {
		calls := make([]int, 1000)
		err := Range(t.Context(), workers, len(calls), func(_ context.Context, i int) error { calls[i]++; return nil })
		if err != nil || slices.Min(calls) != 1 || slices.Max(calls) != 1 {
			t.Errorf("%d workers made %d to %d calls a number, and ended with %v", workers, slices.Min(calls), slices.Max(calls), err)
		}
	}
}

func TestAFailureEndsTheOtherWorkersOfARange(t *testing.T) {
	const workers = 4
	for failing := range workers {
		var begun sync.WaitGroup
		begun.Add(workers) // a call more than that panics
		err := Range(t.Context(), workers, 100, func(ctx context.Context, i int) error {
			begun.Done()
			begun.Wait()
			if i == failing {
				return errors.ErrUnsupported
			}
			<-ctx.Done()
			return nil
		})
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("call %d failed, and the range ended with %v", failing, err)
		}
	}
}

func TestTasksShareMoreTasksThanThereAreWorkers(t *testing.T) {
	var leaves atomic.Int64
	var branch func(Pool, int) error
	branch = func(pool Pool, depth int) error {
		if depth == 0 {
			leaves.Add(1)
			return nil
		}
		below := func() error { return branch(pool, depth-1) }
		return errors.Join(pool.Share(below), pool.Share(below))
	}
	err := Run(t.Context(), 3, func(_ context.Context, pool Pool) error { return branch(pool, 10) })
	if err != nil || leaves.Load() != 1<<10 {
		t.Errorf("reached %d leaves, and ended with %v", leaves.Load(), err)
	}
}

func TestStartRunsOnceWithoutBeingAwaited(t *testing.T) {
	ran := make(chan struct{})
	wait := Start(func() int { close(ran); return 7 })
	<-ran
	if first, again := wait(), wait(); first != 7 || again != 7 {
		t.Errorf("got %d, then %d", first, again)
	}
}
