package fork

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// rows lists some items file by file. If it is to fold, all that changed in a directory that git ignores is one row.
func (c *comparison) rows(some pool.Differences, fold bool) (rows []change.Row) {
	for len(some) > 0 {
		d, group := some[0], some[:1]
		top := c.ignoredTop(d.Path)
		cameOrWent := (wantedEntry(d) == nil || d.Now == nil) && len(some.At(d.Path)) > 1
		switch {
		case fold && top != "" && (top != d.Path || len(some.At(top)) > 1):
			group = some.At(top)
			rows = append(rows, c.row(top, group))
		case !cameOrWent && !c.About(d.Path).Attendant:
			rows = append(rows, c.row(d.Path, group))
		}
		some = some[len(group):]
	}
	project.SortRows(rows)
	return rows
}

// row sums up items under one path. It is in conflict only if one of them cannot be merged.
func (c *comparison) row(path string, some pool.Differences) change.Row {
	row := c.Row(path, some)
	row.Conflict, row.Bytes = false, 0
	version := sha256.New()
	for _, d := range some {
		row.Conflict = row.Conflict || (c.About(d.Path).Conflict && !c.merges[d.Path])
		for _, flag := range c.flags[d.Path] {
			row.Flag = cmp.Or(row.Flag, flag.reason)
			row.RunsAtStart = row.RunsAtStart || flag.reason == runsOnOpening
		}
		if shown := cmp.Or(wantedEntry(d), d.Now); shown.Is(disk.Regular) {
			row.Bytes += shown.Size
		}
		if wantedEntry(d).IsLeaf() {
			fmt.Fprint(version, wantedEntry(d).Inode, wantedEntry(d).Changed)
		}
	}
	row.Version += change.Version(hex.EncodeToString(version.Sum(nil)[:8]))
	if row.RunsAtStart {
		row.Notes = append(row.Notes, "can run code")
	}
	if c.merges[path] {
		row.Notes = append(row.Notes, "merges with your edits")
	}
	return row
}

// pathOf gives the path in the project that a row is for.
func (c *Changes) pathOf(row change.Row) string {
	path, _ := disk.Below(settings.ExpandHome(row.Path, c.home), string(c.Space.Project))
	return path
}

// IsIgnored reports whether git ignores a row's path.
func (c *Changes) IsIgnored(row change.Row) bool {
	return pathtable.AtOrBelow(c.ignored, c.pathOf(row))
}

// Files opens a row that stands for a directory that git ignores. It gives nothing for any other.
func (c *Changes) Files(row change.Row) []change.Row {
	if row.Entries == 0 {
		return nil
	}
	return c.rows(c.Items.At(c.pathOf(row)), false)
}

// Select returns the rows at or below the chosen paths, file by file. With no paths, it returns Rows.
func (c *Changes) Select(choice Choice) ([]change.Row, error) {
	tops, err := c.tops(choice)
	if err != nil || len(choice.Paths) == 0 {
		return c.Rows, err
	}
	return c.rows(c.below(tops), false), nil
}

// Diff shows a row, from the base to the fork's version. If the user has edited the file too, Theirs has those edits.
func (c *Changes) Diff(ctx context.Context, row change.Row) (diff change.Diff, err error) {
	d, found := c.Items.Find(c.pathOf(row))
	switch {
	case row.Entries > 0:
		diff.Notes = []string{human.Count(row.Entries, "file") + ", " + human.Size(row.Bytes)}
	case found:
		diff, err = c.ThreeWay.Diff(ctx, d, c.masker)
	}
	if errors.Is(err, tree.ErrChanged) {
		diff, err = change.Diff{Notes: []string{"it is being written to just now"}}, nil
	}
	var standing []string
	if row.Conflict {
		standing = append(standing, "conflict: you have changed it too")
	}
	if row.Flag != "" {
		standing = append(standing, "flagged: it "+row.Flag)
	}
	diff.Notes = slices.Concat(standing, row.Notes, diff.Notes)
	return diff, state.Damaged(c.Space, err)
}

// Lines counts the lines that a row adds and removes, if it is for a text file.
func (c *Changes) Lines(ctx context.Context, row change.Row) (added, removed int, ok bool) {
	if row.Type != change.File {
		return 0, 0, false
	}
	wanted, base, _, err := c.Texts(ctx, c.pathOf(row))
	if err != nil || !linediff.IsText(wanted) || !linediff.IsText(base) {
		return 0, 0, false
	}
	added, removed = linediff.Count(linediff.Compare(base, wanted))
	return added, removed, true
}
