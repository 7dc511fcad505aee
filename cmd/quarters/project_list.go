package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

type checkpointJSON struct {
	Number        int             `json:"number"`
	Kind          checkpoint.Kind `json:"kind,omitempty"`
	CreatedUnixMS int64           `json:"created_unix_ms,omitempty"`
	Command       string          `json:"command"`
	Directory     string          `json:"directory"`
	Damage        string          `json:"damage,omitempty"`
}

type leftOutJSON struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func checkpointToJSON(c checkpoint.Checkpoint) checkpointJSON {
	shown := checkpointJSON{c.Number, c.Kind, c.Created().UnixMilli(), string(c.Command), string(c.Directory), ""}
	if c.Damage != nil {
		shown.Damage = c.Damage.Error()
	}
	return shown
}

func (p projectCall) open() (changes *project.Changes, err error) {
	err = p.working("Comparing", func(ctx context.Context, _ work.Progress) (err error) {
		changes, err = project.Open(ctx, p.store, p.space, p.Choice)
		return err
	})
	return changes, err
}

// aboutToJSON has what list and diff share.
func aboutToJSON(changes *project.Changes, rows any) map[string]any {
	about := map[string]any{
		"space": changes.Space.Name, "project": changes.Project(), "checkpoint": nil, "changes": rows,
		"left_out": each(changes.LeftOut, func(note tree.Note) leftOutJSON { return leftOutJSON(note) }),
	}
	if changes.Checkpoint.Number != 0 {
		about["checkpoint"], about["span"] = checkpointToJSON(changes.Checkpoint), changes.Span
	}
	if slices.ContainsFunc(changes.Rows, changes.IsContested) {
		about["regardless"] = changes.Regardless(nil)
	}
	return about
}

func (p projectCall) list() error {
	changes, err := p.open()
	if err != nil {
		return err
	}
	return p.emit(aboutToJSON(changes, each(changes.Rows, changeToJSON)), func(out *printer) {
		p.printRows(out, changes)
		printLeftOut(out, changes.LeftOut)
		p.printWaysBack(out, changes)
	})
}

func (p projectCall) printRows(out *printer, changes *project.Changes) {
	c := changes.Checkpoint
	since := fmt.Sprintf("since checkpoint %d (%s, %s)", c.Number, human.Brief(string(c.Command)), out.when(c.Created()))
	switch {
	case c.Number == 0:
		out.line("No run in %s has changed a project.", p.space.Name)
	case len(changes.Rows) == 0 && changes.Span == project.WholeRun:
		out.line("Nothing has changed %s, leaving aside what came after that run.", since)
	case len(changes.Rows) == 0:
		out.line("Nothing has changed %s.", since)
	default:
		until := map[project.Span]string{
			project.WholeRun: ", up to the end of that run", project.SoFar: ", in a run that goes on", project.UnseenEnd: ", in a run whose end was not seen",
		}
		out.line("%s %s%s:", human.Count(len(changes.Rows), "change"), since, until[changes.Span])
		printChanges(out, changes.Rows)
	}
}

func printLeftOut(out *printer, leftOut []tree.Note) {
	const most = 20
	if len(leftOut) == 0 {
		return
	}
	out.line("Left out of the checkpoint:")
	out.columns("  ", each(leftOut[:min(len(leftOut), most)], func(note tree.Note) []string {
		return []string{human.Visible(note.Path), out.paint(faint, note.Reason)}
	}))
	if rest := len(leftOut) - most; rest > 0 {
		out.line("  and %d more, which --json lists", rest)
	}
}

func (p projectCall) printWaysBack(out *printer, changes *project.Changes) {
	if way := p.wayBack(changes); way != "" {
		out.line("%s", out.paint(faint, human.Visible(way)))
	}
	if slices.ContainsFunc(changes.Rows, changes.IsContested) {
		out.line("%s", out.paint(faint, "To go back whatever has happened since: "+changes.Regardless(nil)))
	}
}

// wayBack names the command that restores as much as can be restored without touching later work.
func (p projectCall) wayBack(changes *project.Changes) string {
	const mostNamed = 10
	var paths []string
	what, merge, mustName := "it all", "", false
	for _, row := range changes.Rows {
		switch {
		case row.Flag != "":
			what = "all but the flagged rows"
		case changes.IsBeyondMerging(row):
			mustName = true
		case changes.Restorable(row):
			paths = append(paths, row.Path)
			if row.Conflict {
				merge = " --merge"
			}
		}
	}
	switch {
	case len(paths) == 0:
		return ""
	case p.From != 0:
		return "Put " + what + " back with: " + changes.Regardless(nil) + merge
	case !mustName:
		return "Put " + what + " back with: " + changes.RestoreCommand(nil) + merge
	case len(paths) > mostNamed:
		return "Some conflicts cannot be merged. Put other rows back by name, as in: " + changes.RestoreCommand(paths[:1]) + merge
	}
	return "Some conflicts cannot be merged. Put the other rows back with: " + changes.RestoreCommand(paths) + merge
}

func (p projectCall) diff() error {
	ctx := context.Background()
	changes, err := p.open()
	if err != nil {
		return err
	}
	files, err := changes.Select(p.Paths)
	if err != nil {
		return err
	}
	diffOf := func(file change.Row) (change.Diff, error) { return changes.Diff(ctx, file) }
	if p.json {
		diffs, err := diffsToJSON(files, diffOf)
		if err != nil {
			return err
		}
		return p.emit(aboutToJSON(changes, diffs), nil)
	}
	return p.paged(func(out *printer) error {
		if len(files) == 0 {
			out.hint("Nothing has changed.")
		}
		return printDiffs(out, files, diffOf)
	})
}

func (p projectCall) log() error {
	all, err := project.Log(p.store, p.space, p.Dir)
	if err != nil {
		return err
	}
	return p.emit(map[string]any{"space": p.space.Name, "checkpoints": each(all, checkpointToJSON), "bytes": checkpoint.Used(p.space)}, func(out *printer) {
		if len(all) == 0 {
			out.hint("%s has no checkpoints yet.", p.space.Name)
		}
		out.columns("", each(all, func(c checkpoint.Checkpoint) []string {
			if c.Damage != nil {
				return []string{strconv.Itoa(c.Number), out.paint(red, "damaged"), "", ""}
			}
			when := map[checkpoint.Kind]string{checkpoint.Interval: "during ", checkpoint.Return: "on return from ", checkpoint.End: "after "}[c.Kind]
			return []string{
				strconv.Itoa(c.Number), out.when(c.Created()), cmp.Or(when, "before ") + human.Brief(string(c.Command)),
				human.Visible(human.Tilde(string(c.Directory), p.store.Host.Home())),
			}
		}))
		if used := checkpoint.Used(p.space); used > 0 {
			out.hint("The space's checkpoints take %s. Free the older ones with: quarters prune %s", human.Size(used), p.space.Name)
		}
	})
}
