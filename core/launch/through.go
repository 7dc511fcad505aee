package launch

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// passThrough returns the project and the shares, and whether the working directory is among them.
func (s *session) passThrough(cwd string, home *inventory.Survey) (through []settings.Share, cwdPasses bool, err error) {
	for _, text := range s.rules.Share {
		path, _ := disk.Resolve(settings.ParseShare(text, s.Store.Host.UsersHome()).Path) // Shares says what is wrong with it
		around := s.homeAround(path, home)
		shares, err := passthrough.Shares([]string{text}, around)
		if err := cmp.Or(err, s.checkFileShares(shares, around.RealHome)); err != nil {
			return nil, false, err
		}
		through = append(through, shares...)
	}
	// A share decides for all that is in it, so that sharing the project read-only holds.
	shared := func(path string) bool { return inShare(path, through) }
	if s.Trial {
		return through, shared(cwd), nil
	}
	project, obstacle := passthrough.Project(cwd, s.homeAround(cwd, home))
	if len(project) > 0 && !shared(cwd) && s.unsavable(project[0].Path) != "" {
		s.noticeUnsavable(cwd, home.RealHome)
		project = nil
	}
	ownHome := s.Space.Kind == space.Clean && disk.Within(cwd, s.Space.Home())
	if obstacle != "" && !shared(cwd) && !ownHome {
		s.notice("%s.", obstacle)
	}
	cwdPasses = len(project) > 0 || shared(cwd)
	return append(slices.DeleteFunc(project, func(dir settings.Share) bool { return shared(dir.Path) }), through...), cwdPasses, nil
}

func inShare(path string, shares []settings.Share) bool {
	return slices.ContainsFunc(shares, func(share settings.Share) bool { return disk.Within(path, share.Path) })
}

// admit lets the program use real paths directly.
func (s *session) admit(shares ...settings.Share) {
	policy := &s.plan.Policy
	for _, share := range shares {
		if share.ReadOnly {
			policy.Read, policy.NoWrite = append(policy.Read, share.Path), append(policy.NoWrite, share.Path)
		} else {
			policy.Write = append(policy.Write, share.Path)
		}
	}
}

func (s *session) runtimeShare() settings.Share {
	dir, err := filepath.EvalSymlinks(s.spec.RuntimeDir)
	if err != nil {
		dir = s.spec.RuntimeDir
	}
	return settings.Share{Path: dir}
}

// explainFences tells of a limit of Landlock, which grants only whole trees: to keep
// one directory read-only, it must refuse new entries in each directory above it.
func (s *session) explainFences(through []settings.Share) {
	if s.plan.View != nil || s.plan.Empty() || runtime.GOOS != "linux" {
		return
	}
	writable := writableOf(through)
	for _, path := range s.plan.Policy.NoAccess {
		if inShare(path, writable) && disk.Exists(path) && sandbox.CheckNamespaces() != nil {
			s.notice("To keep %s hidden, nothing can be added to or removed from the directories above it.", path)
		}
	}
	for _, share := range through {
		if above := filepath.Dir(share.Path); share.ReadOnly && inShare(above, writable) && sandbox.CheckNamespaces() != nil {
			s.notice("To keep %s read-only, nothing can be added to or removed from the directories above it.", share.Path)
		}
	}
}

// workingDir spells a directory that is in the home by the home's own path.
func (s *session) workingDir(home string) (string, error) {
	if dir, known := s.spelled[home]; known {
		return dir, nil
	}
	// Not os.Getwd, which prefers $PWD with its links.
	dir, err := syscall.Getwd()
	if err != nil {
		return "", fault.New(fault.NotFound, "the working directory is gone: %w", err).WithHint("cd to one that exists")
	}
	if dir, err = passthrough.InHome(dir, home); err == nil {
		s.spelled[home] = dir
	}
	return dir, err
}

func onlyLinux() error {
	return fault.New(fault.Unsupported, "only Linux has home views and confinement").WithHint("leave out --home-view and --confine")
}

// caught lists the directories that a run works in, and that would pass through if it were no trial, or they could be saved.
func (s *session) caught() []string {
	home, _ := s.Store.Host.RealHome()
	cwd, err := s.workingDir(home)
	if err != nil || inShare(cwd, s.namedShares()) || !s.Trial && (!disk.Within(cwd, home) || cwd == home || s.unsavable(cwd) == "") {
		return nil
	}
	if top := passthrough.WorkTree(cwd); top != home && disk.Within(top, home) {
		return []string{top}
	}
	return []string{cwd}
}

// namedShares are the shares as the user gave them, unchecked.
func (s *session) namedShares() (shares []settings.Share) {
	for _, text := range s.rules.Share {
		if path, err := disk.Resolve(settings.ParseShare(text, s.Store.Host.UsersHome()).Path); err == nil {
			shares = append(shares, settings.Share{Path: path})
		}
	}
	return shares
}
