package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/quarters/core/layer/prune"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

func newPruneCmd(a *app) *cobra.Command {
	var dryRun bool
	c := &cobra.Command{
		Use: "prune NAME", Short: "Free a layered space's caches and older checkpoints", Args: takes(1, 1),
		Long: `Free a layered space's caches and older checkpoints. What waits for review stays,
and so does all that an undo needs, and the last run that changed each project.
While programs run in the space, its caches stay too.`,
		Example:           "  quarters prune agent --dry-run",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onSpace(func(store space.Store, sp space.Space, _ []string) error { return runPrune(a, store, sp, dryRun) }),
	}
	c.Flags().BoolVar(&dryRun, "dry-run", false, "show where the room goes, and free nothing")
	return c
}

type pruneJSON struct {
	Space        string                `json:"space"`
	DryRun       bool                  `json:"dry_run"`
	FreedBytes   int64                 `json:"freed_bytes"`
	Checkpoints  prunedCheckpointsJSON `json:"checkpoints"`
	Caches       []prunedCacheJSON     `json:"caches"`
	InUse        bool                  `json:"in_use"`
	LayerBytes   int64                 `json:"layer_bytes"`
	HistoryBytes int64                 `json:"history_bytes"`
}

type prunedCheckpointsJSON struct {
	Kept        int   `json:"kept"`
	Dropped     int   `json:"dropped"`
	Bytes       int64 `json:"bytes"`
	Freed       int64 `json:"freed_bytes"`
	BudgetBytes int64 `json:"budget_bytes"`
}

type prunedCacheJSON struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func runPrune(a *app, store space.Store, sp space.Space, dryRun bool) error {
	var r prune.Report
	err := a.working("Pruning", func(ctx context.Context, _ work.Progress) (err error) {
		r, err = prune.Run(ctx, store, sp, dryRun)
		return err
	})
	if err != nil {
		return err
	}
	shown := pruneJSON{
		Space: sp.Name, DryRun: dryRun, FreedBytes: r.Freed(), Checkpoints: prunedCheckpointsJSON(r.Checkpoints),
		Caches: each(r.Caches, func(c prune.Cache) prunedCacheJSON { return prunedCacheJSON(c) }),
		InUse:  r.InUse, LayerBytes: r.Layer, HistoryBytes: r.History,
	}
	return a.emit(shown, func(out *printer) {
		if dryRun {
			out.line("Pruning %s would free %s:", sp.Name, human.Size(r.Freed()))
		} else {
			out.line("Freed %s in %s:", human.Size(r.Freed()), sp.Name)
		}
		out.columns("  ", roomRows(out, r, dryRun))
	})
}

// roomRows have what takes room, how much, and what becomes of it.
func roomRows(out *printer, r prune.Report, dryRun bool) (rows [][]string) {
	freed, stays := "freed", out.paint(faint, "stays")
	if dryRun {
		freed = "would be freed"
	}
	c := r.Checkpoints
	if c.Dropped > 0 || c.Freed > 0 {
		rows = append(rows, []string{human.Count(c.Dropped, "older checkpoint"), human.Size(c.Freed), freed})
	}
	if r.InUse {
		freed = out.paint(faint, "stays while programs run")
	}
	for _, cache := range r.Caches {
		rows = append(rows, []string{human.Visible(cache.Path), human.Size(cache.Bytes), freed})
	}
	return append(rows,
		[]string{human.Count(c.Kept, "checkpoint"), human.Size(c.Bytes - c.Freed), out.paint(faint, fmt.Sprintf("stays; the budget is %s", human.Size(c.BudgetBytes)))},
		[]string{"what waits, and the layer's other files", human.Size(r.Layer), stays},
		[]string{"what applies have replaced", human.Size(r.History), stays},
	)
}
