package template

import (
	"context"
	"errors"
	"os"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/copies/clone"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/platform/lock"
	"example.com/quarters/platform/work"
)

// Save stores a copy of a space as a template. It never has the author, or the signing set-up.
func Save(ctx context.Context, store space.Store, source, name string, opts filter.Options, report work.Progress) (Template, filter.Report, error) {
	if err := templatesOf(store).CheckFree(name); err != nil {
		return Template{}, filter.Report{}, err
	}
	opts.NoAuthor = true
	from, err := clone.Open(ctx, store, source, opts)
	if err != nil {
		return Template{}, filter.Report{}, err
	}
	defer from.Close()
	copied := from.Report()
	t := Template{
		Name: name, Header: statefile.Header{Version: formatVersion}, Source: source, SourceCreatedUnixMS: from.Space.CreatedUnixMS,
		Origin: from.Origin, DefaultShell: from.Space.DefaultShell,
		CreatedUnixMS: time.Now().UnixMilli(), Credentials: opts.Credentials, Entries: copied.Entries, Bytes: copied.Bytes,
	}
	if opts.DryRun {
		return t, copied, nil
	}
	return t, copied, t.write(ctx, store, from, report)
}

func (t Template) write(ctx context.Context, store space.Store, from *clone.Source, report work.Progress) error {
	scratch, err := store.Scratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	staged := space.Space{Root: scratch.Dir + "/new"}
	templates := templatesOf(store)
	if err := errors.Join(os.MkdirAll(staged.Home(), 0o700), os.MkdirAll(templates.Dir, 0o700)); err != nil {
		return err
	}
	if err := templates.Describe(staged.Root, t); err != nil {
		return err
	}
	// Its files keep the source's path until a space is made from it.
	if _, err := from.CopyTo(ctx, staged, from.Space, report); err != nil {
		return err
	}
	held, err := lock.Wait(templates.Dir)
	if err != nil {
		return err
	}
	defer held.Release()
	if err := templates.CheckFree(t.Name); err != nil {
		return err
	}
	return templates.Publish(staged.Root, t.Name)
}

// Report says what a new space got from its template, and from the host.
type Report struct {
	filter.Report
	Dotfiles dotfiles.Report
}

// Create makes a space from a template. An empty shell means the template's.
func Create(ctx context.Context, store space.Store, template, name, shell string, setup lifecycle.Setup, report work.Progress) (sp space.Space, got Report, err error) {
	plan, err := setup.Plan(store, space.Clean)
	if err != nil {
		return sp, got, err
	}
	t, held, err := hold(store, template, lock.Shared)
	if err != nil {
		return sp, got, err
	}
	defer held.Release()
	err = t.Damage
	if err == nil && shell != "" {
		t.DefaultShell, err = lifecycle.FindShell(store.Host, shell)
	}
	if err != nil {
		return sp, got, err
	}
	// The policy was applied when the template was saved, but by a Quarters that may have known fewer histories.
	opts := filter.Options{Credentials: true}
	if !t.Credentials {
		opts.Exclude = filter.PastWork()
	}
	from, err := clone.At(ctx, space.Space{Root: templatesOf(store).Path(template)}, t.Origin, opts, held)
	if err != nil {
		return sp, got, err
	}
	defer from.Close()
	sp, got.Report, err = from.Create(ctx, store, space.NewManifest(name, space.Clean, t.DefaultShell), func(staged space.Space) (err error) {
		got.Dotfiles, err = plan.Apply(staged)
		return err
	}, report)
	return sp, got, err
}
