package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/launch/shellhook"
	"example.com/quarters/core/launch/tmuxadapter"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// hookCalls are the hidden flags, by which the hook's own scripts call back.
type hookCalls struct {
	noteFile string // run the directory's space, and write to this file where its shell left for
	shell    string
	tmux     bool   // run the user's tmux with the arguments
	pane     string // run the arguments in the directory's space, or else in this one
}

func newHookCmd(a *app) *cobra.Command {
	var calls hookCalls
	c := &cobra.Command{
		Use: "hook bash|zsh|fish", Short: "Print the shell code that makes cd pick the space",
		Long: `Print the code that makes an interactive shell follow its directory: in a bound
one the next prompt is that space's, and outside it the host's again. A line that
goes on after such a cd stops there. Put it at the end of the shell's start-up file.`,
		Example:   "  " + shellhook.Line("zsh") + "\n  " + shellhook.Line("fish"),
		ValidArgs: shellhook.Shells,
		Args: func(c *cobra.Command, args []string) error {
			switch {
			case calls.tmux:
				return nil
			case calls.pane != "":
				return takes(1, anyNumber)(c, args)
			}
			return takes(1, 1)(c, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case calls.tmux:
				return runUsersTmux(a, args)
			case calls.pane != "":
				return runPane(a, calls.pane, args)
			case calls.noteFile != "":
				return runHooked(a, cmp.Or(calls.shell, args[0]), calls.noteFile)
			}
			return printHook(a, args[0])
		},
	}
	flags := c.Flags()
	flags.StringVar(&calls.noteFile, "enter", "", "")
	flags.StringVar(&calls.shell, "shell", "", "")
	flags.BoolVar(&calls.tmux, "tmux", false, "")
	flags.StringVar(&calls.pane, "pane", "", "")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	return c
}

func printHook(a *app, shell string) error {
	script, err := shellhook.Script(a.host, a.root, shell)
	if err != nil {
		return err
	}
	if store, err := a.store(); err == nil && a.host.Space == "" {
		a.refreshHostGit(store)
	}
	return a.emit(map[string]string{"shell": shell, "script": script}, func(out *printer) { _, _ = out.WriteString(script) })
}

func runUsersTmux(a *app, args []string) error {
	store, err := a.store()
	if err != nil {
		return err
	}
	tmux, err := tmuxadapter.Prepare(store, args)
	if err != nil {
		return err
	}
	return tmux.Exec()
}

func runPane(a *app, fallback string, command []string) (err error) {
	req := launch.Request{Hooked: true, Command: command}
	if req.Store, err = a.store(); err != nil {
		return err
	}
	name, err := binding.NameHere(req.Store)
	if err != nil && !fault.Is(err, fault.NotFound) {
		return err
	}
	if req.Space, err = req.Store.Open(cmp.Or(name, fallback)); err != nil {
		return err
	}
	return runLaunch(a, req)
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
	if err != nil {
		return fmt.Errorf("this shell stays outside %s: %w", name, err)
	}
	a.tellWaiting(req, outcome)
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
