package runs

import (
	"context"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/held"
	"example.com/quarters/core/layer/worktrees"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/watch"
)

// Watch looks after one run from its start to its end. The supervisor holds it while the launch lasts,
// and hands it to the keeper, as JSON and with its note, if programs stay.
type Watch struct {
	ID         ID
	Checkpoint int              // the run's first; zero if nothing passes through
	Interval   time.Duration    // between checkpoints; zero for never
	Written    []statefile.Name // the project and the writable shares
	Covers     *held.Covers
	Logins     []statefile.Name // the agents', both in the home and in the layer
	ExitStatus int              // of the launch's program, once that has ended

	Note *os.File `json:"-"`

	loginStamps       []disk.Stamp
	checkpointFailure atomic.Pointer[error]
}

// Tend does the work that goes on beside a run, until ctx ends. member gives a process that has the run's mounts.
func (w *Watch) Tend(ctx context.Context, l *layer.Layer, member func() int) {
	store, sp := l.Store, l.Space
	l.WatchArrivals(ctx, w.Note)
	go w.followFiles(ctx, store, sp, member)
	if w.Checkpoint != 0 && w.Interval > 0 {
		go w.saveAtIntervals(ctx, store, sp)
	}
}

// followFiles keeps the covers in place, and carries a change to a login or to git's config to the other side.
func (w *Watch) followFiles(ctx context.Context, store space.Store, sp space.Space, member func() int) {
	paths := append(w.Covers.Paths(), statefile.Paths(w.Logins)...)
	if len(paths) == 0 {
		return
	}
	// Carrying waits for the layer's lock, which mending must never do.
	due := make(chan struct{}, 1)
	defer close(due)
	go func() {
		for range due {
			_ = w.withLayer(ctx, store, sp, w.exchangeFiles) // the end of the run tries again, and can say what is wrong
		}
	}()
	watch.Paths(ctx, paths, func(news watch.News) {
		heldChanged := w.Covers.Mend(news, member())
		if w.loginsChanged() || heldChanged {
			select {
			case due <- struct{}{}:
			default:
			}
		}
	})
}

// NoteLogins remembers the logins as they are now. It is for the launch, which has just shown them to the run.
func (w *Watch) NoteLogins(paths []string) {
	w.Logins = statefile.Names(paths)
	w.loginsChanged()
}

func (w *Watch) loginsChanged() bool {
	before := w.loginStamps
	w.loginStamps = make([]disk.Stamp, len(w.Logins))
	for i, path := range w.Logins {
		if info, err := os.Stat(string(path)); err == nil {
			w.loginStamps[i] = disk.StampOf(info)
		}
	}
	return !slices.Equal(before, w.loginStamps)
}

func (w *Watch) saveAtIntervals(ctx context.Context, store space.Store, sp space.Space) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(w.Interval):
		}
		if err := w.withLayer(ctx, store, sp, w.saveAgain); ctx.Err() == nil {
			w.checkpointFailure.Store(&err)
		}
	}
}

// CheckpointFailure says why the latest checkpoint during the run failed, if it did.
func (w *Watch) CheckpointFailure() error {
	if failure := w.checkpointFailure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// withLayer does a piece of work under the layer's lock, unless the run has ended meanwhile.
func (w *Watch) withLayer(ctx context.Context, store space.Store, sp space.Space, do func(context.Context, *layer.Layer) error) error {
	l, err := layer.Open(store, sp)
	if err != nil {
		return err
	}
	defer l.Close()
	if ctx.Err() != nil {
		return nil
	}
	if err := resume(l); err != nil {
		return err
	}
	return do(ctx, l)
}

// exchangeFiles brings logins and git's config up to date on both sides. It also records the covers, so that a later command can tell the user's change to a covered file from the run's, should the watcher be killed.
func (w *Watch) exchangeFiles(_ context.Context, l *layer.Layer) error {
	if err := exchange(l, true); err != nil || w.Checkpoint == 0 {
		return err
	}
	first := w.startCheckpoint(l.Space)
	if first.Damage != nil {
		return first.Damage
	}
	return first.Rewrite(l.Space)
}

// startCheckpoint is the run's first checkpoint, with the paths that have been covered so far.
func (w *Watch) startCheckpoint(sp space.Space) checkpoint.Checkpoint {
	first := checkpoint.Load(sp, w.Checkpoint)
	first.Covered = w.Covers.Intact()
	return first
}

func (w *Watch) saveAgain(ctx context.Context, l *layer.Layer) error {
	first := w.startCheckpoint(l.Space)
	if first.Damage != nil {
		return first.Damage
	}
	if _, err := Save(ctx, l, first.Another(checkpoint.Interval)); err != nil {
		return err
	}
	found, err := l.Skim()
	if err != nil {
		return err
	}
	return worktrees.Lock(l, found)
}

// Follow is the keeper's part. It tends a run whose launch has returned, and settles it when its last program has ended.
// Just before that, with the layer locked, it calls ended.
func (w *Watch) Follow(store space.Store, sp space.Space, programs []proc.Process, ended func()) error {
	defer w.Note.Close()
	l, err := layer.Open(store, sp)
	if err != nil {
		return err
	}
	_, err = l.Ledger.Home()
	l.Close()
	if err != nil {
		return err
	}
	ctx, stopTending := context.WithCancel(context.Background())
	var member atomic.Int64
	w.Tend(ctx, l, func() int { return int(member.Load()) })
	left := w.ID.Remaining(sp, programs)
	for len(left.Programs) > 0 {
		for _, program := range left.Programs {
			member.Store(int64(program.PID))
			program.AwaitEnd()
		}
		left = w.ID.Remaining(sp, left.Helpers) // they may have started others
	}
	stopTending()
	if err := l.Lock(); err != nil {
		return err
	}
	defer l.Close()
	ended()
	_, err = w.Settle(l, left)
	return err
}
