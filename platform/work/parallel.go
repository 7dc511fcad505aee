// Package work spreads long work over the machine's cores, and tells how far it has come.
package work

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// DiskWorkers is how many workers suit work on files. Two a core keep it busy
// while one waits for the disk. Past eight, they only queue for the journal.
func DiskWorkers() int { return min(2*runtime.GOMAXPROCS(0), 8) }

// Pool is a bounded set of workers, for tasks that find more tasks as they go.
type Pool struct{ group *errgroup.Group }

// Run runs a task and all that it shares out. The first failure ends their context, and is returned.
func Run(ctx context.Context, workers int, task func(context.Context, Pool) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	group.Go(func() error { return task(ctx, Pool{group}) })
	return group.Wait()
}

// Share hands a task to an idle worker. With none it runs the task itself, and the caller must pass its error on.
func (p Pool) Share(task func() error) error {
	if p.group.TryGo(task) {
		return nil
	}
	return task()
}

// Range calls do for 0 to n-1 on so many workers, until a call fails or ctx ends.
func Range(ctx context.Context, workers, n int, do func(ctx context.Context, i int) error) error {
	var next atomic.Int64
	drain := func(ctx context.Context) (err error) {
		for i := int(next.Add(1)) - 1; i < n && err == nil; {
			if err = ctx.Err(); err == nil {
				err = do(ctx, i)
			}
			i = int(next.Add(1)) - 1
		}
		return err
	}
	workers = min(workers, n)
	if workers <= 1 {
		return drain(ctx)
	}
	return Run(ctx, workers, func(ctx context.Context, pool Pool) (err error) {
		for range workers {
			err = cmp.Or(err, pool.Share(func() error { return drain(ctx) }))
		}
		return err
	})
}

// Map returns do(item) for each item, in order. It suits calls that are short.
func Map[In, Out any](items []In, do func(In) Out) []Out {
	const worthAThread = 16
	results := make([]Out, len(items))
	workers := min(runtime.GOMAXPROCS(0), 1+len(items)/worthAThread)
	_ = Range(context.Background(), workers, len(items), func(_ context.Context, i int) error {
		results[i] = do(items[i])
		return nil
	})
	return results
}

// Each calls do for every item, and returns the first item's error that there is.
func Each[In any](items []In, do func(In) error) error { return cmp.Or(Map(items, do)...) }

// Start begins do beside the caller, and returns what waits for its result, any number of times.
func Start[T any](do func() T) (wait func() T) {
	wait = sync.OnceValue(do)
	go wait()
	return wait
}
