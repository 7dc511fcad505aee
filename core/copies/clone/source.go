package clone

import (
	"cmp"
	"context"
	"errors"
	"os"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/core/space/skeleton"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/work"
)

// Source is a home and its settings, held still and ready to be copied.
type Source struct {
	*filter.Selection
	Space    space.Space
	Origin   relocate.Origin // the path that its files mention
	Settings []byte          // nil if it has none
	whole    bool            // no credentials were taken out
	bound    []string
	held     *lock.Lock
}

// Open holds a clean space, and selects what a copy of it gets. Close the result.
func Open(ctx context.Context, store space.Store, name string, opts filter.Options) (*Source, error) {
	var held *lock.Lock
	sp, err := lifecycle.OpenClean(store, name)
	if !opts.DryRun {
		sp, held, err = lifecycle.OpenAlone(store, name)
	}
	if err != nil {
		return nil, err
	}
	if opts.Exclude, err = filter.ExcludeGlobs(opts.Exclude, sp.Home(), store.Host.Home()); err != nil {
		held.Release()
		return nil, err
	}
	s, err := At(ctx, sp, relocate.Origin(sp.Root), opts, held)
	if err == nil {
		bindings, _ := binding.Load(store) // they are only named
		s.bound = bindings.Of(name)
	}
	return s, err
}

// At is Open for a directory laid out like a space. It takes over the lock.
func At(ctx context.Context, sp space.Space, origin relocate.Origin, opts filter.Options, held *lock.Lock) (*Source, error) {
	s := &Source{Space: sp, Origin: origin, whole: opts.Credentials, held: held}
	hide, err := s.readSettings()
	if err == nil {
		s.Selection, err = filter.Select(ctx, sp.Home(), opts, hide...)
	}
	if err != nil {
		held.Release()
		return nil, err
	}
	return s, nil
}

// readSettings returns what they hide from this copy. Settings that cannot be understood stop it.
func (s *Source) readSettings() (hide []string, err error) {
	path := s.Space.SettingsPath()
	if !s.whole {
		rules, err := settings.Load(path)
		hide = rules.Hide
		if err != nil {
			return nil, err
		}
	}
	s.Settings, err = disk.Read(path, settings.MaxBytes)
	switch {
	case errors.Is(err, disk.ErrTooLarge):
		err = fault.New(fault.ResourceLimit, "%s is larger than 1 MiB", path).WithHint("shorten or delete it")
	case disk.Missing(err):
		err = nil
	}
	return hide, err
}

// Report describes the copy.
func (s *Source) Report() filter.Report {
	report := s.Selection.Report()
	report.Bound = s.bound
	return report
}

// Close lets the source go.
func (s *Source) Close() {
	s.Selection.Close()
	s.held.Release()
}

// Create publishes a copy as a new space, after setUp, if there is one, has had its turn.
func (s *Source) Create(ctx context.Context, store space.Store, manifest space.Manifest, setUp func(staged space.Space) error, report work.Progress) (space.Space, filter.Report, error) {
	copied := s.Report()
	sp, err := store.Create(manifest, func(staged, final space.Space) (err error) {
		if copied.Outcome, err = s.CopyTo(ctx, staged, final, report); err != nil || setUp == nil {
			return err
		}
		return setUp(staged)
	})
	return sp, copied, err
}

// CopyTo fills staged, whose home is empty, with a durable copy that works at the place of final.
func (s *Source) CopyTo(ctx context.Context, staged, final space.Space, report work.Progress) (relocate.Outcome, error) {
	move := relocate.NewMove(s.Origin, final)
	if s.Settings != nil {
		moved, _ := move.Text(s.Settings)
		if err := os.WriteFile(staged.SettingsPath(), moved, 0o600); err != nil {
			return relocate.Outcome{}, err
		}
	}
	home, err := tree.NewBuilder(staged.Home())
	if err != nil {
		return relocate.Outcome{}, err
	}
	defer home.Close()
	var plan relocate.Plan
	err = disk.Durably(staged.Root, func() (err error) {
		if err := s.build(ctx, home, report); err != nil {
			return err
		}
		// The search for the old path comes second, so that the disk catches up meanwhile.
		if plan, err = move.Find(ctx, s.Home, s.Entries); err != nil {
			return err
		}
		if err := plan.Apply(ctx, home.Dir, staged.Root); err != nil {
			return err
		}
		return Complete(ctx, home, !s.whole)
	})
	return plan.Outcome, cmp.Or(err, ctx.Err())
}

func (s *Source) build(ctx context.Context, home *tree.Builder, report work.Progress) error {
	meter := tree.NewMeter(len(s.Entries), s.Entries.Bytes(), report)
	return home.Build(ctx, s.Entries, meter, func(e *tree.Entry) error {
		return tree.Read(s.Home, e, func(file tree.Source) error {
			if data, edited := s.Edited[e.Path]; edited {
				return home.Text(e, data)
			}
			return home.Copy(ctx, e, file, tree.InPlace, meter)
		})
	})
}

// Complete finishes a built home. One that lost its credentials first gets the standard files that went with them.
func Complete(ctx context.Context, home *tree.Builder, withSkeleton bool) error {
	if withSkeleton {
		if err := skeleton.Complete(home.Path(".")); err != nil {
			return err
		}
	}
	return home.Finish(ctx)
}
