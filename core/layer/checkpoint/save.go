package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Saving asks for a checkpoint.
type Saving struct {
	Checkpoint // its kind, its run and its rules
	Roots      []Root
	// From is the checkpoint that a restore is about to read.
	From int
	// Replaced are, for each root, the paths that a restore is about to replace. They are saved however they look.
	Replaced map[Root]pool.Differences
	// Objects is the pool, if the caller has it open already. A second listing of a large one takes much memory.
	Objects *pool.Pool
	// OnlyRestored has it hold no more than the paths in Restored.
	OnlyRestored bool
	Progress     work.Progress
	// Finish completes the record, once the trees are saved.
	Finish func(*Checkpoint) error
}

// Save makes a checkpoint. One of kind Interval is made only if something has changed; if not, its Number is zero.
func (x Context) Save(ctx context.Context, s Saving) (Checkpoint, error) {
	c, began := s.Checkpoint, time.Now()
	c.CreatedUnixNS, c.PID = began.UnixNano(), os.Getpid()
	lastDamage := work.Start(func() time.Time {
		if s.Objects != nil {
			return time.Time{} // it would not know what a patrol finds now
		}
		return pool.Patrol(poolDir(x.Space), began)
	})
	defer lastDamage()
	earlier, last, err := x.latest(s)
	if err != nil {
		return c, err
	}
	c.Trees = slices.Clone(earlier)
	changed := map[int]*look{}
	for i, root := range s.Roots {
		l := x.lookToSave(s, root, earlier[i].Kept)
		defer l.close()
		if err := l.scan(ctx); err != nil {
			return c, err
		}
		// What a restore is about to replace must be in the pool for certain.
		isSound := !time.Unix(0, earlier[i].TakenUnixNS).Before(lastDamage()) && s.From == 0
		if !isSound || !l.unchangedSince(earlier[i]) || !pool.Holds(poolDir(x.Space), earlier[i].Index) {
			changed[i] = l
		}
	}
	c.Repeats = len(changed) == 0
	if !c.Repeats {
		if err := x.store(ctx, &c, changed, s); err != nil {
			return c, err
		}
	}
	if c.Kind == Interval && slices.EqualFunc(c.Trees, earlier, func(a, b Tree) bool { return a.Index == b.Index }) {
		return Checkpoint{}, nil
	}
	if s.Finish != nil {
		if err := s.Finish(&c); err != nil {
			return c, err
		}
	}
	if c.Kind == Launch {
		c.begin(x.Space)
	}
	c.Number = last + 1
	if c.Repeats {
		// A launch is not to wait for the disk, when a crash can lose nothing that an earlier record lacks.
		return c, statefile.SaveUnsynced(recordPath(x.Space, c.Number), formatVersion, &c)
	}
	return c, c.Rewrite(x.Space)
}

// begin notes how things stand just before a run starts.
func (c *Checkpoint) begin(sp space.Space) {
	if !c.Off {
		fillReserve(sp)
	}
	for _, covered := range c.Covered {
		c.Held = append(c.Held, Held{covered.Path, inodeAbove(covered.Path)})
	}
	c.BegunFileNS = disk.Now().Nanoseconds()
}

func (x Context) lookToSave(s Saving, root Root, kept []statefile.Name) *look {
	l := x.newLook(&s.Checkpoint, root, kept)
	l.replaced = s.Replaced[root]
	if s.OnlyRestored {
		// No tree has an entry of this name. It keeps the part of a tree with nothing to restore from being the whole.
		part := []statefile.Name{".."}
		for _, path := range s.Restored {
			if rel, inside := disk.Below(string(path), string(root.Path)); inside {
				part = append(part, statefile.Name(cmp.Or(rel, ".")))
			}
		}
		l.limitTo(part)
	}
	return l
}

