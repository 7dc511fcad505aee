package launch

import (
	"cmp"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/platform/proc"
)

// shell is the program that enter runs. It gets the prompt marker by arguments and
// variables, since a layered home may not be edited and a clean one's files are the user's.
func (req Request) shell(runtimeDir string, env hostenv.Env) proc.Program {
	path := cmp.Or(req.Shell, req.Space.DefaultShell)
	env["SHELL"] = path
	args := []string{filepath.Base(path)}
	switch args[0] {
	case "bash":
		// A login shell ignores this option, and has only PROMPT_COMMAND.
		args = append(args, "--rcfile", runtimeDir+"/"+assets.BashRC)
	case "zsh":
		env["QUARTERS_SPACE_ZDOTDIR"], env["ZDOTDIR"] = env["ZDOTDIR"], runtimeDir
	case "sh", "dash", "ash", "ksh", "mksh", "oksh":
		env["QUARTERS_SPACE_ENV"], env["ENV"] = env["ENV"], "$"+hostenv.RuntimeVar+"/"+assets.ShRC
	case "fish":
		args = append(args, "--init-command", "source $"+hostenv.RuntimeVar+"/"+assets.FishHook)
	}
	if req.Login {
		args[0] = "-" + args[0]
	}
	return proc.Program{Name: path, Args: args, Env: env.List()}
}
