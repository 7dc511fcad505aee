package project

import (
	"context"
	"path"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// find returns the tree and the path of a row. It reports false for one that was left out of the checkpoint.
func (p *Changes) find(row change.Row) (t changedTree, rel string, found bool) {
	path := settings.ExpandHome(row.Path, p.x.Home.RealHome)
	for _, t := range p.trees {
		if !disk.Within(path, string(t.Path)) {
			continue
		}
		if rel := t.pathOf(row); len(t.Changes.Items.At(rel))+len(t.Traffic.At(rel)) > 0 {
			return t, rel, true
		}
	}
	return t, "", false
}

// Files opens a row that stands for a tree of the user's files, or for what an agent has lost. It gives nothing for any other.
func (p *Changes) Files(row change.Row) []change.Row {
	t, rel, found := p.find(row)
	if _, _, inGit := t.GitDirOf(rel); !found || inGit || row.Entries == 0 {
		return nil
	}
	if t.Role == checkpoint.Agent {
		return t.shown.Files(t.Losses())
	}
	files := t.files(t.Changes.Items.At(rel))
	p.notePlaceholders(files)
	return files
}

// files lists items one by one, but for a git directory that came or went.
func (t changedTree) files(some pool.Differences) (rows []change.Row) {
	inWholeGitDir := func(d pool.Difference) bool {
		dir, _, inGit := t.GitDirOf(d.Path)
		whole, listed := some.Find(dir)
		return inGit && listed && whole.Was.Is(disk.Directory) != whole.Now.Is(disk.Directory)
	}
	marks := t.marks()
	for _, row := range t.shown.Files(some.Only(func(d pool.Difference) bool { return !inWholeGitDir(d) })) {
		rows = append(rows, marks.onto(row, t.pathOf(row)))
	}
	return append(rows, t.shown.Rows(some.Only(inWholeGitDir))...)
}

// Restorable reports whether a restore of a row would change anything.
func (p *Changes) Restorable(row change.Row) bool {
	t, rel, found := p.find(row)
	if found && t.Role == checkpoint.Agent && rel == "." {
		return len(t.Missed()) > 0
	}
	return found
}

// Matters is false for a row that is only what an agent does to its own files all day.
func (p *Changes) Matters(row change.Row) bool {
	_, _, found := p.find(row)
	return !found || p.Restorable(row)
}

// Diff shows a row, from the start of the run to its end.
func (p *Changes) Diff(ctx context.Context, row change.Row) (diff change.Diff, err error) {
	if t, rel, found := p.find(row); found {
		diff, err = p.diffIn(ctx, t, rel, row)
	}
	var standing []string
	if row.Conflict {
		standing = append(standing, "conflict: it has changed since the run too")
	}
	if row.Flag != "" {
		standing = append(standing, "flagged: it "+row.Flag)
	}
	diff.Notes = slices.Concat(standing, row.Notes, diff.Notes)
	return diff, p.Checkpoint.Damaged(p.Space, err)
}

func (p *Changes) diffIn(ctx context.Context, t changedTree, rel string, row change.Row) (change.Diff, error) {
	traits := p.x.Traits(t.Abs(rel))
	d, found := t.Changes.Items.Find(rel)
	if !found {
		d, found = t.Traffic.Find(rel)
	}
	switch {
	case row.Type == change.Dir && row.Entries > 0:
		return change.Diff{Notes: []string{human.Count(row.Entries, "file") + ", " + human.Size(row.Bytes)}}, nil
	case !found:
		return change.Diff{}, nil
	case traits.Has(assets.Unwanted) || (traits.Has(assets.Login) && path.Ext(rel) != ".md"):
		return change.Diff{Notes: []string{"it is hidden, or an agent's login or transcript, so its contents are not shown"}}, nil
	}
	return t.shown.Diff(ctx, d, p.masker)
}
