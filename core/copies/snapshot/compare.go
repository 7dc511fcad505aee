package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/disk"
)

// Comparison says what restoring a snapshot would do.
type Comparison struct {
	rollback.Changes
	// Chosen are the differences at the paths that were asked for, in order.
	Chosen []pool.Difference

	from  opened
	table *pathtable.Table
}

// Compare sets a snapshot beside the home, at some paths or all. The space may be in use.
func Compare(ctx context.Context, store space.Store, name, label string, paths []string) (*Comparison, error) {
	sp, release, err := openLocked(store, name, label)
	if err != nil {
		return nil, err
	}
	defer release()
	from, err := open(sp, label)
	if err != nil {
		return nil, err
	}
	return from.compare(ctx, store.Host, paths)
}

func (o opened) compare(ctx context.Context, h hostenv.Host, paths []string) (*Comparison, error) {
	home, err := filter.Select(ctx, o.space.Home(), filter.Options{Credentials: true, Exclude: statefile.Paths(o.Exclude)})
	if err != nil {
		return nil, err
	}
	defer home.Close()
	unsure, err := o.readUnsure(home.Entries)
	if err != nil {
		return nil, err
	}
	c := &Comparison{from: o, table: pathtable.New(), Changes: rollback.Changes{
		Root: o.space.Home(), Home: o.space.Home(), Saved: o.tree, Backwards: true, Unknown: pathtable.SetOf(statefile.Paths(o.Missed)),
	}}
	for _, note := range home.LeftOut {
		c.Unknown[note.Path] = true
	}
	if c.All, err = o.tree.Compare(ctx, home.Home, unsure.Now, c.Unknown); err != nil {
		return nil, err
	}
	c.All = slices.DeleteFunc(c.All, func(d pool.Difference) bool { return c.onlyRenamed(ctx, d) })
	var names []string
	for _, path := range paths {
		name := nameInHome(path, o.space.Home(), h.Home())
		if (o.tree.Find(name) == nil && home.Entries.At(name) == nil) || pathtable.AtOrBelow(c.Unknown, name) {
			return nil, fault.New(fault.NotFound, "%q is neither in the snapshot %q nor in what one would hold now", path, o.Label).
				WithHint("see what differs with: quarters snapshot diff %s %s", o.space.Name, o.Label)
		}
		names = append(names, name)
	}
	c.Chosen = slices.DeleteFunc(slices.Clone(c.All), func(d pool.Difference) bool {
		return names != nil && !slices.ContainsFunc(names, func(name string) bool { return name == "." || disk.Within(d.Path, name) })
	})
	return c, nil
}

// nameInHome reads ~/x, a relative path, or one that starts with either home: a shell on the host expands ~ to its own.
func nameInHome(typed string, homes ...string) string {
	if typed == "" {
		return ".."
	}
	path := settings.ExpandHome(typed, homes[0])
	for _, home := range homes {
		if name, inside := disk.Below(path, home); inside {
			return cmp.Or(name, ".")
		}
	}
	return path
}

// onlyRenamed reports whether a file or a link differs in nothing but the path of a space that has been renamed since.
func (c *Comparison) onlyRenamed(ctx context.Context, d pool.Difference) bool {
	const largest = 4 << 20
	move := relocate.NewMove(c.from.Origin, c.from.space)
	keptItsMode := d.Was != nil && d.Now != nil && d.Was.Mode == d.Now.Mode
	if !move.Needed() || !keptItsMode || d.Was.Is(disk.Directory) {
		return false
	}
	saved, err := c.Saved.Read(ctx, d.Was, largest)
	now := []byte(d.Now.Target)
	if err == nil && d.Now.Is(disk.Regular) {
		now, err = disk.Read(c.Abs(d.Path), largest)
	}
	moved, _ := move.Text(saved)
	return err == nil && bytes.Equal(moved, now)
}

// Files lists the chosen differences, each by itself.
func (c *Comparison) Files() []change.Row { return c.Changes.Files(c.Chosen) }

// Diff shows one of Files. It shows no secret value, and nothing of a credential.
func (c *Comparison) Diff(ctx context.Context, file change.Row) (change.Diff, error) {
	name := nameInHome(file.Path, c.Root)
	diff, err := c.Changes.Diff(ctx, c.All.At(name)[0], secret.NewMasker(c.from.space.Key()))
	if errors.Is(err, pool.ErrAltered) {
		err = c.from.lost([]string{name})
	}
	if c.table.Of(name).HoldsLogins() && name != ".ssh/config" && len(diff.Hunks) > 0 {
		diff.Hunks, diff.Notes = nil, append(diff.Notes, "it may hold credentials, so its lines are not shown")
	}
	return diff, err
}
