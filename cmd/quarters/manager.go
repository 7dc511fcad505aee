package main

import (
	"errors"
	"os"
	"syscall"

	"example.com/quarters/core/launch"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
	"example.com/quarters/tui"
)

// runManager is quarters with no arguments.
func runManager(a *app) error {
	store, err := a.store()
	if err != nil {
		return err
	}
	if a.json || !isTerminal(os.Stdout) || a.host.Caller["TERM"] == "dumb" {
		a.command = "list"
		return runList(a, store)
	}
	return openManager(a, store, tui.Options{})
}

// openManager shows the manager until the user quits.
func openManager(_ *app, store space.Store, opts tui.Options) error {
	opts.Enter = launchAsChild(store)
	err := tui.Run(store, opts)
	if ended, ok := errors.AsType[tui.Signalled](err); ok {
		proc.Exit{Signal: ended.Signal}.Mirror()
	}
	return err
}

// takeTerminalAfter lets this process go on after a launch, and reports whether a person is there to see more.
func takeTerminalAfter(outcome launch.Outcome) bool {
	outcome.Release()
	proc.ReclaimTerminal()
	toldToEnd := outcome.Exit.Signal == syscall.SIGHUP || outcome.Exit.Signal == syscall.SIGTERM
	return !toldToEnd && isTerminal(os.Stdin) && isTerminal(os.Stdout) && !proc.InBackground()
}

// reviewRun opens the manager on what a launch has left. A failure is told, and does not change the launch's exit status.
func reviewRun(a *app, req launch.Request, outcome launch.Outcome) {
	if err := openManager(a, req.Store, tui.Options{Review: req.Space.Name, Hosts: outcome.Network.Hosts}); err != nil {
		a.fail(err)
	}
}
