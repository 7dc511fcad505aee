package main

import (
	"slices"
	"strings"

	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"github.com/spf13/cobra"
)

type adoptedJSON struct {
	Path string `json:"path"`
	// Behind is where the host's link led, which a move leaves.
	Behind string `json:"link_target,omitempty"`
}

func newAdoptCmd(a *app) *cobra.Command {
	var move bool
	c := &cobra.Command{
		Use: "adopt NAME PATH...", Short: "Copy files of your home, such as a key, into a space", Args: takes(2, anyNumber),
		Long: `Copy files or directories of your home to the same place in a clean space, with
their modes. They may replace the untouched standard files of a new space. If the
space has any other file in the place of one, nothing is copied.`,
		Example:           "  quarters adopt work ~/.ssh/id_work ~/.ssh/id_work.pub --move",
		ValidArgsFunction: a.completeSpaceThen(cobra.ShellCompDirectiveDefault),
		RunE:              a.onStore(func(store space.Store, args []string) error { return runAdopt(a, store, args[0], args[1:], move) }),
	}
	c.Flags().BoolVar(&move, "move", false, "remove the host's once the copies are on the disk")
	return c
}

func runAdopt(a *app, store space.Store, name string, paths []string, move bool) error {
	adopted, err := lifecycle.Adopt(store, name, paths, move)
	if err != nil {
		return err
	}
	result := struct {
		Space   string        `json:"space"`
		Moved   bool          `json:"moved"`
		Adopted []adoptedJSON `json:"adopted"`
	}{name, move, each(adopted, func(f lifecycle.Adopted) adoptedJSON { return adoptedJSON{spelledPath(f.Name), spelledPath(f.Behind)} })}
	verb := "Copied"
	if move {
		verb = "Moved"
	}
	return a.emit(result, func(out *printer) {
		out.line("%s %s to %s.", verb, human.Count(len(adopted), "file"), out.paint(bold, name))
		out.columns("  ", each(adopted, func(f lifecycle.Adopted) []string {
			if move && f.Behind != "" {
				return []string{"~/" + human.Visible(f.Name), out.paint(yellow, "only the link was removed; the host still has "+out.path(f.Behind))}
			}
			return []string{"~/" + human.Visible(f.Name)}
		}))
		if slices.ContainsFunc(adopted, func(f lifecycle.Adopted) bool { return strings.HasPrefix(f.Name, ".ssh/") }) {
			out.hint("A key with an unusual name needs an IdentityFile line in the space's ~/.ssh/config.")
		}
	})
}
