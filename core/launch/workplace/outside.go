package workplace

import (
	"path/filepath"
	"runtime"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/platform/disk"
)

// TemporaryDirs lists where outside the home any layered run may write, unless it is confined.
func (p *Place) TemporaryDirs() (shares settings.Shares) {
	if p.spec.Confined {
		return nil
	}
	home := p.realHome()
	hostsTemp := filepath.Clean(p.spec.Store.Host.Env["TMPDIR"])
	dirs := []string{"/tmp", "/dev", "/dev/shm", hostsTemp}
	if runtime.GOOS == "darwin" && filepath.Base(hostsTemp) == "T" {
		dirs = append(dirs, filepath.Dir(hostsTemp)+"/C") // the system's cache directory, where clang and Swift keep modules
	}
	for _, dir := range dirs {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil || !filepath.IsAbs(resolved) || resolved == "/" || disk.Within(resolved, home) {
			continue
		}
		shares = append(shares, settings.Share{Path: resolved})
	}
	return shares
}

// IsReadOnlyOutside reports whether a path leads out of the home, to where a layered run may not write.
// The environment is built by it, before the project and the shares have been checked.
func (p *Place) IsReadOnlyOutside(path string) bool {
	home := p.realHome()
	resolved, err := disk.Resolve(path)
	if err != nil || disk.Within(resolved, home) {
		return false
	}
	if p.TemporaryDirs().Include(resolved) || p.NamedShares().Writable().Include(resolved) {
		return false
	}
	cwd, err := p.Dir(home)
	if err != nil || p.CatchesProject {
		return true
	}
	project := passthrough.WorkTree(cwd)
	return project == "" || !disk.Within(resolved, project)
}
