package project

import (
	"cmp"
	"slices"
	"strings"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// rows groups some of a tree's items. All of an agent's data is one row, which also stands for the traffic that it is given.
func (t changedTree) rows(some, traffic pool.Differences) (rows []change.Row) {
	if t.Role == checkpoint.Agent {
		code, losses := t.splitOffCode(some)
		return append(t.shown.Files(code), t.agentRow(losses, traffic)...)
	}
	if len(some) == 0 {
		return nil
	}
	marks, listed := t.marks(), map[string]bool{}
	for _, row := range t.shown.Rows(some) {
		rel := t.pathOf(row)
		rows, listed[rel] = append(rows, marks.onto(row, rel)), true
	}
	// What runs code must not go unseen inside a new tree.
	for _, d := range some {
		if d.Now != nil && !listed[d.Path] && (t.Changes.About(d.Path).RunsCode || marks.begins(d.Path)) {
			rows = append(rows, marks.onto(t.shown.Row(d.Path, some.At(d.Path)), d.Path))
		}
	}
	return rows
}

func (t changedTree) splitOffCode(some pool.Differences) (code, rest pool.Differences) {
	runsCode := func(d pool.Difference) bool { return t.Changes.About(d.Path).RunsCode }
	return some.Only(runsCode), some.Only(func(d pool.Difference) bool { return !runsCode(d) })
}

func (t changedTree) pathOf(row change.Row) string {
	rel, _ := disk.Below(settings.ExpandHome(row.Path, t.shown.Plain.Home), string(t.Path))
	return cmp.Or(rel, ".")
}

func (t changedTree) agentRow(losses, traffic pool.Differences) []change.Row {
	switch {
	case len(losses) > 0:
		row := t.shown.Row(".", losses)
		row.Notes = []string{"an agent's data: " + human.Count(cmp.Or(countFiles(losses), len(losses)), "file") + " deleted or overwritten"}
		return []change.Row{row}
	case len(traffic) > 0:
		row := t.shown.Plain.Row(".", traffic)
		row.Notes = []string{"an agent's data, with nothing to bring back"}
		return []change.Row{row}
	}
	return nil
}

func (p *Changes) unsavedRow(unsaved checkpoint.Unsaved) change.Row {
	row := change.Row{Path: p.name(string(unsaved.Path)), Action: change.Modified, Type: change.File}
	row.Flag = "is not in the checkpoint (" + unsaved.Reason.String() + "), so no restore takes this back"
	if unsaved.IsDir {
		row.Type = change.Dir
	}
	switch {
	case unsaved.Deleted:
		row.Action = change.Deleted
	case unsaved.Added:
		row.Action = change.Added
	}
	row.Version = change.Version(row.Action)
	return row
}

// shutDirs picks the directories that were saved with something in them, and can no longer be entered.
func (t changedTree) shutDirs(some pool.Differences) (dirs []string) {
	hides := map[string]bool{}
	for path := range t.Unknown {
		if t.Saved.Find(path) != nil {
			hides[pathtable.Parent(path)] = true
		}
	}
	for _, d := range some {
		if hides[d.Path] && d.Now.Is(disk.Directory) && d.Was.Is(disk.Directory) {
			dirs = append(dirs, d.Path)
		}
	}
	return dirs
}

func countFiles(some pool.Differences) (n int) {
	for _, d := range some {
		if d.Was.IsLeaf() || d.Now.IsLeaf() {
			n++
		}
	}
	return n
}

// SortRows puts what can run code first, then deletions, and then the rest, each by path.
func SortRows(rows []change.Row) {
	rank := func(row change.Row) int {
		switch {
		case row.RunsAtStart:
			return 0
		case row.Action == change.Deleted:
			return 1
		}
		return 2
	}
	slices.SortFunc(rows, func(a, b change.Row) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Path, b.Path)) })
}
