package launch

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/layer/remotes"
	"example.com/quarters/platform/disk"
)

// lend starts the lender, if the launch lends anything. A launch that is tried again gets a new one.
func (r *layeredLaunch) lend(home *inventory.Survey, cwd string, agentDirs []string, env hostenv.Env) (err error) {
	req := lend.Request{
		Store: r.Store, Space: r.Space, Lends: r.rules.Lend, Project: cwd, Writable: slices.Concat(r.written, agentDirs),
		Home: home.RealHome, View: r.spec.Home, Doings: r.watch.ID.Doings(r.Space),
		Guarded: slices.Concat(r.fence.Policy.NoAccess, r.fence.Policy.NoConnect, []string{home.RealHome, r.Store.Root}),
	}
	// Neither the repository of a home nor a hidden one is a project: their remotes hold what the layer hides.
	if rel, inHome := disk.Below(cwd, home.RealHome); inHome && home.Of(rel).IsWithheld() {
		req.Project = home.RealHome
	} else if top := passthrough.WorkTree(cwd); top != "" && !disk.Within(home.RealHome, top) {
		req.Project, req.IsWorkTree = top, true
	}
	if r.Space.Fork {
		req.Project, req.IsWorkTree = string(r.Space.Project), disk.Exists(string(r.Space.Project)+"/.git")
		req.CopySeenAt, req.Writable = r.copySeenAt, append(req.Writable, r.Space.Copy())
	}
	lender := r.Store.Host
	if r.ground != nil {
		lender = r.ground.asLender()
	}
	r.keeper.Env = keeper.Environment(lender, req.Writable)
	// What this run adds must not be lent later, so a launch that lends nothing watches too.
	tops := slices.Compact(append([]string{req.Project}, r.written...))
	watch, err := remotes.Begin(r.Store, r.Space, r.watch.ID.NotePath(r.Space), tops)
	if err != nil || len(req.Lends) == 0 {
		return err
	}
	if req.Claims, err = watch.UsersClaims(); err != nil {
		return err
	}
	r.loan.End()
	if r.loan, err = lend.Begin(req, r.keeper); err != nil {
		return err
	}
	// quarters run speaks of the lends in its settings only once.
	if !r.Guided || r.isFirstEntry || len(r.Flags.Lend) > 0 {
		for _, text := range r.loan.Notices {
			r.notices.add("%s", text)
		}
	}
	dir, err := filepath.EvalSymlinks(r.loan.Dir)
	r.fence.Admit(settings.Share{Path: dir})
	r.loan.Offer(env)
	return err
}
