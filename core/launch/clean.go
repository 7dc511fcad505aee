package launch

import (
	"errors"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/space/dotfiles"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// runClean is the whole launch of a clean space.
func runClean(s *session) (proc.Exit, error) {
	if err := updateCleanHome(s); err != nil {
		return proc.Exit{}, err
	}
	env, err := s.prepare()
	if err != nil {
		return proc.Exit{}, err
	}
	isReadOnly := func(share string) bool { return settings.ParseShare(share, "/").ReadOnly }
	if s.rules.HomeView || s.rules.Confine {
		enclosed := &enclosedLaunch{session: s}
		defer enclosed.tidy()
		s.supervisor.AdoptOrphans()
		err = enclosed.plan(env)
	} else if slices.ContainsFunc(s.rules.Share, isReadOnly) {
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
		s.notices.add("The host's git still has the earlier git settings of %s: %v", s.Space.Name, failure)
		s.notices.tell(s.Notice)
	}
	return exit, err
}

// updateCleanHome brings a clean space's dotfiles in step, and says where its identity is the host's.
func updateCleanHome(s *session) error {
	copied, err := dotfiles.Sync(s.Store, s.Space, s.rules)
	if len(copied.Edited) > 0 {
		s.notices.add("The space has its own %s, so the host's was not copied. Delete the space's to get the host's.", human.List(copied.Edited, 5))
	}
	for _, name := range identity.SharedConfigs(s.Space.Home(), s.Store.Host.RealHome) {
		s.notices.add("~/%s in this space is a link to the host's: it uses the host's identity, and a change here changes the host. See: quarters doctor %s", name, s.Space.Name)
	}
	if err != nil {
		return err
	}
	err = dotfiles.SyncGitIgnore(s.Store.Host, s.Space)
	if errors.Is(err, dotfiles.ErrIgnoreElsewhere) {
		s.notices.add("Your git ignore patterns do not hold here, since %v. Check core.excludesFile in the space.", err)
		return nil
	}
	return err
}
