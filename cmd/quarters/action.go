package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/space"
)

// action is a word that may follow a space's name, as in "home NAME diff".
type action[Call any] struct {
	name       string
	takesPaths bool
	flags      []string
	run        func(Call) error
}

// actions are those of one command. The first is the default.
type actions[Call any] []action[Call]

func (all actions[Call]) names() []string {
	return each(all, func(a action[Call]) string { return a.name })
}

// parse reads NAME [ACTION] [PATH...].
func (all actions[Call]) parse(c *cobra.Command, args []string) (chosen action[Call], paths []string, err error) {
	if err := takes(1, anyNumber)(c, args); err != nil {
		return chosen, nil, err
	}
	chosen = all[0]
	if len(args) > 1 {
		i := slices.Index(all.names(), args[1])
		if i < 0 {
			return chosen, nil, fmt.Errorf("%q is none of: %s", args[1], strings.Join(all.names(), ", "))
		}
		chosen, paths = all[i], args[2:]
	}
	for _, other := range all {
		for _, flag := range other.flags {
			if c.Flags().Changed(flag) && !slices.Contains(chosen.flags, flag) {
				return chosen, nil, fmt.Errorf("%s does not take --%s", chosen.name, flag)
			}
		}
	}
	switch everything, _ := c.Flags().GetBool("all"); {
	case len(paths) > 0 && !chosen.takesPaths:
		err = fmt.Errorf("%s takes no path", chosen.name)
	case slices.Contains(chosen.flags, "all") && everything == (len(paths) > 0):
		err = fmt.Errorf("%s takes either paths or --all", chosen.name)
	}
	return chosen, paths, err
}

// complete offers a space, an action, and then the paths of the rows that list gives.
func (all actions[Call]) complete(a *app, list func(space.Store, space.Space) ([]change.Row, error)) cobra.CompletionFunc {
	return func(c *cobra.Command, args []string, word string) ([]string, cobra.ShellCompDirective) {
		switch len(args) {
		case 0:
			return a.completeSpace(c, args, word)
		case 1:
			return all.names(), cobra.ShellCompDirectiveNoFileComp
		}
		var paths []string
		_ = a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			changes, err := list(store, sp)
			for _, changed := range changes {
				// Shells would quote a leading ~, so it is offered only to one who has typed it.
				if path := changed.Path; !strings.ContainsAny(path, "\n\t") {
					if !strings.HasPrefix(word, "~") {
						path = strings.TrimPrefix(path, "~/")
					}
					paths = append(paths, path)
				}
			}
			return err
		})(c, args) // a failure means only that there is nothing to offer
		return paths, cobra.ShellCompDirectiveNoFileComp
	}
}
