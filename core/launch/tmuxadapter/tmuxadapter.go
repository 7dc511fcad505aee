// Package tmuxadapter stands in for tmux in a plain clean space that the shell hook entered.
//
// There a second tmux would be in the way: the user has one, in which each pane follows its own directory.
// So the real tmux gets the host's environment, which any server that it starts keeps. A pane's shell then
// finds its space by the hook. A pane's command has no hook, so it is wrapped in a launch.
package tmuxadapter

import (
	"path/filepath"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// enabledVar tells the starter of tmux to call the adapter.
const enabledVar = "QUARTERS_SPACE_TMUX"

// Install makes a launch's tmux the user's own.
func Install(h hostenv.Host, runtimeDir string, env hostenv.Env) error {
	starter := runtimeDir + "/" + assets.BinDir + "/tmux"
	if !disk.Exists(starter) {
		return nil // tmux is not installed
	}
	env[enabledVar] = "1"
	for _, name := range []string{"TMUX", "TMUX_PANE"} {
		if value, set := h.Env[name]; set {
			env[name] = value
		}
	}
	// The runtime directory may date from a Quarters whose starter does not call the adapter.
	script, err := assets.Files.ReadFile("runtime/" + assets.StarterScript)
	if err != nil {
		return err
	}
	return environ.Put(starter, script, 0o700)
}

// Prepare returns the real tmux for a call in a space.
func Prepare(store space.Store, args []string) (proc.Program, error) {
	h := store.Host
	env := hostEnvironment(store)
	tmux, err := proc.Look("tmux", env["PATH"])
	if err != nil {
		return proc.Program{}, fault.New(fault.NoCommand, "tmux: command not found").WithHint("install it on the host")
	}
	self, err := h.Program()
	w := wrapper{launch: []string{self, "hook", "--root", store.Root, "--pane", h.Space, "--"}, shell: h.Caller["SHELL"]}
	return proc.Program{Name: tmux, Args: append([]string{filepath.Base(tmux)}, w.wrapAll(args)...), Env: env.List()}, err
}

// hostEnvironment is what the space was entered from. A job that has outlived that launch has only what every space knows of the host.
func hostEnvironment(store space.Store) hostenv.Env {
	h := store.Host
	env := holders.EnteredFrom(store)
	if len(env) == 0 {
		env = h.Env
	}
	for name := range env {
		if strings.HasPrefix(name, "QUARTERS_HOOK") {
			delete(env, name)
		}
	}
	env["PWD"] = h.Caller["PWD"]
	return env
}
