package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

// forkCall is one use of the fork command.
type forkCall struct {
	*app
	store space.Store
	space space.Space
	fork.Selection
}

var forkActions = actions[forkCall]{
	{"list", false, nil, forkCall.list},
	{"diff", true, nil, forkCall.diff},
	{"apply", true, []string{"all", "hunk"}, forkCall.apply},
	{"branch", true, nil, forkCall.branch},
	{"undo", false, nil, forkCall.undo},
}

func newForkCmd(a *app) *cobra.Command {
	call, action := forkCall{app: a}, forkActions[0]
	completeRows := forkActions.complete(a, func(store space.Store, sp space.Space) ([]change.Row, error) {
		changes, err := fork.Open(context.Background(), store, sp, fork.Choice{})
		if err != nil {
			return nil, err
		}
		return changes.Rows, nil
	})
	c := &cobra.Command{
		Use: "fork NAME [ACTION] [PATH...]", Short: "See a fork's work, and bring it to the real project",
		Long: `See what a fork has done in its copy of the project, and bring that over.
Make one with: quarters create NAME --fork

  list                 its new commits and changed files (the default)
  diff [PATH...]       those changes, line by line
  apply PATH...|--all  bring those files to your work tree: all of them or none
  branch [BRANCH]      bring its commits to your repository, as a branch
  undo                 take the last apply back

A PATH is ~/x, the real path, or relative. A directory means all below it.
Your own edits are merged in, unless they touch the fork's.
--all leaves flagged rows, such as files that git ignores; name one to apply it.
branch adds what the fork has not committed as a last commit, and changes no file.`,
		Example: `  quarters fork login diff
  quarters fork login apply --all
  quarters fork login apply src/main.go --hunk 2
  quarters fork login branch`,
		Args: func(c *cobra.Command, args []string) (err error) {
			action, call.Paths, err = forkActions.parse(c, args)
			if err == nil && action.name == "branch" && (len(call.Paths) > 1 || slices.Contains(call.Paths, "")) {
				return errors.New("branch takes one name, or none")
			}
			return err
		},
		ValidArgsFunction: func(c *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return a.completeSpacesThat(isFork)(c, args, word)
			}
			if len(args) > 1 && args[1] != "diff" && args[1] != "apply" {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeRows(c, args, word)
		},
		RunE: a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			a.command, call.store, call.space, call.Dir = "fork "+action.name, store, sp, project.WorkingDir(store.Host)
			return action.run(call)
		}),
	}
	c.Flags().Bool("all", false, "every change that is not flagged")
	c.Flags().IntSliceVar(&call.Hunks, "hunk", nil, "only the hunks of one file with these `NUMBERS`, as diff shows them")
	return c
}

func (f forkCall) apply() error {
	var result fork.Result
	err := f.working("Applying", func(ctx context.Context, report work.Progress) (err error) {
		result, err = fork.Apply(ctx, f.store, f.space, f.Selection, report)
		return err
	})
	if err != nil {
		return err
	}
	shown := map[string]any{"space": f.space.Name, "applied": each(result.Done, changeToJSON), "left": each(result.Left, changeToJSON)}
	return f.emit(shown, func(out *printer) {
		if len(result.Done) == 0 {
			out.line("Nothing was applied.")
		} else {
			out.line("Applied %s from %s:", human.Count(len(result.Done), "change"), out.paint(bold, f.space.Name))
			printChanges(out, result.Done)
			out.line("%s", out.paint(faint, "Take it back with: quarters fork "+f.space.Name+" undo"))
		}
		if len(result.Left) > 0 {
			out.line("Left in the fork; name one to apply it:")
			printChanges(out, result.Left)
		}
	})
}

func (f forkCall) undo() error {
	var result fork.Result
	err := f.working("Undoing", func(ctx context.Context, report work.Progress) (err error) {
		result, err = fork.Undo(ctx, f.store, f.space, report)
		return err
	})
	if err != nil {
		return err
	}
	return f.emit(map[string]any{"space": f.space.Name, "undone": each(result.Done, changeToJSON)}, func(out *printer) {
		if len(result.Done) == 0 {
			out.line("Undid the apply. You had taken its changes back already, and they wait in the fork again.")
			return
		}
		out.line("Undid the apply, taking back %s:", human.Count(len(result.Done), "change"))
		printChanges(out, result.Done)
	})
}

type branchJSON struct {
	Repository  string   `json:"repository"`
	Branch      string   `json:"branch"`
	Tip         string   `json:"tip"`
	Was         string   `json:"was,omitempty"`
	Commits     int      `json:"commits"`
	Dropped     int      `json:"dropped,omitempty"`
	Uncommitted int      `json:"uncommitted"`
	Filtered    []string `json:"filtered,omitempty"`
	Unwatched   []string `json:"unwatched,omitempty"`
	Nested      []string `json:"nested,omitempty"`
	Moved       bool     `json:"moved"`
}

func (f forkCall) branch() error {
	var all []fork.Branched
	err := f.working("Bringing the commits over", func(ctx context.Context, _ work.Progress) (err error) {
		all, err = fork.Branch(ctx, f.store, f.space, strings.Join(f.Paths, ""))
		return err
	})
	if err != nil {
		return err
	}
	shown := each(all, func(b fork.Branched) branchJSON { return branchJSON(b) })
	result := struct {
		Space string `json:"space"`
		branchJSON
		Submodules []branchJSON `json:"submodules"`
	}{f.space.Name, shown[0], shown[1:]}
	return f.emit(result, func(out *printer) {
		for _, b := range all {
			out.line("%s", human.Visible(b.InWords()))
			for _, caution := range b.Cautions() {
				out.line("%s", human.Visible(caution))
			}
		}
		out.hint("Merge it with: git merge %s", human.Visible(human.ShellWord(all[0].Branch)))
	})
}

func isFork(sp space.Space) bool { return sp.Fork }
