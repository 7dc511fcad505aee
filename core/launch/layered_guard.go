package launch

import (
	"cmp"
	"slices"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/sandbox"
)

// guardLayer plans what the run may reach, in the home and outside it.
func (s *session) guardLayer(l *layer.Layer, run layer.Run, cwd string, env hostenv.Env) (err error) {
	if s.plan, err = l.Enclose(run); err != nil {
		return err
	}
	if s.rules.Unguarded && s.plan.View == nil {
		s.plan = sandbox.Plan{}
		s.notice("Running unguarded: a write through a link or by absolute path changes your real home.")
		return nil
	}
	s.plan.Policy.NoWrite = slices.DeleteFunc(s.plan.Policy.NoWrite, func(path string) bool {
		return slices.Contains(run.Through, settings.Share{Path: path})
	})
	s.plan.Policy.NoWrite = append(s.plan.Policy.NoWrite, s.readOnly...)
	s.admit(run.Through...)
	s.refuseUsersHome(run.Through, cwd)
	s.sealOutside()
	if s.Trial && s.isReadOnlyOutside(cwd) && !inShare(cwd, run.Through) {
		s.notice("%s is read-only in a trial. To let it through, add: --share .", cwd)
	}
	s.explainFences(run.Through)
	s.separateAgentServers(env)
	// The agents' state passes through too, but their sockets are not the project's.
	var project []settings.Share
	for _, dir := range s.written {
		project = append(project, settings.Share{Path: dir})
	}
	return cmp.Or(s.reachPnpmStore(env), s.withholdServices(env, project))
}
