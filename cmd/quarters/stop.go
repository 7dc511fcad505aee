package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
)

func newStopCmd(a *app) *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use: "stop NAME", Short: "End everything that runs in a space", Args: takes(1, 1),
		Long: `End everything that runs in a space, detached programs and open ssh connections
too. Each gets TERM, then HUP after one second, then KILL after three. On a
terminal it names them and asks first.`,
		Example:           "  quarters stop work",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onStore(func(store space.Store, args []string) error { return runStop(a, store, args[0], yes) }),
	}
	c.Flags().BoolVar(&yes, "yes", false, "do not ask on a terminal")
	return c
}

// confirmStop asks only if work could be lost, which the space's own agents hold none of.
func confirmStop(a *app, store space.Store, sp space.Space) error {
	running, err := holders.Find(store, sp)
	if err != nil || !slices.ContainsFunc(running, func(h holders.Holder) bool { return !h.Agent }) {
		return err
	}
	a.tell(func(out *printer) {
		out.line("These run in %s:", sp.Name)
		printHolders(out, running)
	})
	answer := strings.ToLower(a.ask("Unsaved work in them is lost. Stop them? [y/N]"))
	if answer != "y" && answer != "yes" {
		return fault.New(fault.InvalidInput, "nothing was stopped").WithHint("to go on with no question: quarters stop %s --yes", sp.Name)
	}
	return nil
}

func runStop(a *app, store space.Store, name string, yes bool) error {
	found, err := store.Find(name)
	if err == nil && !yes && a.canAsk() {
		err = confirmStop(a, store, found.Space)
	}
	if err != nil {
		return err
	}
	stopped, err := holders.Stop(store, found.Space)
	if err != nil {
		return err
	}
	return a.emit(map[string]any{"space": name, "stopped": each(stopped, holderToJSON)}, func(out *printer) {
		if len(stopped) == 0 {
			out.line("Nothing runs in %s.", name)
			return
		}
		out.line("Stopped in %s:", name)
		printHolders(out, stopped)
	})
}
