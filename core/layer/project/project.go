// Package project is what a person does with checkpoints: see what a run has changed in the
// project, and put it back. Listing and diffs only read. Real files change in Restore and Undo alone.
package project

import (
	"context"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

// Choice says what a command is about. With neither number, that is the last run that changed anything.
type Choice struct {
	Dir  string // the working directory, which picks the project
	From int    // all that has changed since this checkpoint, whoever did it
	Run  int    // the run that began with this checkpoint
}

// Span says from when to when changes are counted.
type Span string

// The spans. Each starts at the checkpoint.
const (
	WholeRun  Span = "ended"   // to the end of its run
	SoFar     Span = "running" // to now, as its run goes on
	UnseenEnd Span = "unknown" // to now, as nothing saw its run end
	UntilNow  Span = "now"     // to now, as that was asked for, or the run was stored with no end
)

// Changes are what a run has changed, as far as that is still so at one moment.
type Changes struct {
	Space      space.Space
	Checkpoint checkpoint.Checkpoint // its number is zero if no run has changed anything
	Span       Span
	Rows       []change.Row // what can run code comes first
	LeftOut    []tree.Note  // as ~/x, with the reasons

	dir          string
	x            checkpoint.Context
	masker       secret.Masker
	trees        []changedTree
	unsaved      []change.Row
	placeholders map[string]bool // the real paths of the files that have gained one
}

// changedTree is one tree that differs.
type changedTree struct {
	checkpoint.Comparison
	shown rollback.ThreeWay
}

func read(ctx context.Context, l *layer.Layer, choice Choice) (*Changes, error) {
	candidates, err := lastRuns(l, choice)
	if err != nil || len(candidates) == 0 {
		return &Changes{Space: l.Space}, err
	}
	x, err := runs.Checkpoints(l)
	if err != nil {
		return nil, err
	}
	for i, c := range candidates {
		span := spanOf(l, c, choice)
		reach := map[Span]checkpoint.Reach{UnseenEnd: checkpoint.ToUnseenEnd}[span]
		if choice.From != 0 {
			reach = checkpoint.ToNow
		}
		traced, err := x.Trace(ctx, checkpoint.Query{Start: c, Reach: reach, NameCommits: true})
		if err != nil {
			return nil, err
		}
		// A run with no known end that has changed nothing is not the last run either.
		mayBeIdle := (span == SoFar || span == UnseenEnd) && len(c.TakenBack) == 0
		if !mayBeIdle || traced.Matters() || i == len(candidates)-1 {
			p := arrange(l, x, c, traced)
			p.dir, p.Span = choice.Dir, span
			return p, nil
		}
	}
	return &Changes{Space: l.Space}, nil
}

func spanOf(l *layer.Layer, c checkpoint.Checkpoint, choice Choice) Span {
	switch {
	case choice.From != 0 || c.HasNoEnd():
		return UntilNow
	case c.EndNumber != 0:
		return WholeRun
	case runs.StartsOpenRun(l, c) && runs.ID(c.PID).Watched(l.Space):
		return SoFar
	}
	return UnseenEnd
}

func arrange(l *layer.Layer, x checkpoint.Context, c checkpoint.Checkpoint, traced checkpoint.Traced) *Changes {
	p := &Changes{Space: l.Space, Checkpoint: c, x: x, masker: l.Ledger.Masker()}
	for _, found := range traced.Trees {
		t := changedTree{found, rollback.Of(found.Changes, x.Home.RealHome)}
		p.trees = append(p.trees, t)
		p.Rows = append(p.Rows, t.rows(t.Changes.Items, t.Traffic)...)
	}
	for _, unsaved := range traced.Unsaved {
		p.unsaved = append(p.unsaved, p.unsavedRow(unsaved))
	}
	p.Rows = append(p.Rows, p.unsaved...)
	SortRows(p.Rows)
	for _, t := range c.Trees {
		for _, note := range t.LeftOut {
			p.LeftOut = append(p.LeftOut, tree.Note{Path: p.name(t.Abs(string(note.Path))), Reason: note.Reason.String()})
		}
	}
	return p
}

func (p *Changes) name(path string) string { return human.Tilde(path, p.x.Home.RealHome) }

// Project names the project, if one passed through.
func (p *Changes) Project() string {
	if root := p.Checkpoint.Project(); root != "" {
		return p.name(root)
	}
	return ""
}
