package main

import (
	"cmp"
	"fmt"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/launch/shellhook"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/platform/proc"
	"github.com/spf13/cobra"
)

func newHookCmd(a *app) *cobra.Command {
	var noteFile, shellPath string
	c := &cobra.Command{
		Use: "hook bash|zsh|fish", Short: "Print the shell code that makes cd pick the space", Args: takes(1, 1),
		Long: `Print the code that makes an interactive shell follow its directory: in a bound
one the next prompt is that space's, and outside it the host's again. Put it at
the end of the shell's start-up file.`,
		Example:   `  eval "$(quarters hook zsh)"` + "\n  quarters hook fish | source",
		ValidArgs: shellhook.Shells,
		RunE: func(_ *cobra.Command, args []string) error {
			if noteFile != "" {
				return runHooked(a, cmp.Or(shellPath, args[0]), noteFile)
			}
			script, err := shellhook.Script(a.host, a.root, args[0])
			if err != nil {
				return err
			}
			if store, err := a.store(); err == nil && a.host.Space == "" {
				a.refreshHostGit(store)
			}
			return a.emit(map[string]string{"shell": args[0], "script": script}, func(out *printer) { _, _ = out.WriteString(script) })
		},
	}
	// The hook's own call: run the directory's space, and write to a file where its shell left for.
	c.Flags().StringVar(&noteFile, "enter", "", "")
	c.Flags().StringVar(&shellPath, "shell", "", "")
	c.Flags().Lookup("enter").Hidden, c.Flags().Lookup("shell").Hidden = true, true
	return c
}

func runHooked(a *app, shell, noteFile string) (err error) {
	req := launch.Request{Hooked: true}
	if req.Store, err = a.store(); err != nil {
		return err
	}
	name, err := binding.NameHere(req.Store)
	if fault.Is(err, fault.NotFound) {
		return nil // the shell takes a layer's files in the store for a home
	}
	if err == nil {
		req.Space, err = req.Store.Open(name)
	}
	if err == nil {
		req.Shell, err = lifecycle.FindShell(a.host, shell)
	}
	if err != nil {
		return err
	}
	a.refreshHostGit(req.Store)
	outcome, err := a.launch(req)
	proc.ReclaimTerminal()
	if err != nil {
		return fmt.Errorf("this shell stays outside %s: %w", name, err)
	}
	a.tellWaiting(name, outcome)
	left, err := shellhook.PassOn(req.Store.RuntimeDir(req.Space), noteFile)
	if !left && err == nil {
		a.notice("Left " + name + ", but not its directory. Go back in with: quarters enter .")
	}
	return err
}

// refreshHostGit never keeps a shell from starting.
func (a *app) refreshHostGit(store space.Store) {
	switch movedIn, err := binding.Refresh(store); {
	case err != nil:
		a.notice("The host's git may not follow the bound directories: " + err.Error())
	case movedIn != "":
		a.notice("Moved the line for bound directories to the end of " + movedIn + ", since later settings outranked it.")
	}
}
