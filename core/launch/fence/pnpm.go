package fence

import (
	"os"
	"path/filepath"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// ReachPnpmStore makes the host's path of pnpm's store work where the real home is read-only or refused.
func (f *Fence) ReachPnpmStore(env hostenv.Env) error {
	store := env[environ.PnpmStoreVar]
	if f.View != nil || !disk.Within(store, f.spec.Store.Host.Home()) || disk.Within(store, f.spec.Store.Root) {
		return nil
	}
	resolved, err := disk.Resolve(store)
	switch {
	case err != nil:
		return err
	case f.spec.Seal == hostenv.Confined:
		// Packages that a confined run fetches must not reach the host.
		home, _ := f.spec.Store.Host.RealHome()
		rel, _ := disk.Below(store, f.spec.Store.Host.Home())
		f.Aliases = append(f.Aliases, sandbox.Bind{From: f.spec.OwnPnpmStore(), To: filepath.Join(home, rel)})
		return os.MkdirAll(f.spec.OwnPnpmStore(), 0o700)
	case store == f.spec.UsualPnpmStore():
		f.Admit(settings.Share{Path: resolved})
		return os.MkdirAll(resolved, 0o700)
	}
	return nil
}
