package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

type recordJSON struct {
	Number        int          `json:"number"`
	AppliedUnixMS int64        `json:"applied_unix_ms"`
	Changes       []changeJSON `json:"changes"`
}

func recordToJSON(record review.Record) recordJSON {
	return recordJSON{record.Number, record.At.UnixMilli(), each(record.Changes, changeToJSON)}
}

func (h homeCall) apply() error {
	var result review.Result
	err := h.working("Applying", func(ctx context.Context, report work.Progress) (err error) {
		result, err = review.Apply(ctx, h.store, h.space, h.Selection, report)
		return err
	})
	if err != nil {
		return err
	}
	applied := map[string]any{"space": h.space.Name, "applied": each(result.Changes, changeToJSON), "left": each(result.Left, changeToJSON)}
	return h.emit(applied, func(out *printer) {
		if len(result.Changes) == 0 {
			out.line("Nothing was applied.")
		} else {
			what := human.Count(len(result.Changes), "change")
			if len(h.Hunks) > 0 {
				what = human.Count(len(slices.Compact(slices.Sorted(slices.Values(h.Hunks)))), "hunk") + " of " + what
			}
			out.line("Applied %s:", what)
			printApplied(out, result.Changes)
			out.hint("Take it back with: quarters home %s undo", h.space.Name)
		}
		printLeftWaiting(out, result)
	})
}

func printLeftWaiting(out *printer, result review.Result) {
	if len(result.Left) > 0 {
		out.line("Left waiting:")
		printChanges(out, result.Left)
	}
}

// printApplied calls a conflict merged, as nothing else applies one.
func printApplied(out *printer, changes []change.Row) {
	out.columns("  ", each(changes, func(c change.Row) []string {
		if c.Conflict {
			c.Conflict = false
			return changeRow(out, c, "merged with your edits")
		}
		return changeRow(out, c)
	}))
}

func (h homeCall) discard() error {
	h.Confirm = h.confirmLoss
	result, err := review.Discard(h.store, h.space, h.Selection)
	if err != nil {
		return err
	}
	return h.emit(map[string]any{"space": h.space.Name, "discarded": each(result.Changes, changeToJSON), "left": each(result.Left, changeToJSON)}, func(out *printer) {
		out.line("Discarded %s.", human.Count(len(result.Changes), "change"))
		printChanges(out, result.Changes)
		printLeftWaiting(out, result)
	})
}

// confirmLoss warns that a new token is about to go. A script is told, and goes on.
func (h homeCall) confirmLoss(changes []change.Row) bool {
	for _, c := range changes {
		h.notice(c.Path + " " + review.ReplacedWarning + ".")
	}
	return !h.canAsk() || strings.EqualFold(h.ask("Discard it all the same? [y/N]"), "y")
}

func (h homeCall) undo() error {
	var record review.Record
	err := h.working("Undoing", func(ctx context.Context, report work.Progress) (err error) {
		record, err = review.Undo(ctx, h.store, h.space, report)
		return err
	})
	if err != nil {
		return err
	}
	return h.emit(map[string]any{"space": h.space.Name, "undone": recordToJSON(record)}, func(out *printer) {
		out.line("Undid apply %d. %s again:", record.Number, human.Waiting(len(record.Changes)))
		printChanges(out, record.Changes)
	})
}

func (h homeCall) log() error {
	if err := runs.CatchUpOn(h.store, h.space); err != nil {
		return err
	}
	records, err := review.Log(h.space)
	if err != nil {
		return err
	}
	return h.emit(map[string]any{"space": h.space.Name, "applies": each(records, recordToJSON)}, func(out *printer) {
		if len(records) == 0 {
			out.hint("Nothing has been applied from %s.", h.space.Name)
		}
		for _, record := range records {
			out.line("%s, %s:", out.paint(bold, fmt.Sprintf("Apply %d", record.Number)), out.when(record.At))
			printApplied(out, record.Changes)
		}
	})
}
