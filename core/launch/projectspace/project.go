package projectspace

import (
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/workplace"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// project is the directory that a run would work in.
type project struct {
	top string
	// host has the home that decides whether the directory may pass through. For one in a clean space's own home, it is that home.
	host     hostenv.Host
	realHome string
}

func (r Request) locate(ground string) (p project, err error) {
	cwd, err := passthrough.WorkingDir()
	if err != nil {
		return p, err
	}
	p.host = r.Store.Host
	if home := r.Store.At(ground).Home(); ground != "" && disk.Within(cwd, home) {
		p.host = p.host.WithHome(home)
	}
	if p.realHome, err = p.host.RealHome(); err != nil {
		return p, err
	}
	cwd, err = passthrough.InHome(cwd, p.realHome)
	p.top = passthrough.Top(cwd, p.realHome)
	return p, err
}

// checkPassesThrough refuses a directory in which a run's work would not reach the real files.
func (r Request) checkPassesThrough(p project) error {
	defaults, err := settings.Load(r.Store.DefaultsPath())
	if err != nil {
		return err
	}
	home, err := inventory.Take(inventory.Options{Home: p.host.Home(), RealHome: p.realHome, Moves: p.host.Env, Settings: defaults, Store: r.Store.Root})
	if err != nil {
		return err
	}
	obstacle := passthrough.Obstacle(p.top, home)
	if obstacle == "" {
		shares, err := passthrough.Shares(r.Shares, home)
		if err != nil || settings.Shares(shares).Include(p.top) {
			return err
		}
		obstacle = workplace.WhyUnsavable(p.top, p.realHome, p.host.Env)
	}
	if obstacle == "" {
		return nil
	}
	return fault.New(fault.InvalidInput, "%s is no project: it %s", human.Tilde(p.top, p.realHome), obstacle).
		WithHint("cd into a project first; or, for a command that needs none, such as an installer, use: quarters try COMMAND")
}
