package launch

import (
	"errors"

	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/launch/shellhook"
	"example.com/quarters/core/launch/tmuxadapter"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/text/human"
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
	return env, err
}

// furnishBindings makes the files that git and the shell hook read.
func (s *session) furnishBindings(env hostenv.Env) error {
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

// updateHome brings a clean space's dotfiles in step, and says where its identity is the host's.
func (s *session) updateHome() error {
	copied, err := dotfiles.Sync(s.Store, s.Space, s.rules)
	if len(copied.Edited) > 0 {
		s.notice("The space has its own %s, so the host's was not copied. Delete the space's to get the host's.", human.List(copied.Edited, 5))
	}
	for _, name := range identity.SharedConfigs(s.Space.Home(), s.Store.Host.RealHome) {
		s.notice("~/%s in this space is a link to the host's: it uses the host's identity, and a change here changes the host. See: quarters doctor %s", name, s.Space.Name)
	}
	if err != nil {
		return err
	}
	err = dotfiles.SyncGitIgnore(s.Store.Host, s.Space)
	if errors.Is(err, dotfiles.ErrIgnoreElsewhere) {
		s.notice("Your git ignore patterns do not hold here, since %v. Check core.excludesFile in the space.", err)
		return nil
	}
	return err
}
