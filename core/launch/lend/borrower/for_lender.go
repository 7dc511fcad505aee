package borrower

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitconfig"
	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
)

// doForLender does inside the space what the lender must not do on the host.
func doForLender(ctx context.Context, task wire.Call, answer *os.File, files wire.Files) {
	defer files.Close()
	lender, err := wire.Adopt(answer)
	if err != nil {
		return
	}
	defer lender.Close()
	args := statefile.Paths(task.Args)
	if task.Kind == wire.Open {
		if file, err := os.OpenFile(args[0], os.O_RDONLY|unix.O_NONBLOCK, 0); err == nil {
			defer file.Close()
			_ = lender.Send(wire.Result{}, file) // to a lender that is gone there is nothing to say
		}
		return
	}
	git := exec.CommandContext(ctx, "git", args...)
	if task.Kind == wire.BareGit {
		git.Dir = string(task.Dir)
		git.Env, err = withoutCommands(git.Dir)
		git.Env = append(git.Env, statefile.Paths(task.Env)...)
	}
	git.Stdin, git.Stdout, git.Stderr = files[0], files[1], files[2]
	if err == nil {
		err = git.Run()
	}
	_ = lender.Send(wire.ResultOf(git, err))
}

// withoutCommands is the environment in which git runs no hook, and no command that the project's config names.
func withoutCommands(dir string) ([]string, error) {
	config, err := hostgit.ReadConfig(dir, nil)
	own := slices.DeleteFunc(slices.Clone(config), func(s hostgit.Setting) bool { return s.Project })
	parameters := []string{os.Getenv(gitconfig.ParametersVar), gitconfig.Parameter("core.hooksPath", os.DevNull), gitconfig.Parameter("core.fsmonitor", "false")}
	for _, setting := range config {
		if off, runs := turnedOff(setting); runs && setting.Project {
			parameters = append(parameters, gitconfig.Parameter(setting.Key, off))
			if value := own.Get(setting.Key); value != "" {
				parameters = append(parameters, gitconfig.Parameter(setting.Key, value))
			}
		}
	}
	return append(os.Environ(), gitconfig.ParametersVar+"="+strings.TrimSpace(strings.Join(parameters, " "))), err
}

// turnedOff returns the value with which a key that names a command runs none.
func turnedOff(setting hostgit.Setting) (value string, runs bool) {
	section, _, name := setting.Parts()
	switch name {
	case "sshcommand":
		return "ssh", true
	case "textconv":
		return "cat", true
	case "required":
		return "false", section == "filter"
	case "clean", "smudge", "process", "command", "cmd", "external", "driver", "editor", "pager", "helper", "askpass",
		"program", "defaultkeycommand", "alternaterefscommand", "difffilter":
		return "", true
	}
	return "", section == "alias" || section == "pager"
}
