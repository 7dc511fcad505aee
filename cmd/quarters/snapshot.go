package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

func newSnapshotCmd(a *app) *cobra.Command {
	var opts filter.Options
	create := &cobra.Command{
		Use: "create NAME [LABEL]", Short: "Save the home as it is now", Args: takes(1, 2), ValidArgsFunction: a.completeSpace,
		RunE: a.onStore(func(store space.Store, args []string) error {
			return runSnapshotCreate(a, store, args[0], append(args, "")[1], opts)
		}),
	}
	addExcludeFlag(create, &opts.Exclude)
	addDryRunFlag(create, &opts.DryRun)
	list := &cobra.Command{
		Use: "list NAME", Aliases: []string{"ls"}, Short: "List a space's snapshots", Args: takes(1, 1), ValidArgsFunction: a.completeSpace,
		RunE: a.onStore(func(store space.Store, args []string) error { return runSnapshotList(a, store, args[0]) }),
	}
	onLabel := func(verb, short string, run func(a *app, store space.Store, name, label string) error) *cobra.Command {
		return &cobra.Command{
			Use: verb + " NAME LABEL", Short: short, Args: takes(2, 2), ValidArgsFunction: a.completeLabel,
			RunE: a.onStore(func(store space.Store, args []string) error { return run(a, store, args[0], args[1]) }),
		}
	}
	onPaths := func(verb, short string, run func(a *app, store space.Store, name, label string, paths []string) error) *cobra.Command {
		return &cobra.Command{
			Use: verb + " NAME LABEL [PATH...]", Short: short, Args: takes(2, anyNumber), ValidArgsFunction: a.completeSnapshotPath,
			Long: short + ".\nA PATH is ~/x, or relative to the space's home. A directory means all below it.",
			RunE: a.onStore(func(store space.Store, args []string) error { return run(a, store, args[0], args[1], args[2:]) }),
		}
	}
	return withVerbs(&cobra.Command{
		Use: "snapshot", Short: "Save a space's home, and go back to it",
		Long: `Save a clean space's home, credentials included, and go back to it later.
Programs may run meanwhile. Unchanged files take no more room. Caches are left out.`,
		Example: "  quarters snapshot create work before-upgrade\n  quarters snapshot restore work before-upgrade",
	}, create, list,
		onLabel("verify", "Check all that a snapshot holds", runSnapshotVerify),
		onPaths("diff", "Show what a restore would do", runSnapshotDiff),
		onPaths("restore", "Go back to a snapshot, after saving the home as it is", runSnapshotRestore),
		onLabel("rm", "Delete a snapshot", runSnapshotRm))
}

// withVerbs makes a command of subcommands. Without an action of its own, cobra would exit 0 for an unknown one.
func withVerbs(c *cobra.Command, verbs ...*cobra.Command) *cobra.Command {
	c.Args = cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error {
		return fmt.Errorf("%s needs one of: %s", c.Name(), strings.Join(each(verbs, (*cobra.Command).Name), ", "))
	})
	c.Run = func(*cobra.Command, []string) {}
	c.AddCommand(verbs...)
	return c
}

func nameOrHere(store space.Store, name string) string {
	if name == here {
		name, _ = binding.NameHere(store)
	}
	return name
}

// completeSnapshotPath offers the paths that differ.
func (a *app) completeSnapshotPath(c *cobra.Command, args []string, typed string) (paths []string, _ cobra.ShellCompDirective) {
	store, err := a.store()
	if err != nil || len(args) < 2 {
		return a.completeLabel(c, args, typed)
	}
	if found, err := snapshot.Compare(context.Background(), store, nameOrHere(store, args[0]), args[1], nil); err == nil {
		paths = each(found.Chosen, func(d pool.Difference) string { return d.Path })
	}
	return paths, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeLabel(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	store, err := a.store()
	if err != nil || len(args) != 1 {
		return a.completeSpace(c, args, typed)
	}
	all, _ := snapshot.List(store.At(nameOrHere(store, args[0])))
	slices.Reverse(all)
	return each(all, func(s snapshot.Snapshot) string { return s.Label }), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
