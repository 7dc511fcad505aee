package main

import (
	"github.com/spf13/cobra"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
)

// homeCall is one use of the home command.
type homeCall struct {
	*app
	store space.Store
	space space.Space
	review.Selection
}

var homeActions = actions[homeCall]{
	{"list", false, nil, homeCall.list},
	{"diff", true, nil, homeCall.diff},
	{"apply", true, []string{"all", "merge", "hunk"}, homeCall.apply},
	{"discard", true, []string{"all"}, homeCall.discard},
	{"undo", false, nil, homeCall.undo},
	{"log", false, nil, homeCall.log},
}

func newHomeCmd(a *app) *cobra.Command {
	call, action := homeCall{app: a}, homeActions[0]
	c := &cobra.Command{
		Use: "home NAME [ACTION] [PATH...]", Short: "Review, apply and undo what was written in a layered space",
		Long: `Review what was written in a layered space.

  list                   what waits (the default)
  diff [PATH...]         the changes, against your real home
  apply PATH...|--all    bring changes into your real home: all of them or none
  discard PATH...|--all  drop changes for good
  undo                   take the last apply back; again for the one before
  log                    the applies that can be undone

A PATH is ~/x, the real path, or relative to the home. A directory means all
below it. --all leaves flagged rows waiting; name one to apply it.`,
		Example: `  quarters home agent diff
  quarters home agent apply ~/.zshrc --hunk 1,3
  quarters home agent undo`,
		Args: func(c *cobra.Command, args []string) (err error) {
			action, call.Paths, err = homeActions.parse(c, args)
			return err
		},
		ValidArgsFunction: homeActions.complete(a, func(store space.Store, sp space.Space) ([]change.Row, error) {
			r, err := review.Peek(store, sp)
			if err != nil {
				return nil, err
			}
			return r.Changes, nil
		}),
		RunE: a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			a.command, call.store, call.space = "home "+action.name, store, sp
			return action.run(call)
		}),
	}
	c.Flags().BoolVar(&call.All, "all", false, "every change")
	c.Flags().BoolVar(&call.Merge, "merge", false, "merge with what you have changed since; refused if the edits overlap")
	c.Flags().IntSliceVar(&call.Hunks, "hunk", nil, "only the hunks of one file with these `NUMBERS`, as diff shows them")
	return c
}
