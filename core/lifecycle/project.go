package lifecycle

import (
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// Project is a directory that a layered space may be made for.
type Project struct {
	Top string

	store space.Store
	// host has the home that decides whether it may pass through. For a project in a clean space's own home, it is that home.
	host     hostenv.Host
	realHome string
}

// ProjectAround finds the project around a directory with no links in its path, for a layer on that ground.
func ProjectAround(store space.Store, ground, dir string) (p Project, err error) {
	p = Project{store: store, host: store.Host}
	if home := store.At(ground).Home(); ground != "" && disk.Within(dir, home) {
		p.host = p.host.WithHome(home)
	}
	if p.realHome, err = p.host.RealHome(); err != nil {
		return p, err
	}
	dir, err = passthrough.InHome(dir, p.realHome)
	p.Top = passthrough.Top(dir, p.realHome)
	return p, err
}

// Name is its path for people.
func (p Project) Name() string { return human.Tilde(p.Top, p.realHome) }

// Survey takes the home that judges the project, as a new space would see it.
func (p Project) Survey() (*inventory.Survey, error) {
	defaults, err := settings.Load(p.store.DefaultsPath())
	if err != nil {
		return nil, err
	}
	return inventory.Take(inventory.Options{Home: p.host.Home(), RealHome: p.realHome, Moves: p.host.Env, Settings: defaults, Store: p.store.Root})
}

// Obstacle says why the project would not pass through to a run with those shares, as the rest of "it …". It is empty if it would.
func (p Project) Obstacle(home *inventory.Survey, shares settings.Shares) string {
	if obstacle := passthrough.Obstacle(p.Top, home); obstacle != "" || shares.Include(p.Top) {
		return obstacle
	}
	return checkpoint.WhyUnsavable(p.Top, p.realHome, p.host.Env)
}
