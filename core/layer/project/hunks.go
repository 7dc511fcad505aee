package project

import (
	"context"
	"crypto/sha256"
	"errors"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/files/threeway"
)

// pickHunks narrows a choice of one file to some of its hunks.
func (r *restoring) pickHunks(ctx context.Context, sel Selection, conflicts []string) error {
	var in changedTree
	var chosen pool.Differences
	for i, t := range r.trees {
		if len(r.chosen[i]) > 0 {
			in, chosen = t, append(chosen, r.chosen[i]...)
		}
	}
	if len(chosen) != 1 || len(sel.Paths) != 1 {
		return fault.New(fault.InvalidInput, "hunks are numbered within one file").WithHint("give one file with --hunk")
	}
	d := chosen[0]
	path := in.Abs(d.Path)
	if len(conflicts) > 0 || (sel.Merge && in.Changes.Diverged(d.Path)) {
		return fault.New(fault.Conflict, "%s is in conflict, so it cannot be restored by the hunk", r.name(path)).
			WithHint("merge it whole with --merge; to go back whatever has happened since: %s", r.Regardless(sel.Paths))
	}
	partly, err := in.shown.PickHunks(ctx, d, sel.Hunks, r.masker)
	if err == nil && partly {
		r.takes.Paths, r.takes.Partly, r.takes.Sum = nil, statefile.Name(path), sha256.Sum256(in.Changes.About(d.Path).Text)
	}
	return ExplainHunks(err, r.name(path), "restore", "quarters project "+r.Space.Name)
}

// ExplainHunks words a failure to pick hunks of a file. It takes the action that was asked for, and the command that has it.
func ExplainHunks(err error, file, action, command string) error {
	switch {
	case errors.Is(err, threeway.ErrNotText):
		return fault.New(fault.InvalidInput, "%s has no hunks: it is not a text file of up to 16 MiB", file).WithHint("%s it whole", action)
	case errors.Is(err, rollback.ErrLinesMoved):
		return fault.New(fault.InvalidInput, "%s: %w", file, err).WithHint("%s it whole", action)
	case errors.Is(err, rollback.ErrNoSuchHunk):
		return fault.New(fault.InvalidInput, "%s: %w", file, err).WithHint("see the numbers with: %s diff", command)
	}
	return err
}
