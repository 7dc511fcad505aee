package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
)

// tryModes has a tool work in the modes that have broken it. It returns those that this machine has, or the first failure.
func (s scratch) tryModes(ctx context.Context, tool *assets.Tool, command string, limit time.Duration) (tried []string, err error) {
	trials := tool.Probe.Trials
	// A scratch home shows nothing of how the tool itself is installed.
	host := s.spec.Store.Host
	if path, _ := proc.Look(command, host.Env["PATH"]); tool.Probe.Starts != "" && disk.Within(path, host.Home()) {
		trials = append(slices.Clone(trials), assets.Trial{Modes: []assets.Mode{assets.HomeView, assets.Confined}, Run: tool.Probe.Starts})
	}
	for _, trial := range trials {
		for _, mode := range trial.Modes {
			ran, err := s.try(ctx, trial, mode, command, limit)
			if err != nil {
				return nil, fmt.Errorf("with %s it %w", mode, err)
			}
			if ran && !slices.Contains(tried, string(mode)) {
				tried = append(tried, string(mode))
			}
		}
	}
	return tried, nil
}

// try makes a real launch. A trial with a Host script gets a scratch home, and the script prepares it.
func (s scratch) try(ctx context.Context, trial assets.Trial, mode assets.Mode, command string, limit time.Duration) (ran bool, err error) {
	self, err := os.Executable()
	if err != nil {
		return false, err
	}
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return false, err
	}
	env, project := maps.Clone(s.spec.Store.Host.Env), dir+"/home/project"
	if trial.Host != "" {
		env = hostenv.Env{"HOME": dir + "/home", "PATH": env["PATH"], "XDG_RUNTIME_DIR": env["XDG_RUNTIME_DIR"]}
	}
	env[hostenv.RootVar], env["TMUX_TMPDIR"], env["TOOL"] = dir+"/store", dir, command
	if err := os.MkdirAll(project, 0o700); err != nil {
		return false, err
	}
	// A version manager's shim may not work without the real home, which is no fault of a mode.
	if _, err := run(ctx, project, env.List(), limit, trial.Host); err != nil {
		return false, ctx.Err()
	}
	create, flags := []string{"create", "trial"}, strings.Fields(string(mode))
	if flags[0] == "--backend" {
		create = append(create, "--layer")
	} else if mode == assets.HomeView {
		flags = append(flags, "--keep-groups")
	}
	quarters := func(args ...string) error {
		_, err := run(ctx, project, env.List(), limit, `exec "$@"`, append([]string{self}, args...)...)
		return err
	}
	if err := quarters(create...); err != nil {
		return false, err
	}
	// A tool's own status must not read as that of a mode which this machine lacks.
	script := []string{"--inherit", "TOOL", "--", proc.Shell, "-c", proc.Shell + ` -ec "$0" || exit 1`, trial.Run}
	err = quarters(slices.Concat([]string{"exec", "trial"}, flags, script)...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.ExitCode() == int(fault.Unsupported) {
		return false, nil
	}
	return true, err
}

// removeSocketDirs takes away what the trials' launches made for GnuPG under /run/user.
func (s scratch) removeSocketDirs() {
	links, _ := filepath.Glob(filepath.Dir(s.spec.RuntimeDir) + "/*/" + assets.GnuPGLink + "-*")
	for _, link := range links {
		_ = os.Remove(holders.GnuPGSocketDir(link)) // most systems have none
	}
}
