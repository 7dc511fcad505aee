package main

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/platform/work"
)

func newRenameCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename OLD NEW", Short: "Give a space another name", Args: takes(2, 2),
		Example:           "  quarters rename work client-a",
		ValidArgsFunction: a.completeSpace,
		RunE: a.onStore(func(store space.Store, args []string) error {
			var sp space.Space
			var moved relocate.Outcome
			// Half a rename is of no use, so the first Ctrl-C lets it finish.
			err := a.working("Renaming "+args[0], func(context.Context, work.Progress) (err error) {
				sp, moved, err = lifecycle.Rename(store, args[0], args[1])
				return err
			})
			if err != nil {
				return err
			}
			result := struct {
				spaceJSON
				outcomeJSON
			}{spaceToJSON(sp), outcomeToJSON(moved)}
			return a.emit(result, func(out *printer) {
				out.line("Renamed %s to %s.", args[0], out.paint(bold, sp.Name))
				printRehomed(out, moved)
			})
		}),
	}
}
