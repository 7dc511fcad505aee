package launch

import (
	"cmp"
	"maps"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
)

// ground is the clean space that a layer stands on, as one launch of the layer needs it.
type ground struct {
	*session                   // as if it were launched itself
	env      hostenv.Env       // what that launch would get
	home     *inventory.Survey // the user's own
}

// standOnGround puts the clean space that the layer stands on in the host's place, for the rest of the launch.
// The layer then takes its home, its variables and its lends from that space alone.
func (s *session) standOnGround() error {
	if s.Space.On == "" {
		s.leaveCallersSpace()
		return nil
	}
	clean, err := s.Store.Ground(s.Space.On)
	if err != nil {
		return fault.New(fault.Of(err).Kind, "%q stands on %q: %w", s.Space.Name, s.Space.On, err).
			WithHint("finish an interrupted rename with: quarters recover --confirm stale-state")
	}
	g := &ground{}
	if g.session, err = newSession(Request{Store: s.Store, Space: clean, Anywhere: true, AsGround: true}); err != nil {
		return err
	}
	if g.env, err = g.environment(); err != nil {
		return err
	}
	s.ground = g
	s.useHost(g.spec.AsHost(g.env))
	return nil
}

// leaveCallersSpace keeps the settings and keys of the clean space in whose shell the launch was typed from a layer on the user's home.
func (s *session) leaveCallersSpace() {
	if host := s.Store.Host; host.Space != "" {
		host.Env = environ.WithSettingsOf(holders.EnteredFrom(s.Store), host.Env)
		s.useHost(host)
	}
}

func (s *session) useHost(host hostenv.Host) {
	s.Store.Host, s.spec.Store.Host = host, host
	s.spec.Inherit = environ.Inherited(s.rules.Inherit, host.Env)
}

// ready brings the clean home up to date, and makes the files that its git and its ssh need for a lend.
func (g *ground) ready() (release func(), err error) {
	held, err := share(g.Store, g.Space)
	if err != nil {
		return nil, err
	}
	host := g.Store.Host
	realHome, err := host.RealHome()
	if err == nil {
		err = cmp.Or(g.updateHome(), g.spec.Furnish())
	}
	if err == nil {
		g.home, err = inventory.Take(inventory.Options{Home: host.Home(), RealHome: realHome, Moves: host.Env, Store: g.Store.Root})
	}
	if err != nil {
		held.Release()
		return nil, err
	}
	return held.Release, nil
}

// homeAround is the survey that judges whether a path may pass through: the layer's own, or that of the user's home.
func (s *session) homeAround(path string, own *inventory.Survey) *inventory.Survey {
	if s.ground == nil || disk.Within(path, own.RealHome) {
		return own
	}
	return s.ground.home
}

// lendersHost is whose credentials a lend uses.
func (s *session) lendersHost() hostenv.Host {
	if s.ground == nil {
		return s.Store.Host
	}
	env := maps.Clone(s.ground.env)
	delete(env, hostenv.SpaceRootVar) // or the keeper would count as a program of the clean space, and stop with it
	return hostenv.Host{Env: env}
}

// refuseUsersHome leaves a layer on a clean space as much of the user's own home as that space sees when it is confined.
func (s *session) refuseUsersHome(through []settings.Share, cwd string) {
	g := s.ground
	if g == nil {
		return
	}
	g.rules.Confine = true // so that it borrows the version managers read-only
	policy := &s.plan.Policy
	policy.NoAccess = slices.Concat(policy.NoAccess, []string{g.home.RealHome, g.Store.Root}, g.home.HiddenOutside())
	if s.plan.View == nil {
		policy.Read = append(policy.Read, g.Space.Home()) // the layer's links lead there
	}
	s.admit(g.borrow(g.env, g.home.RealHome, cwd, through).shares()...)
	if inShare(cwd, through) || disk.Within(cwd, g.Space.Home()) {
		return
	}
	// No layer catches writes here, as one does in the home that it shows, but the run may read its own directory.
	here, bound := s.bindings.CleanAt(cwd)
	if project, _ := passthrough.Project(cwd, g.home); s.Trial || (bound && here.Space == g.Space.Name) {
		for _, dir := range project {
			s.admit(settings.Share{Path: dir.Path, ReadOnly: true})
		}
	}
}
