package environ

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/disk"
)

// HostSuffix names, in a home view, the host's directory of programs beside the space's of the same name.
// At the same depth, its relative links still lead to the right place.
const HostSuffix = ".host"

// setPath puts the space's programs and the adapters before the host's.
func (s Spec) setPath(env hostenv.Env) {
	home := s.Home
	if strings.Contains(home, ":") {
		home = PlainHome(s.RuntimeDir, home)
	}
	dirs := []string{home + "/.local/bin", s.BinDir()}
	if !strings.Contains(s.standbyDir(), ":") {
		dirs = append(dirs, s.standbyDir()) // a layer can do without, as it hides the host's keys anyway
	}
	for _, dir := range s.HostPath() {
		switch own := s.inLayer(dir); {
		case s.Seal == hostenv.HomeView:
			dirs = append(dirs, slices.Compact([]string{dir, s.inView(dir)})...)
		case s.atOwnPath() && own != dir && s.holdsInstalls(dir):
			dirs = append(dirs, own, dir) // what a run installs is only in the layer
		default:
			dirs = append(dirs, dir)
		}
	}
	env["PATH"] = strings.Join(dirs, ":")
	if venv := s.Store.Host.Env["VIRTUAL_ENV"]; !s.layered() && venv != "" && slices.Contains(dirs, venv+"/bin") {
		env["VIRTUAL_ENV"] = venv
	}
}

// HostPath lists the entries of the host's PATH that the space keeps.
func (s Spec) HostPath() []string {
	dirs := filepath.SplitList(cmp.Or(s.Store.Host.Env["PATH"], "/usr/bin:/bin"))
	for _, dropped := range s.DroppedPath() {
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == dropped.Dir })
	}
	return dirs
}

// atOwnPath reports whether runs see a layer at its own path, and the real home beside it.
func (s Spec) atOwnPath() bool { return s.layered() && s.Home == s.Space.Home() }

// holdsInstalls tells a directory of the home that installers fill from one that may be a project's.
func (s Spec) holdsInstalls(dir string) bool {
	rel, _ := disk.Below(filepath.Clean(dir), s.Store.Host.Home())
	ofATool := strings.HasPrefix(rel, ".") && rel != ".local/bin"
	return ofATool || slices.Contains(assets.RewrittenDirs, rel) || slices.Contains(assets.InstallDirs, rel)
}

// inView returns where a home view shows one of the host's directories of programs.
func (s Spec) inView(dir string) string {
	if !disk.Within(dir, s.Home) {
		return dir
	}
	resolved, err := filepath.EvalSymlinks(dir)
	covered, _ := filepath.EvalSymlinks(s.Home)
	rel, inHome := disk.Below(resolved, covered)
	switch {
	case err != nil:
		return dir
	case !inHome:
		return resolved
	case rel != "" && s.Owns(rel):
		rel += HostSuffix
	}
	return filepath.Join(s.Home, rel)
}

// Owns reports whether a mount at a path of the home would cover something of the space's own.
func (s Spec) Owns(rel string) bool {
	path := filepath.Join(s.Space.Home(), rel)
	info, err := os.Lstat(path)
	if err != nil {
		return !disk.Missing(err)
	}
	entries, _ := os.ReadDir(path)
	hasContents := len(entries) > 0 || (!info.IsDir() && info.Size() > 0)
	return hasContents || slices.Contains(assets.HomeDirs, rel)
}
