// Package environ builds the environment of a launch. It starts from nothing,
// so a variable reaches a space only by an allowlist or by the settings.
package environ

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Spec is what an environment is built from.
type Spec struct {
	Store      space.Store
	Space      space.Space
	Home       string // where the programs see their home
	RuntimeDir string
	Seal       hostenv.Seal
	Confined   bool                             // whatever the seal
	Inherit    []string                         // names, without globs
	Values     map[string]string                // the settings' own
	Notice     func(format string, args ...any) // hears what MakeFiles did to the home, or could not
	// ReadOnlyOutside reports a path outside the home where a layered run may not write. It is nil for other launches.
	ReadOnlyOutside func(path string) bool
}

// Build returns the environment. It changes nothing on the disk.
func (s Spec) Build() (hostenv.Env, error) {
	for _, path := range []string{s.Space.Root, s.RuntimeDir} {
		// A layer needs nothing of its store in PATH, which lets it lie in a home that has a colon.
		inLayeredHome := path == s.Space.Root && s.layered() && strings.Contains(s.Store.Host.Home(), ":")
		if strings.Contains(path, ":") && !inLayeredHome {
			return nil, fault.New(fault.Unsupported, "the path %q has a colon, which PATH cannot hold", path).
				WithHint("the home may have one, but set QUARTERS_ROOT and XDG_RUNTIME_DIR to paths with none")
		}
	}
	h := s.Store.Host
	env := kept(h)
	if s.layered() {
		s.keepToolSettings(env)
	}
	maps.Copy(env, h.Saved(withoutPassword))
	s.setToolVars(env)
	if s.Space.On != "" {
		s.followGround(env)
	}
	if s.layered() {
		s.followRelocations(env)
		s.moveCachesIn(env)
	} else {
		maps.Copy(env, s.sharedToolchains())
		s.clearGitHelpers(env, s.Space.Home())
	}
	s.setPath(env)
	s.bridgeSeams(env)
	env[hostenv.PathVar], env[hostenv.RuntimeVar] = env["PATH"], s.RuntimeDir
	env["SHELL"] = s.Space.DefaultShell
	env[hostenv.SpaceVar], env[hostenv.SpaceRootVar] = s.Space.Name, s.Space.Root
	env[hostenv.SpaceHomeVar], env[hostenv.RootVar] = s.Home, s.Store.Root
	if s.Seal != "" {
		env[hostenv.SealVar] = string(s.Seal)
	}
	if runtime.GOOS == "darwin" {
		env["CFFIXED_USER_HOME"] = s.Home
	}
	err := cmp.Or(s.setValues(env), s.inherit(env))
	s.hookFish(env)
	if s.layered() {
		s.configureGit(env)
	}
	return env, err
}

func (s Spec) layered() bool { return s.Space.Kind == space.Layered }

// followRelocations keeps the host's variables that move state, aimed at the layer.
func (s Spec) followRelocations(env hostenv.Env) {
	h := s.Store.Host
	for _, move := range assets.Relocations {
		if value := h.Env[move.Var]; value != "" && !hostenv.Owned(move.Var, true) {
			paths := filepath.SplitList(value)
			for i, path := range paths {
				paths[i] = s.inLayer(path)
			}
			env[move.Var] = strings.Join(paths, ":")
		}
	}
}

// inLayer gives a path of the host's home as the layer shows it.
func (s Spec) inLayer(path string) string {
	if rest, inHome := disk.Below(filepath.Clean(path), s.Store.Host.Home()); inHome {
		return filepath.Join(s.Home, rest)
	}
	return path
}
