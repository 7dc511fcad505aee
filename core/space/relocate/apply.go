package relocate

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Home finds and applies a move, durably, on a home at path. It stages in the empty directory scratch.
// If some entries are named, it changes no others.
func (m Move) Home(ctx context.Context, path, scratch string, only ...string) (Outcome, error) {
	if !m.Needed() {
		return Outcome{}, nil
	}
	home, err := disk.OpenDir(path)
	if err != nil {
		return Outcome{}, err
	}
	defer home.Close()
	listing, err := tree.Scan(ctx, home, func(string) func(*tree.Entry) string { return nil })
	if err != nil {
		return Outcome{}, err
	}
	if named := pathtable.SetOf(only); len(only) > 0 {
		listing.Entries = slices.DeleteFunc(listing.Entries, func(e *tree.Entry) bool { return !named[e.Path] && !e.Is(disk.Directory) })
	}
	listing.Entries.JoinHardLinks()
	plan, err := m.Find(ctx, home, listing.Entries)
	if err != nil {
		return Outcome{}, err
	}
	for dir := range listing.Shut {
		plan.NotRewritten = append(plan.NotRewritten, tree.Note{Path: dir, Reason: Unreadable})
	}
	tree.SortNotes(plan.NotRewritten)
	return plan.Outcome, plan.apply(ctx, home, scratch, func() error { return disk.SyncFileSystem(scratch) })
}

// Apply carries the plan out on a home that is still being built, and syncs nothing.
func (p Plan) Apply(ctx context.Context, home disk.Dir, scratch string) error {
	return p.apply(ctx, home, scratch, func() error { return nil })
}

// Every file is staged whole and renamed into place, so each is old or new whenever this stops.
func (p Plan) apply(ctx context.Context, home disk.Dir, scratch string, sync func() error) error {
	if len(p.changes) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp(scratch, "rehome")
	if err != nil {
		return err
	}
	stage, err := tree.NewBuilder(dir)
	if err != nil {
		return err
	}
	defer stage.Close()
	var paths []string // the staged entry named i belongs at paths[i]
	for _, names := range p.changes {
		if err := errors.Join(ctx.Err(), p.stage(home, stage, names, len(paths))); err != nil {
			return err
		}
		paths = append(paths, names...)
	}
	if err := sync(); err != nil {
		return err
	}
	for i, path := range paths {
		if err := replace(stage.Dir, strconv.Itoa(i), home, path); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(dir), sync())
}

func (p Plan) stage(home disk.Dir, stage *tree.Builder, names []string, first int) (err error) {
	e := &tree.Entry{Path: names[0]}
	if e.Status, err = home.Lstat(e.Path); err != nil {
		return err
	}
	if e.Is(disk.Symlink) {
		target, err := home.Readlink(e.Path)
		if err != nil {
			return err
		}
		e.Target, _ = p.move.link(e.Path, target)
		e.Path = strconv.Itoa(first)
		return stage.Add(e)
	}
	data, err := tree.ReadAll(home, e)
	if err != nil {
		return err
	}
	data, _ = p.move.Text(data)
	e.Path = strconv.Itoa(first)
	err = stage.Text(e, data)
	for i := 1; i < len(names) && err == nil; i++ {
		err = stage.Link(e.Path, strconv.Itoa(first+i))
	}
	return err
}

// replace leaves the directory's mode and times as they were.
func replace(stage disk.Dir, name string, home disk.Dir, path string) (err error) {
	parent, err := home.OpenDir(pathtable.Parent(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	was, err := parent.Stat()
	if err != nil {
		return err
	}
	if was.Mode&0o200 == 0 {
		if err := parent.Chmod(was.Mode | 0o200); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, parent.Chmod(was.Mode)) }()
	}
	if err := stage.Move(name, home, path); err != nil {
		return err
	}
	return parent.SetTimes(".", was.Accessed, was.Modified)
}
