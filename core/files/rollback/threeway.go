package rollback

import (
	"cmp"
	"context"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/secret"
)

// ThreeWay shows the items of a three-way change as rows and diffs, and decides on a choice among them.
type ThreeWay struct {
	*threeway.Changes
	// Plain is the wanted version beside the directory, which plans the transaction.
	Plain Changes
}

// Of takes what ~ stands for in a row's path.
func Of(c *threeway.Changes, home string) ThreeWay {
	return ThreeWay{c, Changes{Root: c.Root, Home: home, Saved: c.Wanted.Contents, All: c.Wanted.Differences, Unknown: c.Wanted.Unknown}}
}

// Rows lists some of the items. A directory that was added, deleted or replaced is one row, and so is a database.
func (t ThreeWay) Rows(some pool.Differences) (rows []change.Row) {
	for group := range groups(some) {
		if !t.About(group[0].Path).Attendant {
			rows = append(rows, t.Row(group[0].Path, group))
		}
	}
	return rows
}

// Files lists each of the items by itself, but for a directory that its entries speak for.
func (t ThreeWay) Files(some pool.Differences) (rows []change.Row) {
	for i, d := range some {
		if about := t.About(d.Path); !about.Attendant && (about.Virtual || !isImplied(some, i)) {
			rows = append(rows, t.Row(d.Path, some[i:i+1]))
		}
	}
	return rows
}

// Row sums up items under one path. What stands against any of them stands against the row.
func (t ThreeWay) Row(path string, some pool.Differences) change.Row {
	row := t.Plain.Row(path, some)
	doubt, obstacle := "", ""
	for _, d := range some {
		about := t.About(d.Path)
		row.Conflict = row.Conflict || about.Conflict
		doubt, obstacle = cmp.Or(doubt, about.Doubt), cmp.Or(obstacle, about.Obstacle)
	}
	row.Flag = cmp.Or(obstacle, doubt)
	if first := some[0]; first.Path == path {
		about := t.About(path)
		row.RunsAtStart, row.Notes = about.RunsCode, slices.Clip(about.Notes)
		if about.Virtual && len(about.Notes) > 0 {
			row.Version += change.Version(about.Notes[0])
		}
		if row.Conflict && !about.Virtual && t.Base.Differences.Has(path) {
			row.Action = t.Plain.actionOf(pool.Difference{Was: first.Was, Now: t.Entry(t.Base, path)})
		}
	}
	return row
}

// sides gives the two versions that an item's hunks lie between.
func (t ThreeWay) sides(ctx context.Context, d pool.Difference) (wanted, changed side) {
	wanted, changed = t.Plain.savedSide(ctx, t.Wanted.Contents, d.Was), t.Plain.liveSide(d.Now)
	about := t.About(d.Path)
	if about.Text != nil {
		return side{entry: d.Now, text: about.Text}, changed
	}
	if base, diverged := t.Base.Differences.Find(d.Path); diverged && about.Conflict {
		changed = t.Plain.savedSide(ctx, t.Base.Contents, base.Was)
	}
	return wanted, changed
}

// ends returns the side that a diff leads from, and the one that it leads to.
func (t ThreeWay) ends(wanted, changed side) (from, to side) {
	if t.Plain.Backwards {
		return changed, wanted
	}
	return wanted, changed
}

// Diff shows one item, with secrets masked. For a conflict it also shows the directory's own edits.
func (t ThreeWay) Diff(ctx context.Context, d pool.Difference, masker secret.Masker) (change.Diff, error) {
	about := t.About(d.Path)
	if about.Virtual || about.Opaque {
		return change.Diff{}, nil
	}
	wanted, changed := t.sides(ctx, d)
	from, to := t.ends(wanted, changed)
	diff, err := t.Plain.diff(d.Path, from, to, masker)
	if err != nil || !about.Conflict || about.Text != nil {
		return diff, err
	}
	since, err := t.Plain.diff(d.Path, changed, t.Plain.liveSide(d.Now), masker)
	diff.Theirs = since.Hunks
	return diff, err
}
