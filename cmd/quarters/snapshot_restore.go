package main

import (
	"context"
	"strings"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

func runSnapshotRestore(a *app, store space.Store, name, label string, paths []string) error {
	var replaced snapshot.Snapshot
	var report filter.Report
	err := a.working("Restoring "+label, func(ctx context.Context, told work.Progress) (err error) {
		replaced, report, err = snapshot.Restore(ctx, store, name, label, paths, told)
		return err
	})
	if err != nil {
		return err
	}
	result := struct {
		Space    string `json:"space"`
		Restored string `json:"restored"`
		SavedAs  string `json:"saved_as"`
		reportJSON
	}{name, label, replaced.Label, reportToJSON(report, false)}
	return a.emit(result, func(out *printer) {
		if replaced.Label == "" {
			out.line("Nothing differs from %s.", out.paint(bold, label))
			return
		}
		what, words := name, ""
		if len(paths) > 0 {
			what, words = human.Visible(human.List(paths, 3)), " "+human.Visible(strings.Join(each(paths, human.ShellWord), " "))
		}
		printCopy(out, report, false, "Restored "+what+" to "+out.paint(bold, label))
		out.line("To take this back: quarters snapshot restore %s %s%s", name, replaced.Label, words)
	})
}

func runSnapshotDiff(a *app, store space.Store, name, label string, paths []string) error {
	var found *snapshot.Comparison
	err := a.working("Comparing "+name, func(ctx context.Context, _ work.Progress) (err error) {
		found, err = snapshot.Compare(ctx, store, name, label, paths)
		return err
	})
	if err != nil {
		return err
	}
	eachDiff := func(use func(change.Row, change.Diff)) error {
		for _, file := range found.Files() {
			diff, err := found.Diff(context.Background(), file)
			if err != nil {
				return err
			}
			use(file, diff)
		}
		return nil
	}
	if !a.json {
		return a.paged(func(out *printer) error {
			if len(found.Chosen) == 0 {
				out.hint("Nothing differs from %s.", label)
			}
			return eachDiff(func(file change.Row, diff change.Diff) { printDiff(out, file, diff) })
		})
	}
	diffs := []diffJSON{}
	if err := eachDiff(func(file change.Row, diff change.Diff) { diffs = append(diffs, diffToJSON(file, diff)) }); err != nil {
		return err
	}
	return a.emit(map[string]any{"space": name, "label": label, "changes": diffs}, nil)
}
