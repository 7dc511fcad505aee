package environ

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/disk"
)

// bridgeSeams sets up the tools that would notice where the space's home ends and the real disk begins.
func (s Spec) bridgeSeams(env hostenv.Env) {
	s.setPnpmStore(env)
	if s.Seal != "" {
		// No hard link crosses from the home to the project, of which uv would warn at every install.
		env["UV_LINK_MODE"] = cmp.Or(env["UV_LINK_MODE"], "copy")
	}
	if !s.atOwnPath() {
		return
	}
	if env["GOBIN"] != "" {
		env["GOBIN"] = s.inLayer(s.Store.Host.Env["GOBIN"])
	}
	// On its way up from a project, mise would take the real home's global config for a stranger's.
	const ignored = "MISE_IGNORED_CONFIG_PATHS"
	if dir := s.Store.Host.Home() + "/.config/mise"; disk.IsDir(dir) {
		if env[ignored] != "" {
			dir += ":" + env[ignored]
		}
		env[ignored] = dir
	}
}

// linkKeychains lets macOS find the login keychain from a clean home. Without it no program
// can store a token, and a dialog offers to reset the keychain.
func (s fileMaker) linkKeychains() error {
	own, hosts := s.Space.Home()+"/"+assets.Keychains, s.Store.Host.Home()+"/"+assets.Keychains
	if runtime.GOOS != "darwin" || s.layered() || disk.Exists(own) || !disk.IsDir(hosts) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(own), 0o700); err != nil {
		return err
	}
	return link(hosts, own)
}
