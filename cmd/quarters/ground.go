package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/quarters/core/space"
)

// addOnFlag adds the flag that says what a new layer stands on.
func addOnFlag(a *app, c *cobra.Command, into *string) {
	c.Flags().StringVar(into, "on", "", "show the home of the clean space `NAME`, or with host your own (else the working directory decides)")
	isClean := func(sp space.Space) bool { return sp.Kind == space.Clean }
	_ = c.RegisterFlagCompletionFunc("on", a.completeSpacesThat(isClean, space.HostName)) // it fails only for a flag that is not there
}

func standingOn(layer space.Space) string {
	return fmt.Sprintf("This layer stands on %s: it has that space's home, author and logins. For your own, add: --on host", layer.On)
}
