package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/homeview"
	"example.com/quarters/core/launch/toolchain"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
)

// enclosedLaunch is a clean launch with a home view, confinement, or both.
type enclosedLaunch struct {
	*session
	view *homeview.View // nil without a home view
}

func (e *enclosedLaunch) plan(env hostenv.Env) error {
	if runtime.GOOS != "linux" {
		return onlyLinux()
	}
	home, err := e.Store.Host.RealHome()
	covered := home
	if err == nil && e.rules.HomeView {
		covered, err = filepath.EvalSymlinks(e.spec.Home)
	}
	if err != nil {
		return err
	}
	cwd, err := e.place.Dir(covered)
	if err != nil {
		return err
	}
	e.dir = cwd
	var through settings.Shares
	var hidden []string
	// A home view alone has nothing to decide about a directory that it does not cover.
	if e.rules.Confine || len(e.rules.Share) > 0 || disk.Within(cwd, covered) {
		through, hidden, err = e.throughAll(cwd, slices.Compact([]string{home, covered}))
		if err != nil {
			return err
		}
	}
	needs := toolchain.Search{
		Spec: e.spec, Env: env, Home: home, Dir: cwd, Through: through, ShareLinks: e.place.LinksToShares(), ReadOnly: e.rules.Confine,
	}.Find()
	if e.rules.HomeView {
		e.view = homeview.New(e.spec, e.fence, e.place, covered)
		if e.dir, err = e.view.Plan(cwd, through, needs); err != nil {
			return err
		}
	}
	e.fence.SeparateAgentServers(env)
	if !e.rules.Confine {
		return nil
	}
	e.fence.Refuse(home, covered, e.Store.Root)
	e.fence.Refuse(hidden...)
	own := settings.Shares{{Path: e.Space.Home()}, {Path: e.Space.Root + "/" + environ.StandbyName, ReadOnly: true}}
	for _, share := range slices.Concat(own, through, needs.Shares()) {
		// Below a view, only what it has made room for can be shown.
		if e.view == nil || !disk.Within(share.Path, covered) {
			e.fence.Admit(share)
		}
	}
	e.fence.SealDisk()
	e.fence.ExplainLandlock(through)
	return cmp.Or(e.fence.ReachPnpmStore(env), e.withholdSockets(env, through))
}

// throughAll returns what endangers none of the homes, and the hidden paths outside them.
// There are two homes when HOME does not name the passwd home that a view covers.
func (e *enclosedLaunch) throughAll(cwd string, homes []string) (through settings.Shares, hidden []string, err error) {
	host := e.Store.Host
	for i, home := range homes {
		surveyed, err := inventory.Take(inventory.Options{Home: host.Home(), RealHome: home, Moves: host.Env, Settings: e.rules, Store: e.Store.Root})
		if err != nil {
			return nil, nil, err
		}
		passing, err := e.place.Through(cwd, surveyed)
		if err != nil {
			return nil, nil, err
		}
		if i > 0 {
			passing = slices.DeleteFunc(passing, func(share settings.Share) bool { return !slices.Contains(through, share) })
		}
		through = passing
		hidden = append(hidden, surveyed.HiddenOutside()...)
		for _, share := range through {
			e.fence.Refuse(surveyed.UnwantedIn(share.Path)...)
		}
	}
	return through, hidden, nil
}

// tidy ends the agents' servers, which no later launch could reach, and clears the view away.
func (e *enclosedLaunch) tidy() {
	if e.supervisor.Outlived() {
		holders.DismissAgentServersBelow(os.Getpid())
	}
	if e.view != nil {
		e.view.ClearMountPoints()
	}
}
