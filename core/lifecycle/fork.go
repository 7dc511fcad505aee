package lifecycle

import (
	"context"
	"path/filepath"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/replica"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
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
	host := store.Beneath(space.Space{Manifest: manifest}).Host
	home, err := surveyAround(store, host, setup.Project)
	if err != nil {
		return forked, err
	}
	project, err := projectToFork(setup.Project, home)
	if err != nil {
		return forked, err
	}
	manifest.Project, manifest.Fork = statefile.Name(project), true
	forked.Space, err = store.Create(manifest, func(staged, _ space.Space) (err error) {
		if _, err := plan.Apply(staged); err != nil {
			return err
		}
		forked.NotCopied, err = replica.Make(ctx, replica.Order{Space: staged, Host: host, Home: home, Progress: report})
		return err
	})
	return forked, err
}

// surveyAround surveys the home that judges a directory: the one that the layer will show if it is in that, and else the user's.
func surveyAround(store space.Store, shown hostenv.Host, dir string) (*inventory.Survey, error) {
	host := store.Host
	if home, _ := shown.RealHome(); disk.Within(dir, home) {
		host = shown
	}
	realHome, err := host.RealHome()
	if err != nil {
		return nil, err
	}
	defaults, err := settings.Load(store.DefaultsPath())
	if err != nil {
		return nil, err
	}
	return inventory.Take(inventory.Options{Home: host.Home(), RealHome: realHome, Moves: host.Env, Settings: defaults, Store: store.Root})
}

// projectToFork refuses what would not pass through to a run either.
func projectToFork(dir string, home *inventory.Survey) (string, error) {
	if !filepath.IsAbs(dir) || !disk.IsDir(dir) {
		return "", fault.New(fault.NotFound, "the directory to fork is gone").WithHint("cd to the project first")
	}
	top := passthrough.Top(dir, home.RealHome)
	obstacle := passthrough.Obstacle(top, home)
	if obstacle == "" && !disk.Exists(top+"/.git") {
		obstacle = checkpoint.Obstacle(top)
	}
	if obstacle != "" {
		return "", fault.New(fault.InvalidInput, "%s cannot be forked: it %s", human.Tilde(top, home.RealHome), obstacle).
			WithHint("cd to the project first")
	}
	return top, nil
}
