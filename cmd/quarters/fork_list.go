package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

type commitJSON struct {
	ID            string `json:"id"`
	Subject       string `json:"subject"`
	Author        string `json:"author"`
	CreatedUnixMS int64  `json:"created_unix_ms"`
}

func (f forkCall) open() (changes *fork.Changes, err error) {
	err = f.working("Comparing", func(ctx context.Context, _ work.Progress) (err error) {
		changes, err = fork.Open(ctx, f.store, f.space, f.Choice)
		return err
	})
	return changes, err
}

// forkToJSON has what list and diff share.
func forkToJSON(changes *fork.Changes, rows any) map[string]any {
	return map[string]any{
		"space": changes.Space.Name, "project": changes.Space.Project, "branch": changes.Branch, "changes": rows,
		"commits":  each(changes.Commits, func(c fork.Commit) commitJSON { return commitJSON{c.ID, c.Subject, c.Author, c.UnixS * 1000} }),
		"left_out": orEmpty(changes.LeftOut), "remarks": orEmpty(changes.Remarks),
	}
}

func (f forkCall) list() error {
	changes, err := f.open()
	if err != nil {
		return err
	}
	return f.emit(forkToJSON(changes, each(changes.Rows, changeToJSON)), func(out *printer) {
		name := f.space.Name
		printCommits(out, changes)
		if len(changes.Rows) == 0 {
			out.line("No changes wait in the fork %s.", name)
		} else {
			out.line("%s in the fork %s:", human.Waiting(len(changes.Rows)), out.paint(bold, name))
			printChanges(out, changes.Rows)
		}
		for _, remark := range changes.Remarks {
			out.line("%s", human.Visible(remark))
		}
		if len(changes.LeftOut) > 0 {
			out.hint("Compared only when named: %s.", human.Visible(human.List(changes.LeftOut, 3)))
		}
		if slices.ContainsFunc(changes.Rows, func(row change.Row) bool { return row.Flag == "" }) {
			out.hint("Bring the files with: quarters fork %s apply --all", name)
		}
		switch {
		case len(changes.Commits) == 0:
		case changes.HasBranch(name):
			out.hint("It has been brought over as the branch %s. Update that with: quarters fork %[1]s branch", name)
		default:
			out.hint("Bring the commits with: quarters fork %s branch", name)
		}
	})
}

func printCommits(out *printer, changes *fork.Changes) {
	const shortID = 7
	if len(changes.Commits) == 0 {
		return
	}
	out.line("%s on %s:", human.Count(len(changes.Commits), "new commit"), human.Visible(cmp.Or(changes.Branch, "no branch")))
	out.columns("  ", each(changes.Commits, func(c fork.Commit) []string {
		return []string{out.paint(yellow, fmt.Sprintf("%.*s", shortID, c.ID)), human.Visible(c.Subject)}
	}))
}

func (f forkCall) diff() error {
	changes, err := f.open()
	if err != nil {
		return err
	}
	files, err := changes.Select(f.Choice)
	if err != nil {
		return err
	}
	diffOf := func(file change.Row) (change.Diff, error) { return changes.Diff(context.Background(), file) }
	if f.json {
		diffs, err := diffsToJSON(files, diffOf)
		if err != nil {
			return err
		}
		return f.emit(forkToJSON(changes, diffs), nil)
	}
	return f.paged(func(out *printer) error {
		if len(f.Paths) == 0 {
			printCommits(out, changes)
		}
		if len(files) == 0 {
			out.hint("No changes wait in the fork %s.", f.space.Name)
		}
		return printDiffs(out, files, diffOf)
	})
}
