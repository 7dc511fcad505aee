// Package workplace works out where one launch works: its directory, the project around that, and the shares.
// Those pass through, so the program uses the user's real files there.
package workplace

import (
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Place is the workplace of one launch.
type Place struct {
	// CatchesProject keeps the project from passing through, as a trial does.
	CatchesProject bool
	// UsersHome is set for a layer on a clean space. It judges the paths outside that space's home.
	UsersHome *inventory.Survey

	spec       *environ.Spec
	shareTexts []string          // as the settings and flags give them
	dirByHome  map[string]string // the working directory, as each home spells it
	obstacle   *string           // why the working directory cannot be saved, once that is known
	readOnly   []string          // such a directory outside the home
}

// New describes the workplace of the launch that spec is for.
func New(spec *environ.Spec, shares []string) *Place {
	return &Place{spec: spec, shareTexts: shares, dirByHome: map[string]string{}}
}

// Dir is the working directory. One that is in the home is spelled by the home's own path.
func (p *Place) Dir(home string) (string, error) {
	if dir, known := p.dirByHome[home]; known {
		return dir, nil
	}
	dir, err := passthrough.WorkingDir()
	if err != nil && !p.spec.Space.Fork {
		return "", err
	}
	dir, err = passthrough.InHome(dir, home)
	if err != nil {
		return "", err
	}
	if p.spec.Space.Fork {
		dir = p.dirInFork(dir)
	}
	p.dirByHome[home] = dir
	return dir, nil
}

// Through returns what passes through for the working directory cwd: the project first, and then the shares.
func (p *Place) Through(cwd string, home *inventory.Survey) (settings.Shares, error) {
	shares, err := p.checkedShares(home)
	if err != nil || p.CatchesProject {
		return shares, err
	}
	if p.spec.Space.Fork {
		return p.throughInFork(shares), nil
	}
	project, obstacle := passthrough.Project(cwd, p.homeAround(cwd, home))
	if !shares.Include(cwd) {
		if len(project) > 0 && p.whyUnsavable(project[0].Path) != "" {
			p.noticeUnsavable(cwd, home.RealHome)
			project = nil
		}
		inOwnHome := p.spec.Space.Kind == space.Clean && disk.Within(cwd, p.spec.Space.Home())
		if obstacle != "" && !inOwnHome {
			p.spec.Notice("%s.", obstacle)
		}
	}
	// A share decides for all that is in it, so that sharing the project read-only holds.
	project = slices.DeleteFunc(project, func(dir settings.Share) bool { return shares.Include(dir.Path) })
	return slices.Concat(project, shares), nil
}

// homeAround is the survey that judges whether a path may pass through.
func (p *Place) homeAround(path string, own *inventory.Survey) *inventory.Survey {
	if p.UsersHome == nil || disk.Within(path, own.RealHome) {
		return own
	}
	return p.UsersHome
}

// Caught lists the directories that a run works in although they do not pass through:
// a trial's project, or a directory in the home that no checkpoint could save.
func (p *Place) Caught() []string {
	home := p.realHome()
	cwd, err := p.Dir(home)
	if err != nil || p.spec.Space.Fork || p.NamedShares().Include(cwd) {
		return nil
	}
	belowHome := disk.Within(cwd, home) && cwd != home
	isCaught := p.CatchesProject || (belowHome && p.whyUnsavable(cwd) != "")
	if !isCaught {
		return nil
	}
	if top := passthrough.WorkTree(cwd); top != home && disk.Within(top, home) {
		return []string{top}
	}
	return []string{cwd}
}

// realHome cannot fail here, since every launch checks it first.
func (p *Place) realHome() string {
	home, _ := p.spec.Store.Host.RealHome()
	return home
}
