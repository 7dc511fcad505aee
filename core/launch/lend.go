package launch

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
)

// lend starts the lender, if the launch lends anything. A launch that is tried again gets a new one.
func (s *session) lend(home *inventory.Survey, cwd string, agentDirs []string, env hostenv.Env) (err error) {
	req := lend.Request{
		Store: s.Store, Space: s.Space, Lends: s.rules.Lend, Project: cwd, Writable: slices.Concat(s.written, agentDirs),
		Home: home.RealHome, View: s.spec.Home,
		Guarded: slices.Concat(s.plan.Policy.NoAccess, s.plan.Policy.NoConnect, []string{home.RealHome, s.Store.Root}),
	}
	// Neither the repository of a home nor a hidden one is a project: their remotes hold what the layer hides.
	if rel, inHome := disk.Below(cwd, home.RealHome); inHome && home.Of(rel).IsWithheld() {
		req.Project = home.RealHome
	} else if top := passthrough.WorkTree(cwd); top != "" && !disk.Within(home.RealHome, top) {
		req.Project, req.IsWorkTree = top, true
	}
	if s.keeper == nil {
		s.keeper = keeper.New(s.supervisor, keeper.Environment(s.lendersHost(), req.Writable))
	}
	// What this run adds must not be lent later, so a launch that lends nothing watches too.
	s.watch, err = remotes.Begin(s.Store, s.Space, home.RealHome, slices.Compact(append([]string{req.Project}, s.written...)))
	if err != nil || len(req.Lends) == 0 {
		return err
	}
	if req.Claims, err = s.watch.UsersClaims(); err != nil {
		return err
	}
	s.loan.End()
	if s.loan, err = lend.Begin(req, s.keeper); err != nil {
		return err
	}
	for _, text := range s.loan.Notices {
		s.notice("%s", text)
	}
	dir, err := filepath.EvalSymlinks(s.loan.Dir)
	s.admit(settings.Share{Path: dir})
	s.loan.Offer(env)
	return err
}

func (s *session) endWatch() {
	if s.watch != nil {
		_ = s.watch.End() // the next command tries again, and nothing is lent until that works
	}
}
