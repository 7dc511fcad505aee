package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/quarters/core/space"
)

// addOnFlag adds the flag that says what a new layer stands on.
func addOnFlag(a *app, c *cobra.Command, into *string) {
	c.Flags().StringVar(into, "on", "", "show the home of the clean space `NAME`, or with host your own (else the working directory decides)")
	_ = c.RegisterFlagCompletionFunc("on", func(c *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		names := []string{space.HostName}
		_ = a.onStore(func(store space.Store, _ []string) error {
			all, err := store.List()
			for _, listed := range all {
				if listed.Kind == space.Clean {
					names = append(names, listed.Name)
				}
			}
			return err
		})(c, args) // a failure means only that there is no more to offer
		return names, cobra.ShellCompDirectiveNoFileComp
	}) // it fails only for a flag that is not there
}

func standingOn(layer space.Space) string {
	return fmt.Sprintf("This layer stands on %s: it has that space's home, author and logins. For your own, add: --on host", layer.On)
}
