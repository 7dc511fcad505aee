package snapshot

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Restore puts some paths of a space's home back as a snapshot has them or, with none, the whole home: all of
// it or nothing. It returns the snapshot that it first made, which has no label if the paths needed no change.
// The report's LeftOut is what that one lacks, and the rest is of the restored home.
func Restore(ctx context.Context, store space.Store, name, label string, paths []string, report work.Progress) (Snapshot, filter.Report, error) {
	if err := remakeHome(store, name, label); err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	sp, held, err := lifecycle.OpenAlone(store, name)
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	defer held.Release()
	if err := lifecycle.CheckNoMounts(sp, sp.Home()); err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	from, err := open(sp, label)
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	scratch, err := store.Scratch()
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	defer scratch.Close()
	// Swapping the home would lose what the snapshot knows nothing of.
	if len(paths)+len(from.Exclude)+len(from.Missed) > 0 {
		return from.restorePaths(ctx, store, paths, scratch.Dir, report)
	}
	done, t := filter.Report{Entries: from.Entries, Bytes: from.Bytes}, from.savingHome(half(report, 0))
	t.successor = &from
	// The home's own snapshot is published once nothing but the change itself can fail.
	t.then = func(now pool.Tree, leftOut []tree.Note, publish func() error) (err error) {
		if p, ok := from.planInPlace(now, leftOut); ok {
			return p.run(ctx, store, journal.Plan{Home: sp.Home(), Prepared: publish, Progress: half(report, 1)})
		}
		done.Outcome, err = from.replaceHome(ctx, scratch.Dir, publish, half(report, 1))
		return err
	}
	replaced, kept, err := t.take(ctx, store)
	done.LeftOut = kept.LeftOut
	return replaced, done, err
}

// savingHome is the snapshot of the home that a restore is about to change.
func (o opened) savingHome(report work.Progress) *taking {
	return &taking{space: o.space, all: o.all, label: snapshotsOf(o.space).FreshName("pre-restore-"), report: report, pool: o.pool, recheck: true}
}

// replaceHome builds the snapshot's home beside the present one, calls prepared, and swaps the two.
func (o opened) replaceHome(ctx context.Context, scratch string, prepared func() error, report work.Progress) (moved relocate.Outcome, err error) {
	staged := scratch + "/home"
	err = disk.Durably(scratch, func() (err error) {
		if err = o.build(ctx, staged, report); err == nil {
			// The space may have had another name when the snapshot was made.
			moved, err = relocate.NewMove(o.Origin, o.space).Home(ctx, staged, scratch)
		}
		return err
	})
	if err == nil {
		err = prepared()
	}
	if err == nil {
		err = keepingTime(staged, o.space.Home(), swapIn)
	}
	if err == nil {
		err = disk.Sync(o.space.Root)
	}
	return moved, err
}

// keepingTime moves a directory to another parent, which xfs takes for a change to it.
func keepingTime(from, to string, move func(from, to string) error) error {
	before, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := move(from, to); err != nil {
		return err
	}
	_ = os.Chtimes(to, time.Time{}, before.ModTime()) // the restore has been made, and must not fail for this
	return nil
}

// swapIn takes two steps where there is no exchange. A kill between them
// leaves no home, and both snapshots, from which a restore makes one again.
func swapIn(staged, home string) error {
	if err := disk.Exchange(staged, home); !disk.LacksRenameFlag(err) {
		return err
	}
	aside := staged + ".old"
	if err := os.Rename(home, aside); err != nil {
		return err
	}
	if err := os.Rename(staged, home); err != nil {
		return errors.Join(err, os.Rename(aside, home))
	}
	return nil
}

// remakeHome lets a space whose home was deleted open again, as that is when a snapshot is needed most.
func remakeHome(store space.Store, name, label string) error {
	sp, err := store.Open(name)
	if !fault.Is(err, fault.CorruptState) || disk.Exists(sp.Home()) {
		return nil
	}
	if _, err := find(sp, label); err != nil {
		return err
	}
	return os.Mkdir(sp.Home(), 0o700)
}

// half shows work as the first or the second half of the whole.
func half(report work.Progress, which int64) work.Progress {
	return func(done, total int64) { report.Report(which*total+done, 2*total) }
}

func (o opened) build(ctx context.Context, path string, report work.Progress) error {
	if err := cmp.Or(o.readAll(), os.Mkdir(path, 0o700)); err != nil {
		return err
	}
	home, err := tree.NewBuilder(path)
	if err != nil {
		return err
	}
	defer home.Close()
	meter := tree.NewMeter(o.Entries, o.Bytes, report)
	err = home.Build(ctx, o.tree.Entries, meter, func(e *tree.Entry) error {
		err := o.tree.Open(ctx, e, func(source tree.Source) error { return home.Copy(ctx, e, source, tree.Packed, meter) })
		if errors.Is(err, pool.ErrAltered) {
			return o.lost([]string{e.Path})
		}
		return err
	})
	if err != nil {
		return err
	}
	return home.Finish(ctx)
}
