package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

// projectCall is one use of the project command.
type projectCall struct {
	*app
	store space.Store
	space space.Space
	project.Selection
}

var projectActions = actions[projectCall]{
	{"list", false, []string{"from"}, projectCall.list},
	{"diff", true, []string{"from"}, projectCall.diff},
	{"restore", true, []string{"from", "all", "merge", "hunk"}, projectCall.restore},
	{"undo", false, nil, projectCall.undo},
	{"log", false, nil, projectCall.log},
}

func newProjectCmd(a *app) *cobra.Command {
	call, action := projectCall{app: a}, projectActions[0]
	c := &cobra.Command{
		Use: "project NAME [ACTION] [PATH...]", Short: "See and take back what a run did to the project",
		Long: `See and take back what a run in a layered space did to what passes through:
the project, writable shares and agents' data.

  list                   what the last run changed (the default)
  diff [PATH...]         those changes, line by line
  restore PATH...|--all  take those changes back: all of them or none
  undo                   take the last restore back
  log                    the checkpoints

The project is the one around the working directory, or else the space's latest.
A PATH is ~/x, the real path, or relative. A directory means all below it.
What changed after the run stays. --all leaves flagged rows; name one to restore it.
--from goes back to a checkpoint, whatever has happened since.`,
		Example: `  quarters project agent diff
  quarters project agent restore --all
  quarters project agent restore src/main.go --merge
  quarters project agent restore --all --from 12`,
		Args: func(c *cobra.Command, args []string) (err error) {
			if action, call.Paths, err = projectActions.parse(c, args); err == nil && c.Flags().Changed("from") && call.From < 1 {
				return errors.New("checkpoints are numbered from 1")
			}
			return err
		},
		ValidArgsFunction: projectActions.complete(a, func(store space.Store, sp space.Space) ([]change.Row, error) {
			changes, err := project.Peek(context.Background(), store, sp, project.Choice{Dir: project.WorkingDir(store.Host), From: call.From})
			if err != nil {
				return nil, err
			}
			return slices.DeleteFunc(changes.Rows, func(row change.Row) bool { return !changes.Matters(row) }), nil
		}),
		RunE: a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			a.command, call.store, call.space, call.Dir = "project "+action.name, store, sp, project.WorkingDir(store.Host)
			return action.run(call)
		}),
	}
	c.Flags().Bool("all", false, "every change")
	c.Flags().IntVar(&call.From, "from", 0, "all that has changed since the checkpoint with that `NUMBER`, as log shows it")
	c.Flags().BoolVar(&call.Merge, "merge", false, "keep what has changed since the run; refused if the edits overlap")
	c.Flags().IntSliceVar(&call.Hunks, "hunk", nil, "only the hunks of one file with these `NUMBERS`, as diff shows them")
	_ = c.RegisterFlagCompletionFunc("from", a.completeCheckpoint) // it fails only for a flag that is not there
	return c
}

func (a *app) completeCheckpoint(c *cobra.Command, args []string, _ string) (numbers []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		_ = a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			all, err := project.Listed(sp, project.WorkingDir(store.Host))
			numbers = each(all, func(c checkpoint.Checkpoint) string {
				return fmt.Sprintf("%d\t%s", c.Number, human.Brief(string(c.Command)))
			})
			return err
		})(c, args) // a failure means only that there is nothing to offer
	}
	return numbers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (p projectCall) restore() error {
	var result project.Result
	err := p.working("Restoring", func(ctx context.Context, report work.Progress) (err error) {
		result, err = project.Restore(ctx, p.store, p.space, p.Selection, report)
		return err
	})
	if err != nil {
		return err
	}
	return p.emit(p.resultToJSON("restored", result), func(out *printer) {
		if len(result.Restored) == 0 {
			out.line("Nothing was restored.")
		} else {
			out.line("Restored from checkpoint %d, taking back %s:", result.From, human.Count(len(result.Restored), "change"))
			printChanges(out, result.Restored)
			if p.From == 0 {
				out.line("Your own edits in that work tree during the run cannot be told from the run's.")
			}
			out.line("What it replaced is in checkpoint %d. Take it back with: quarters project %s undo", result.Saved, p.space.Name)
		}
		printLeft(out, result)
	})
}

func (p projectCall) undo() error {
	var result project.Result
	err := p.working("Undoing", func(ctx context.Context, report work.Progress) (err error) {
		result, err = project.Undo(ctx, p.store, p.space, p.Dir, report)
		return err
	})
	if err != nil {
		return err
	}
	return p.emit(p.resultToJSON("undone", result), func(out *printer) {
		out.line("Undid the restore, taking back %s:", human.Count(len(result.Restored), "change"))
		printChanges(out, result.Restored)
		printLeft(out, result)
	})
}

func (p projectCall) resultToJSON(key string, result project.Result) map[string]any {
	shown := map[string]any{
		"space": p.space.Name, key: each(result.Restored, changeToJSON), "left": each(result.Left, changeToJSON), "from": result.From, "saved": result.Saved,
	}
	if result.Regardless != "" {
		shown["regardless"] = result.Regardless
	}
	return shown
}

func printLeft(out *printer, result project.Result) {
	if len(result.Left) > 0 {
		out.line("Left alone:")
		printChanges(out, result.Left)
	}
	if result.Regardless != "" {
		out.line("Name a row to restore it. To go back whatever has happened since: %s", human.Visible(result.Regardless))
	}
}
