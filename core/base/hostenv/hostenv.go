// Package hostenv recovers the account's own environment, from inside a space too.
package hostenv

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/fault"
)

// The variables by which a process knows its space.
const (
	SpaceVar     = "QUARTERS_SPACE"
	SpaceRootVar = "QUARTERS_SPACE_ROOT"
	SpaceHomeVar = "QUARTERS_SPACE_HOME"
	RunVar       = "QUARTERS_SPACE_RUN" // in a layer, tells one run's programs from another's
	RuntimeVar   = "QUARTERS_SPACE_RUNTIME"
	PathVar      = "QUARTERS_SPACE_PATH" // PATH as launched, which login shells get back
	RootVar      = "QUARTERS_ROOT"
	SealVar      = "QUARTERS_SPACE_VIEW"
	// GitSystemVar is set only for a .gitconfig that does not clear credential helpers itself.
	GitSystemVar = "GIT_CONFIG_SYSTEM"
	savedPrefix  = "QUARTERS_HOST_"
)

// Seal names a kind of launch from which the host and the store are out of reach.
type Seal string

// The seals.
const (
	Layer    Seal = "layer"
	HomeView Seal = "home-view"
	Confined Seal = "confined"
)

// Env is an environment, by name.
type Env map[string]string

// List gives the NAME=value form, sorted.
func (e Env) List() []string {
	list := make([]string, 0, len(e))
	for name, value := range e {
		list = append(list, name+"="+value)
	}
	slices.Sort(list)
	return list
}

// Host is the account outside any space.
type Host struct {
	Env    Env    // the caller's variables, with those of its space undone
	Caller Env    // the caller's variables as they are
	Space  string // the space that the caller runs in, if any
	Seal   Seal

	usersHome string // if Env has another
}

// Current reads the host from this process's environment.
func Current() Host { return From(os.Environ()) }

// From reads the host from a list of NAME=value.
func From(environment []string) Host {
	caller := make(Env, len(environment))
	for _, entry := range slices.Backward(environment) { // getenv(3) takes the first of two
		if name, value, ok := strings.Cut(entry, "="); ok {
			caller[name] = value
		}
	}
	h := Host{Env: caller, Caller: caller, Space: caller[SpaceVar]}
	if h.Space != "" {
		h.Seal = Seal(caller[SealVar])
		h.Env = leaveSpace(caller)
	}
	return h
}

// Home is the host's HOME, which may be a link.
func (h Host) Home() string { return filepath.Clean(h.Env["HOME"]) }

// WithHome returns the host as it would be with another home, in which every tool has its usual place.
func (h Host) WithHome(home string) Host {
	h.usersHome, h.Env = h.UsersHome(), maps.Clone(h.Env)
	for _, move := range assets.Relocations {
		delete(h.Env, move.Var)
	}
	h.Env["HOME"] = home
	return h
}

// UsersHome is the HOME of the user's own shell, even after WithHome.
func (h Host) UsersHome() string { return cmp.Or(h.usersHome, h.Home()) }

// RealHome is the directory that HOME leads to.
func (h Host) RealHome() (string, error) {
	home, err := filepath.EvalSymlinks(h.Home())
	if err != nil || !filepath.IsAbs(home) || home == "/" {
		return "", fault.New(fault.InvalidInput, "HOME is %q, which is not a home directory", h.Env["HOME"]).
			WithHint("set HOME to the absolute path of your home")
	}
	return home, nil
}

// Reachable fails inside a launch that keeps the host and the store out of reach.
func (h Host) Reachable() error {
	if h.Seal == "" {
		return nil
	}
	where := map[Seal]string{Layer: "a layered space", HomeView: "a home view", Confined: "a confined space"}[h.Seal]
	return fault.New(fault.Unsupported, "the host and the store are out of reach inside %s", where).
		WithHint("leave %s, or use another terminal", h.Space)
}

// Saved returns the variables that let a process in a space find the host again.
func (h Host) Saved(keep func(value string) bool) Env {
	saved := Env{}
	for _, name := range savedNames() {
		if value, ok := h.Env[name]; ok && keep(value) {
			saved[savedPrefix+name] = value
		}
	}
	return saved
}

// Owned reports whether spaces set a variable, so that no launch may inherit it.
func Owned(name string, layered bool) bool {
	isAlwaysSet := strings.HasPrefix(name, "QUARTERS_") || name == "PATH" || name == "CFFIXED_USER_HOME"
	if isAlwaysSet || (name == GitSystemVar && !layered) {
		return true
	}
	for tool := range assets.EachTool {
		for _, v := range tool.Vars {
			if v.Name == name && (v.Scope == assets.Always || !layered) {
				return true
			}
		}
	}
	return false
}

// IsPutAside reports whether a space keeps the host's value of a variable, so that it comes back outside.
func IsPutAside(name string) bool { return slices.Contains(savedNames(), name) }

func savedNames() []string {
	names := append([]string{"HOME", "PATH", "TMPDIR", "XDG_RUNTIME_DIR", "SHELL"}, assets.Network...)
	for _, move := range assets.Relocations {
		names = append(names, move.Var)
	}
	return names
}

func leaveSpace(caller Env) Env {
	env := maps.Clone(caller)
	saved := savedNames()
	maps.DeleteFunc(env, func(name, value string) bool {
		pointsInside := slices.ContainsFunc([]string{caller[SpaceRootVar], caller[RuntimeVar], "$" + RuntimeVar}, func(dir string) bool {
			return dir != "" && strings.Contains(value, dir+"/")
		})
		return name != RootVar && (pointsInside || Owned(name, false) || slices.Contains(saved, name))
	})
	for _, name := range saved {
		if value, ok := caller[savedPrefix+name]; ok {
			env[name] = value
		}
	}
	return env
}
