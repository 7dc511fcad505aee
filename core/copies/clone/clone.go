// Package clone copies a clean space into a new one that owes nothing to its source.
package clone

import (
	"context"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/work"
)

// Space copies the space named source to a new one. A dry run returns the space that it would make.
func Space(ctx context.Context, store space.Store, source, name string, opts filter.Options, report work.Progress) (space.Space, filter.Report, error) {
	if _, err := lifecycle.OpenClean(store, source); err != nil {
		return space.Space{}, filter.Report{}, err
	}
	if err := store.CheckFree(name); err != nil {
		return space.Space{}, filter.Report{}, err
	}
	from, err := Open(ctx, store, source, opts)
	if err != nil {
		return space.Space{}, filter.Report{}, err
	}
	defer from.Close()
	manifest := space.NewManifest(name, space.Clean, from.Space.DefaultShell)
	if !opts.DryRun {
		return from.Create(ctx, store, manifest, nil, report)
	}
	sp := space.Space{Manifest: manifest, Root: store.At(name).Root}
	plan, err := relocate.NewMove(from.Origin, sp).Find(ctx, from.Home, from.Entries)
	copied := from.Report()
	copied.Outcome = plan.Outcome
	return sp, copied, err
}
