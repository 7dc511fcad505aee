package launch

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/layer/fork/replica"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// planFork puts a fork's copy in the place of its project, and starts the run in it. cwd is spelled by the project's own path.
func (r *layeredLaunch) planFork(home *inventory.Survey, cwd string, env hostenv.Env) error {
	record, err := state.Load(r.Space)
	if err != nil {
		return err
	}
	project := string(r.Space.Project)
	if r.copySeenAt, err = r.showCopy(home); err != nil {
		return err
	}
	rel, _ := disk.Below(cwd, project)
	r.dir = filepath.Join(r.copySeenAt, rel)
	if r.copySeenAt != project {
		r.notices.add("The fork is at %s, and not at the project's own path. Virtual environments, build caches and an agent's trust may still point at the real project.", r.copySeenAt)
	}
	for _, repository := range record.Repositories {
		r.keepReadOnly(string(repository.Real), home)
	}
	if top := record.Top(); top != nil && disk.IsDir(string(top.Real)) {
		return r.offerHostRemote(string(top.Real), env)
	}
	return nil
}

// showCopy lets the run write to the copy, and returns where it sees that.
func (r *layeredLaunch) showCopy(home *inventory.Survey) (seenAt string, err error) {
	project, own := string(r.Space.Project), r.Space.Copy()
	door := sandbox.Door{Dir: own, At: project, Granted: true}
	for _, hidden := range home.UnwantedIn(project) {
		if rel, _ := disk.Below(hidden, project); disk.Exists(own + "/" + rel) {
			door.Shut = append(door.Shut, rel)
		}
	}
	if !r.canMount() {
		r.fence.Admit(settings.Share{Path: own})
		for _, rel := range door.Shut {
			r.fence.Refuse(own + "/" + rel)
		}
		return own, nil
	}
	if resolved, _ := filepath.EvalSymlinks(project); resolved != project || !disk.IsDir(project) {
		door.At, err = r.makeDoorway("fork/" + filepath.Base(project))
	}
	r.fence.Doors = append(r.fence.Doors, door)
	return door.At, err
}

// keepReadOnly guards a real repository that lies outside the project, as that of a linked work tree does, and its other work trees.
func (r *layeredLaunch) keepReadOnly(gitDir string, home *inventory.Survey) {
	paths := append(gitdir.WorkTrees(gitDir), gitDir)
	for _, path := range paths {
		isApart := !disk.Within(path, string(r.Space.Project)) && disk.IsDir(path) && passthrough.Obstacle(path, home) == ""
		if r.fence.Empty() || !isApart {
			continue
		}
		policy := &r.fence.Policy
		policy.Write = slices.DeleteFunc(policy.Write, func(shared string) bool { return disk.Within(shared, path) && slices.Contains(r.written, shared) })
		policy.NoWrite = append(policy.NoWrite, path)
		// Otherwise the overlay would catch a write there, and offer it for review.
		if view := r.fence.View; view != nil && disk.Within(path, view.At) {
			policy.Read = append(policy.Read, path)
		}
	}
}

// offerHostRemote has git fetch host read the real repository, which the copy may be covering.
func (r *layeredLaunch) offerHostRemote(gitDir string, env hostenv.Env) (err error) {
	seenAt := gitDir
	if r.canMount() {
		if seenAt, err = r.makeDoorway("fork/host.git"); err != nil {
			return err
		}
		r.fence.Doors = append(r.fence.Doors, sandbox.Door{Dir: gitDir, At: seenAt, ReadOnly: true})
	} else if !r.fence.Empty() {
		r.fence.Admit(settings.Share{Path: gitDir, ReadOnly: true})
	}
	env[gitconfig.ParametersVar] += " " + gitconfig.Parameter("url."+seenAt+".insteadOf", replica.HostURL)
	return nil
}
