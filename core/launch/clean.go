package launch

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

func (s *session) runClean() (proc.Exit, error) {
	if err := s.updateHome(); err != nil {
		return proc.Exit{}, err
	}
	env, err := s.prepare()
	if err != nil {
		return proc.Exit{}, err
	}
	if s.rules.HomeView || s.rules.Confine {
		defer s.clearMountPoints()
		s.supervisor.AdoptOrphans()
		defer s.dismissAgentServers()
		err = s.enclose(env)
	} else if slices.ContainsFunc(s.rules.Share, func(text string) bool { return settings.ParseShare(text, "/").ReadOnly }) {
		err = fault.New(fault.InvalidInput, "nothing would keep a share read-only: a clean space can write wherever you can").
			WithHint("add --confine or --home-view")
	}
	if err != nil {
		return proc.Exit{}, err
	}
	if len(s.Command) == 0 {
		defer binding.KeepFollowing(s.Store, s.Space.Name)()
	}
	exit, err := s.supervise(env, func(int) {})
	if failure := binding.FollowAfterRun(s.Store, s.Space); failure != nil {
		s.notice("The host's git still has the earlier git settings of %s: %v", s.Space.Name, failure)
		s.tell()
	}
	return exit, err
}

// enclose plans a home view, confinement, or both.
func (s *session) enclose(env hostenv.Env) error {
	if runtime.GOOS != "linux" {
		return onlyLinux()
	}
	home, err := s.Store.Host.RealHome()
	covered := home
	if err == nil && s.rules.HomeView {
		covered, err = filepath.EvalSymlinks(s.spec.Home)
	}
	if err != nil {
		return err
	}
	cwd, err := s.workingDir(covered)
	if err != nil {
		return err
	}
	s.dir = cwd
	var through []settings.Share
	var hidden []string
	// A home view alone has nothing to decide about a directory that it does not cover.
	if s.rules.Confine || len(s.rules.Share) > 0 || disk.Within(cwd, covered) {
		if through, hidden, err = s.passThroughAll(cwd, slices.Compact([]string{home, covered})); err != nil {
			return err
		}
	}
	borrowed := s.borrow(env, home, cwd, through)
	if s.rules.HomeView {
		if err := s.viewHome(covered, cwd, through, borrowed); err != nil {
			return err
		}
	}
	s.separateAgentServers(env)
	if !s.rules.Confine {
		return nil
	}
	policy := &s.plan.Policy
	policy.NoAccess = slices.Concat(policy.NoAccess, []string{home, covered, s.Store.Root}, hidden)
	own := []settings.Share{{Path: s.Space.Home()}, {Path: s.Space.Root + "/" + environ.StandbyName, ReadOnly: true}}
	// Below a view, only what it has made room for can be shown.
	s.admit(slices.DeleteFunc(slices.Concat(own, through, borrowed.shares()), func(share settings.Share) bool {
		return s.rules.HomeView && disk.Within(share.Path, covered)
	})...)
	s.confine()
	s.explainFences(through)
	return cmp.Or(s.reachPnpmStore(env), s.withholdServices(env, through))
}

// passThroughAll returns what endangers none of the homes, and the hidden paths outside them.
// There are two when HOME does not name the passwd home that a view covers.
func (s *session) passThroughAll(cwd string, homes []string) (through []settings.Share, hidden []string, err error) {
	h := s.Store.Host
	for i, home := range homes {
		surveyed, err := inventory.Take(inventory.Options{Home: h.Home(), RealHome: home, Moves: h.Env, Settings: s.rules, Store: s.Store.Root})
		if err != nil {
			return nil, nil, err
		}
		passing, _, err := s.passThrough(cwd, surveyed)
		if err != nil {
			return nil, nil, err
		}
		through = slices.DeleteFunc(passing, func(share settings.Share) bool { return i > 0 && !slices.Contains(through, share) })
		hidden = append(hidden, surveyed.HiddenOutside()...)
		for _, share := range through {
			s.plan.Policy.NoAccess = append(s.plan.Policy.NoAccess, surveyed.UnwantedIn(share.Path)...)
		}
	}
	return through, hidden, nil
}
