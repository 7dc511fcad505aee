package snapshot

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Create snapshots a space's home, in which programs may run. An empty label means one made from the time.
func Create(ctx context.Context, store space.Store, name, label string, exclude []string, report work.Progress) (Snapshot, filter.Report, error) {
	sp, err := lifecycle.OpenShared(store, name)
	if err == nil {
		exclude, err = filter.ExcludeGlobs(exclude, sp.Home(), store.Host.Home())
	}
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	release, err := lockSnapshots(sp)
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	defer release()
	all, label, err := prepare(sp, label)
	if err == nil {
		err = finishRemoval(sp)
	}
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	t := taking{space: sp, all: all, label: label, report: report, exclude: exclude, live: true}
	s, kept, err := t.take(ctx, store)
	kept.Bound = boundDirs(store, name)
	return s, kept, err
}

// Preview is a dry run of Create. It takes no lease.
func Preview(ctx context.Context, store space.Store, name, label string, exclude []string) (Snapshot, filter.Report, error) {
	sp, err := lifecycle.OpenClean(store, name)
	if err == nil {
		exclude, err = filter.ExcludeGlobs(exclude, sp.Home(), store.Host.Home())
	}
	if err == nil {
		_, label, err = prepare(sp, label)
	}
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	s := begin(sp, label)
	home, err := filter.Select(ctx, sp.Home(), filter.Options{Credentials: true, Exclude: exclude})
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	defer home.Close()
	s.Entries, s.Bytes = len(home.Entries), home.Entries.Bytes()
	kept := home.Report()
	kept.Bound = boundDirs(store, name)
	return s, kept, nil
}

func boundDirs(store space.Store, name string) []string {
	bindings, _ := binding.Load(store) // they are only named
	return bindings.Of(name)
}

func prepare(sp space.Space, label string) ([]Snapshot, string, error) {
	all, err := List(sp)
	if label == "" {
		label = snapshotsOf(sp).FreshName("")
	}
	return all, label, cmp.Or(err, snapshotsOf(sp).CheckFree(label))
}

func begin(sp space.Space, label string) Snapshot {
	return Snapshot{
		Header: statefile.Header{Version: formatVersion}, Label: label,
		CreatedUnixNS: time.Now().UnixNano(), Origin: relocate.Origin(sp.Root),
	}
}

// taking is a snapshot being made, by the holder of the space's lease or of its snapshots' lock.
type taking struct {
	space   space.Space
	all     []Snapshot
	label   string
	report  work.Progress
	exclude []string
	live    bool // programs may be writing to the home
	// recheck is for a home that is about to be replaced: each object that it relies on is read first.
	recheck bool
	// successor, if set, is the snapshot that replaces all of it.
	successor *opened
	// then, if set, gets the tree once it is staged, and says when the snapshot is published.
	then func(saved pool.Tree, leftOut []tree.Note, publish func() error) error

	saved pool.Tree
	pool  *pool.Pool
	last  pool.Index
}

func (t *taking) take(ctx context.Context, store space.Store) (Snapshot, filter.Report, error) {
	s := begin(t.space, t.label)
	s.Exclude = statefile.Names(t.exclude)
	recalled := work.Start(t.recall)
	home, err := filter.Select(ctx, t.space.Home(), filter.Options{Credentials: true, Exclude: t.exclude})
	if err == nil {
		defer home.Close()
	}
	if err := errors.Join(err, recalled()); err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	scratch, err := store.Scratch()
	if err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	defer scratch.Close()
	if err := t.stage(ctx, &s, home, scratch.Dir+"/new"); err != nil {
		return Snapshot{}, filter.Report{}, err
	}
	kept, publish := home.Report(), func() error { return t.publish(s, scratch.Dir+"/new") }
	if t.then != nil {
		home.Entries = nil // building a home takes as much memory again
		return s, kept, t.then(t.saved, home.LeftOut, publish)
	}
	return s, kept, publish()
}

// recall finds the last snapshot. Without a sound one, every file is read.
func (t *taking) recall() (err error) {
	if t.pool == nil {
		if t.pool, err = openPool(t.space, t.all); err != nil {
			return err
		}
	}
	if len(t.all) > 0 {
		last := t.all[len(t.all)-1]
		t.last, _ = t.pool.Index(last.Index, last.Created())
	}
	return nil
}

func (t *taking) stage(ctx context.Context, s *Snapshot, home *filter.Selection, staged string) error {
	objects, err := t.pool.NewBatch(staged + batchName)
	if err != nil {
		return err
	}
	defer objects.Close()
	objects.Recheck = t.recheck
	s.Entries, s.Bytes = len(home.Entries), home.Entries.Bytes()
	saving := pool.Saving{Root: home.Home, Entries: home.Entries, Earlier: t.last, Live: t.live, Meter: tree.NewMeter(s.Entries, s.Bytes, t.report)}
	if t.successor != nil {
		unsure, err := t.successor.readUnsure(home.Entries)
		saving.Successor = &unsure
		if err != nil {
			return err
		}
	}
	var missed []tree.Note
	if s.Index, missed, err = objects.Add(ctx, saving); err != nil {
		return err
	}
	if err := noteMissed(s, home, missed); err != nil {
		return err
	}
	s.AddedBytes, t.saved = objects.Bytes(), objects.Last()
	if err := snapshotsOf(t.space).Describe(staged, s); err != nil {
		return err
	}
	written, err := objects.Seal()
	return errors.Join(err, disk.SyncAll(append(written, snapshotsOf(t.space).Record(staged), staged)), ctx.Err())
}

// noteMissed records the files that kept changing. One that cannot be read stops the snapshot, as no later one would get it either.
func noteMissed(s *Snapshot, home *filter.Selection, missed []tree.Note) error {
	for _, note := range missed {
		if note.Reason == pool.Unreadable {
			if err := tree.Read(home.Home, home.Entries.At(note.Path)[0], func(tree.Source) error { return nil }); err != nil {
				return err
			}
		}
	}
	home.LeftOut = append(home.LeftOut, missed...)
	tree.SortNotes(home.LeftOut)
	for _, note := range home.LeftOut {
		if note.Reason == tree.Restless || note.Reason == pool.Unreadable {
			s.Missed = append(s.Missed, statefile.Name(note.Path))
		}
	}
	return nil
}

func (t *taking) publish(s Snapshot, staged string) error {
	if len(t.all) == 0 {
		if err := disk.Sync(t.space.Root); err != nil {
			return err
		}
	}
	if err := snapshotsOf(t.space).Publish(staged, s.Label); err != nil {
		return err
	}
	_ = moveIntoPool(t.space, s) // the snapshot is whole either way, and the next command settles it
	return nil
}
