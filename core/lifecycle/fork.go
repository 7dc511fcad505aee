package lifecycle

import (
	"context"
	"path/filepath"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/fork/replica"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Forked is a new fork.
type Forked struct {
	space.Space
	// NotCopied are the real paths that its copy lacks, with the reasons.
	NotCopied []tree.Note
}

// CreateFork makes a layered space with a copy of the project around setup.Project, which may be any directory in it.
// An empty shell means the user's own.
func CreateFork(ctx context.Context, store space.Store, name, shell string, setup Setup, report work.Progress) (forked Forked, err error) {
	manifest, plan, err := setup.manifest(store, name, space.Layered, shell)
	if err != nil {
		return forked, err
	}
	if !filepath.IsAbs(setup.Project) || !disk.IsDir(setup.Project) {
		return forked, fault.New(fault.NotFound, "the directory to fork is gone").WithHint("cd to the project first")
	}
	project, err := ProjectAround(store, manifest.On, setup.Project)
	if err != nil {
		return forked, err
	}
	home, err := project.Survey()
	if err != nil {
		return forked, err
	}
	if obstacle := project.Obstacle(home, nil); obstacle != "" {
		return forked, fault.New(fault.InvalidInput, "%s cannot be forked: it %s", project.Name(), obstacle).
			WithHint("cd to the project first; or, for a command that needs none, use: quarters try COMMAND")
	}
	host := store.Beneath(space.Space{Manifest: manifest}).Host
	manifest.Project, manifest.Fork = statefile.Name(project.Top), true
	forked.Space, err = store.Create(manifest, func(staged, _ space.Space) (err error) {
		if _, err := plan.Apply(staged); err != nil {
			return err
		}
		forked.NotCopied, err = replica.Make(ctx, replica.Order{Space: staged, Host: host, Home: home, Progress: report})
		return err
	})
	return forked, err
}