// latest finds each root as it was last saved, and the highest number in use.
func (x Context) latest(s Saving) (trees []Tree, last int, err error) {
	all, err := All(x.Space)
	trees = make([]Tree, len(s.Roots))
	for c := range all {
		last = max(last, c.Number)
		for _, t := range c.Trees {
			i := slices.Index(s.Roots, t.Root)
			if i >= 0 && trees[i].Path == "" && c.Off == s.Off && t.Part == nil {
				trees[i] = t
			}
		}
		if !slices.ContainsFunc(trees, func(t Tree) bool { return t.Path == "" }) {
			break
		}
	}
	return trees, last, err
}

// store puts the changed trees into the pool, as one batch.
func (x Context) store(ctx context.Context, c *Checkpoint, changed map[int]*look, s Saving) (err error) {
	staged := Dir(x.Space) + "/.new"
	if err := errors.Join(disk.MakePrivate(Dir(x.Space)), disk.RemoveTree(staged)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, disk.RemoveTree(staged)) }()
	objects := s.Objects
	if objects == nil {
		if objects, err = pool.Open(poolDir(x.Space)); err != nil {
			return err
		}
	}
	batch, err := objects.NewBatch(staged)
	if err != nil {
		return err
	}
	defer batch.Close()
	entries, bytes := 0, int64(0)
	for _, l := range changed {
		if err := l.askGit(ctx, map[string]bool{}); err != nil {
			return err
		}
		l.Entries.JoinHardLinks()
		entries, bytes = entries+len(l.Entries), bytes+l.Entries.Bytes()
	}
	meter := tree.NewMeter(entries, bytes, s.Progress)
	for i, l := range changed {
		before, _ := c.Trees[i].open(objects) // without it, every file is read
		if c.Trees[i], err = l.save(ctx, batch, before, meter); err != nil {
			return err
		}
	}
	written, err := batch.Seal()
	if err != nil || len(written) == 0 {
		return err
	}
	if err := disk.SyncAll(written); err != nil {
		return err
	}
	if t, known := loadTally(x.Space); known {
		t.Used += batch.Room()
		t.save(x.Space)
	}
	return pool.MoveIn(staged, poolDir(x.Space), strconv.FormatInt(c.CreatedUnixNS, 10))
}

func (l *look) save(ctx context.Context, batch *pool.Batch, before pool.Index, meter *tree.Meter) (t Tree, err error) {
	t = Tree{Root: l.root, TakenUnixNS: l.taken.UnixNano(), Print: l.print(), LeftOut: l.leftOut(), GitDirs: statefile.Names(l.gitDirs)}
	if l.part != nil {
		t.Part = statefile.Names(slices.Sorted(maps.Keys(l.part)))
	}
	if !l.opened {
		return t, nil
	}
	for _, path := range slices.Sorted(maps.Keys(l.spared)) {
		t.Kept = append(t.Kept, statefile.Name(path))
	}
	saving := pool.Saving{Root: l.dir, Entries: l.Entries, Earlier: before, AboutToGo: l.replaced.Has, Live: true, Meter: meter}
	var passedOver []tree.Note
	t.Index, passedOver, err = batch.Add(ctx, saving)
	for _, note := range passedOver {
		t.LeftOut = append(t.LeftOut, Note{statefile.Name(note.Path), reasonOf(note.Reason)})
	}
	t.LeftOut = l.leaveOutTornDatabases(t.LeftOut)
	return t, err
}

// open finds the saved tree. It is empty if the root was not there.
func (t Tree) open(objects *pool.Pool) (pool.Index, error) {
	if t.Index == (pool.Digest{}) {
		return pool.Index{}, nil
	}
	return objects.Index(t.Index, time.Unix(0, t.TakenUnixNS))
}

// Another asks for a checkpoint of the same trees, for the same run.
func (c Checkpoint) Another(kind Kind) Saving {
	next := Checkpoint{Kind: kind, Command: c.Command, Directory: c.Directory, Skip: c.Skip, Unreached: c.Unreached, Off: c.Off}
	return Saving{Checkpoint: next, Roots: c.Roots()}
}
