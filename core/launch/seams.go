package launch

import (
	"os"
	"path/filepath"
	"runtime"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// checkFileShares refuses a single file that would need a mount or a rule of its own. Both hang
// on the file itself, and so are lost when either side replaces it.
func (s *session) checkFileShares(shares []settings.Share, home string) error {
	for _, share := range shares {
		info, err := os.Stat(share.Path)
		inHome := disk.Within(share.Path, home)
		if err != nil || info.IsDir() || disk.IsSocket(share.Path) {
			continue
		}
		// A pipe or a device is not replaced, but a layer has no entry for one.
		if !info.Mode().IsRegular() && (!inHome || s.spec.Seal != hostenv.Layer) {
			continue
		}
		inReadOnlyDir := s.rules.Confine || (s.spec.Seal == hostenv.Layer && s.isReadOnlyOutside(filepath.Dir(share.Path)))
		if inHome || share.ReadOnly || inReadOnlyDir {
			return fault.New(fault.InvalidInput, "cannot share %s: programs replace a file by rename, which cannot pass through", share.Path).
				WithHint("share the directory that holds it")
		}
	}
	return nil
}

// reachPnpmStore makes the host's path of pnpm's store work where the real home is read-only or refused.
func (s *session) reachPnpmStore(env hostenv.Env) error {
	store := env[environ.PnpmStoreVar]
	if s.plan.View != nil || !disk.Within(store, s.Store.Host.Home()) || disk.Within(store, s.Store.Root) {
		return nil
	}
	resolved, err := disk.Resolve(store)
	switch {
	case err != nil:
		return err
	case s.spec.Seal == hostenv.Confined:
		// Packages that a confined run fetches must not reach the host.
		home, _ := s.Store.Host.RealHome()
		rel, _ := disk.Below(store, s.Store.Host.Home())
		s.plan.Aliases = append(s.plan.Aliases, sandbox.Bind{From: s.spec.OwnPnpmStore(), To: filepath.Join(home, rel)})
		return os.MkdirAll(s.spec.OwnPnpmStore(), 0o700)
	case store == s.spec.UsualPnpmStore():
		s.admit(settings.Share{Path: resolved})
		return os.MkdirAll(resolved, 0o700)
	}
	return nil
}

// announceFallback says, when a layer first goes without the overlay, why and at what cost.
func (s *session) announceFallback(l *layer.Layer, choice layer.Choice) {
	if choice.Fallback == "" || choice == l.Choice() {
		return
	}
	s.notice("Using links, since %s. %s See: quarters doctor %s", choice.Fallback, s.limitsOfLinks(), s.Space.Name)
}

// limitsOfLinks says what the guard of this launch refuses, and what it cannot.
func (s *session) limitsOfLinks() string {
	const refused = "Writes outside the project, dotfiles and install directories are refused"
	const noSandbox = refused + ", and so is an agent's own sandbox."
	const landlock = noSandbox + " A run can still change the modes and times of real files"
	switch {
	case s.rules.Unguarded:
		return "Nothing guards your real home."
	case runtime.GOOS != "linux":
		return noSandbox
	case sandbox.CheckNamespaces() == nil:
		return refused + "."
	case sandbox.CheckSockets() == nil:
		return landlock + "."
	}
	return landlock + ", and reach your sockets, such as ssh-agent's."
}
