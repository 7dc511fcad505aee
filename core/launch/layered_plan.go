package launch

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/agentstate"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// plan draws up how this run sees the layer, what passes through it, and what the run is lent.
// mounted lists the processes that already have the layer's overlay.
func (r *layeredLaunch) plan(mounted []int, env hostenv.Env) error {
	home, err := r.layer.Ledger.Home()
	if err != nil {
		return err
	}
	cwd, err := r.place.Dir(home.RealHome)
	if err != nil {
		return err
	}
	through, err := r.place.Through(cwd, home)
	if err != nil {
		return err
	}
	agents, err := agentstate.AccessOf(r.layer, r.agents.hidden())
	if err != nil {
		return err
	}
	r.written = through.Writable().Paths()
	r.saved, r.logins = rootsOf(cwd, r.written, agents.Writable()), agents.Logins
	if r.Space.Fork {
		r.saved = slices.Insert(r.saved, 0, checkpoint.Root{Path: statefile.Name(r.Space.Copy()), Role: checkpoint.Project})
	}
	r.isFirstEntry = (len(r.Command) == 0 || r.Guided) && !runs.WasEntered(r.layer)
	if len(r.Command) == 0 {
		r.introduce(through, home)
	} else if r.isFirstEntry {
		r.welcome()
	}
	run := layer.Run{
		Through: slices.Concat(through, agents.Direct, settings.Shares{r.fence.RuntimeDir()}),
		Mounted: mounted, HiddenAgents: r.agents.hidden(), Difference: r.difference,
	}
	if err := r.planFence(run, cwd, env); err != nil {
		return err
	}
	r.dir = cwd
	if r.Space.Fork {
		if err := r.planFork(home, cwd, env); err != nil {
			return err
		}
	}
	if err := r.openDoors(agents.Doors, env); err != nil {
		return err
	}
	if err := r.lend(home, cwd, agents.Writable(), env); err != nil {
		return err
	}
	if err := r.planNetwork(agents); err != nil {
		return err
	}
	if rel, inHome := disk.Below(cwd, home.RealHome); inHome && !through.Include(cwd) {
		return r.startInLayer(home, rel)
	}
	if r.ground != nil && len(r.Command) == 0 && cwd == r.ground.usersHome.RealHome {
		r.dir = r.spec.Home
	}
	return nil
}

// planFence says what the run may reach, in the home and outside it.
func (r *layeredLaunch) planFence(run layer.Run, cwd string, env hostenv.Env) (err error) {
	fence, through := r.fence, settings.Shares(run.Through)
	if fence.Plan, err = r.layer.Enclose(run); err != nil {
		return err
	}
	if r.rules.Unguarded && fence.View == nil {
		fence.Plan = sandbox.Plan{}
		r.notices.add("Running unguarded: a write through a link or by absolute path changes your real home.")
		return nil
	}
	isWritten := func(path string) bool { return slices.Contains(through, settings.Share{Path: path}) }
	fence.Policy.NoWrite = append(slices.DeleteFunc(fence.Policy.NoWrite, isWritten), r.place.Refused()...)
	fence.Admit(through...)
	if r.ground != nil {
		r.ground.refuseUsersHome(r.session, through, cwd)
	}
	fence.SealDisk()
	if r.place.CatchesProject && r.place.IsReadOnlyOutside(cwd) && !through.Include(cwd) {
		r.notices.add("%s is read-only in a trial. To let it through, add: --share .", cwd)
	}
	fence.ExplainLandlock(through)
	fence.SeparateAgentServers(env)
	// The agents' state passes through too, but their sockets are not the project's.
	var project settings.Shares
	for _, dir := range r.written {
		project = append(project, settings.Share{Path: dir})
	}
	if r.Space.Fork {
		project = append(project, settings.Share{Path: r.Space.Copy()})
	}
	return cmp.Or(fence.ReachPnpmStore(env), r.withholdSockets(env, project))
}

// startInLayer picks the layer's version of a working directory that does not pass through.
func (r *layeredLaunch) startInLayer(home *inventory.Survey, rel string) error {
	r.dir = filepath.Join(r.spec.Home, rel)
	if rel == "" {
		return nil
	}
	visible := !home.Of(rel).IsWithheld()
	if !r.layer.Choice().CoversHome() {
		visible = disk.IsDir(r.dir)
	}
	switch {
	case visible:
		return nil
	case len(r.Command) == 0:
		r.dir = r.spec.Home
		return nil
	}
	// In another directory, a command's relative paths would hit the wrong files.
	return fault.New(fault.InvalidInput, "the working directory, ~/%s, is not there inside %q", rel, r.Space.Name).
		WithHint("cd elsewhere first")
}
