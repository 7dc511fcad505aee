package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// app is what every command has: the global flags, and who is calling.
type app struct {
	host hostenv.Host
	root string
	json bool

	command    string // as JSON output names it
	started    bool   // the arguments were accepted
	exitStatus int    // of a command that printed its result and still failed
}

func (a *app) store() (space.Store, error) { return space.Locate(a.root, a.host) }

// onStore adapts a function of the store to cobra.
func (a *app) onStore(do func(store space.Store, args []string) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		store, err := a.store()
		if err == nil && len(args) > 0 && args[0] == here && startsWithSpace(c) {
			args[0], err = binding.NameHere(store)
		}
		if err != nil {
			return err
		}
		return do(store, args)
	}
}

// here stands for the name of the working directory's space.
const here = "."

// startsWithSpace reports whether a command's first argument names a space that exists.
func startsWithSpace(c *cobra.Command) bool {
	words := strings.Fields(c.Use)
	return len(words) > 1 && c.CommandPath() != "quarters create" && slices.Contains([]string{"NAME", "[NAME]", "OLD", "SOURCE"}, words[1])
}

// onSpace adapts a function of the space that the first argument names. It gets the other arguments.
func (a *app) onSpace(do func(store space.Store, sp space.Space, args []string) error) func(*cobra.Command, []string) error {
	return a.onStore(func(store space.Store, args []string) error {
		sp, err := store.Open(args[0])
		if err != nil {
			return err
		}
		return do(store, sp, args[1:])
	})
}

// completeSpace completes a first argument that names a space.
func (a *app) completeSpace(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	store, err := a.store()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	names, _ := store.Names()
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeSpacesThat completes a flag's value with the spaces that suit it, and with those other words.
func (a *app) completeSpacesThat(suit func(space.Space) bool, others ...string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names := slices.Clone(others)
		if store, err := a.store(); err == nil {
			all, _ := store.List() // a failure means only that there is no more to offer
			for _, listed := range all {
				if suit(listed.Space) {
					names = append(names, listed.Name)
				}
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeSpaceThen completes a space, and leaves the arguments after it to the shell.
func (a *app) completeSpaceThen(rest cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, rest
		}
		return a.completeSpace(c, args, typed)
	}
}

// takes accepts between least and most arguments, and otherwise quotes the usage line.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(c.UseLine(), " [flags]")
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing from: %s", usage)
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q after: %s", args[most], usage)
		}
		return nil
	}
}
