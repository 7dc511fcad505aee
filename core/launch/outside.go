package launch

import (
	"path/filepath"
	"runtime"
	"slices"

	"example.com/quarters/core/home/passthrough"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/platform/disk"
)

// sealOutside leaves a layered run nothing to write outside the home but what has been admitted, temporary files and devices.
func (s *session) sealOutside() {
	if s.rules.Confine {
		s.confine()
		return
	}
	s.admit(s.temporaryDirs()...)
	s.plan.Policy.NoWrite = append(s.plan.Policy.NoWrite, "/")
}

// confine leaves nothing writable but what has been admitted, the runtime directory, terminals and the harmless devices.
func (s *session) confine() {
	policy := &s.plan.Policy
	policy.NoWrite, policy.NoDevices, policy.OwnMemory = append(policy.NoWrite, "/"), true, true
	policy.Write = append(policy.Write, s.runtimeShare().Path,
		"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts")
}

// temporaryDirs lists where outside the home any layered run may write, unless it is confined.
func (s *session) temporaryDirs() (shares []settings.Share) {
	if s.rules.Confine {
		return nil
	}
	home, _ := s.Store.Host.RealHome()
	hostsTemp := filepath.Clean(s.Store.Host.Env["TMPDIR"])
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

// isReadOnlyOutside reports whether a path leads out of the home, to where a layered run may not write.
// The environment is built by it, before the project and the shares have been checked.
func (s *session) isReadOnlyOutside(path string) bool {
	home, _ := s.Store.Host.RealHome()
	resolved, err := disk.Resolve(path)
	if err != nil || disk.Within(resolved, home) {
		return false
	}
	open := slices.Concat(s.temporaryDirs(), writableOf(s.namedShares()))
	if cwd, err := s.workingDir(home); err == nil && !s.Trial {
		open = append(open, settings.Share{Path: passthrough.WorkTree(cwd)})
	}
	return !slices.ContainsFunc(open, func(dir settings.Share) bool { return dir.Path != "" && disk.Within(resolved, dir.Path) })
}

func writableOf(shares []settings.Share) []settings.Share {
	return slices.DeleteFunc(slices.Clone(shares), func(share settings.Share) bool { return share.ReadOnly })
}
