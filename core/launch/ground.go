package launch

import (
	"cmp"
	"maps"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/launch/toolchain"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/lock"
)

// ground is the clean space that a layer stands on, as one launch of the layer needs it.
type ground struct {
	clean     *session          // as if it were launched itself, with no view and no confinement
	env       hostenv.Env       // what that launch would get
	usersHome *inventory.Survey // nil until it is ready
}

// standOnGround puts the clean space that the layer stands on in the host's place, for the rest of the launch.
// The layer then takes its home, its variables and its lends from that space alone.
// It returns nil for a layer on the user's own home.
func standOnGround(s *session) (*ground, error) {
	if s.Space.On == "" {
		leaveCallersSpace(s)
		return nil, nil
	}
	clean, err := s.Store.Ground(s.Space.On)
	if err != nil {
		return nil, fault.New(fault.Of(err).Kind, "%q stands on %q: %w", s.Space.Name, s.Space.On, err).
			WithHint("finish an interrupted rename with: quarters recover --confirm stale-state")
	}
	rules, err := settings.Load(clean.SettingsPath())
	if err != nil {
		return nil, err
	}
	rules.HomeView, rules.Confine = false, false
	g := &ground{}
	if g.clean, err = newSessionWith(Request{Store: s.Store, Space: clean, Anywhere: true}, rules); err != nil {
		return nil, err
	}
	if g.env, err = g.clean.environment(); err != nil {
		return nil, err
	}
	s.useHost(g.clean.spec.AsHost(g.env))
	return g, nil
}

// leaveCallersSpace keeps the settings and keys of the clean space in whose shell the launch was typed from a layer on the user's home.
func leaveCallersSpace(s *session) {
	if host := s.Store.Host; host.Space != "" {
		host.Env = environ.WithSettingsOf(holders.EnteredFrom(s.Store), host.Env)
		s.useHost(host)
	}
}

func (s *session) useHost(host hostenv.Host) {
	s.Store.Host, s.spec.Store.Host = host, host
	s.spec.Inherit = environ.Inherited(s.rules.Inherit, host.Env)
}

// makeReady brings the clean home up to date, and makes the files that its git and its ssh need for a lend.
// It returns the clean space's lease.
func (g *ground) makeReady() (*lock.Lock, error) {
	store := g.clean.Store
	lease, err := takeLease(store, g.clean.Space)
	if err != nil {
		return nil, err
	}
	realHome, err := store.Host.RealHome()
	if err == nil {
		err = cmp.Or(updateCleanHome(g.clean), g.clean.spec.MakeFiles())
	}
	if err == nil {
		g.usersHome, err = inventory.Take(inventory.Options{Home: store.Host.Home(), RealHome: realHome, Moves: store.Host.Env, Store: store.Root})
	}
	if err != nil {
		lease.Release()
		return nil, err
	}
	return lease, nil
}

// asLender is the host whose credentials a lend uses.
func (g *ground) asLender() hostenv.Host {
	env := maps.Clone(g.env)
	delete(env, hostenv.SpaceRootVar) // or the keeper would count as a program of the clean space, and stop with it
	return hostenv.Host{Env: env}
}

// refuseUsersHome leaves the layer as much of the user's own home as the clean space sees when it is confined.
func (g *ground) refuseUsersHome(s *session, through settings.Shares, cwd string) {
	clean := g.clean.Space
	s.fence.Refuse(g.usersHome.RealHome, s.Store.Root)
	s.fence.Refuse(g.usersHome.HiddenOutside()...)
	if s.fence.View == nil {
		s.fence.Policy.Read = append(s.fence.Policy.Read, clean.Home()) // the layer's links lead there
	}
	needs := toolchain.Search{
		Spec: g.clean.spec, Env: g.env, Home: g.usersHome.RealHome, Dir: cwd, Through: through,
		ShareLinks: g.clean.place.LinksToShares(), ReadOnly: true,
	}.Find()
	s.fence.Admit(needs.Shares()...)
	if through.Include(cwd) || disk.Within(cwd, clean.Home()) {
		return
	}
	// No layer catches writes here, as one does in the home that it shows, but the run may read its own directory.
	here, bound := s.bindings.CleanAt(cwd)
	if s.place.CatchesProject || (bound && here.Space == clean.Name) {
		project, _ := passthrough.Project(cwd, g.usersHome)
		for _, dir := range project {
			s.fence.Admit(settings.Share{Path: dir.Path, ReadOnly: true})
		}
	}
}
