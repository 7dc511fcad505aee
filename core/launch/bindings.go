package launch

import (
	"maps"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/launch/shellhook"
	"example.com/quarters/core/launch/tmuxadapter"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// checkDirectory refuses a space in the directory of a clean one that it has nothing to do with.
func (s *session) checkDirectory() (err error) {
	if s.Space.Kind == space.Clean && !s.followsBindings() {
		return nil
	}
	if s.bindings, err = binding.Load(s.Store); err != nil || (s.Anywhere && !s.Hooked) {
		return err
	}
	return s.bindings.CheckHere(s.Space)
}

func (s *session) followsBindings() bool {
	return s.Hooked || (s.Space.Kind == space.Clean && !s.Anywhere)
}

func (s *session) boundLaunch() binding.Launch {
	return binding.Launch{Space: s.Space, RuntimeDir: s.spec.RuntimeDir, Hooked: s.Hooked}
}

// environment is the spec's, with what keeps git out of other spaces' directories.
func (s *session) environment() (hostenv.Env, error) {
	env, err := s.spec.Build()
	if err == nil && s.followsBindings() {
		s.boundLaunch().RestrictGit(env)
	}
	if s.rules.LimitsNetwork() {
		// The gateway goes by the host's proxy, and programs need not know of it.
		maps.DeleteFunc(env, func(name, _ string) bool { return outbound.IsProxyVar(name) })
	}
	return env, err
}

// writeBindings makes the files that git and the shell hook read.
func (s *session) writeBindings(env hostenv.Env) error {
	if !s.followsBindings() {
		return nil
	}
	if err := s.bindings.WriteFor(s.boundLaunch()); err != nil {
		return err
	}
	if !s.Hooked {
		return nil
	}
	// Any other kind of launch keeps its own tmux, or the user's server would be a way out of it.
	if s.Space.Kind == space.Clean && s.spec.Seal == "" {
		if err := tmuxadapter.Install(s.Store.Host, s.spec.RuntimeDir, env); err != nil {
			return err
		}
	}
	if len(s.Command) > 0 {
		return nil // it has no shell of the host's to go back to
	}
	return shellhook.Install(s.Store, s.spec.RuntimeDir, env)
}
