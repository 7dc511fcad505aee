package main

import (
	"github.com/spf13/cobra"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
)

type spaceJSON struct {
	Name           string         `json:"name"`
	Kind           space.Kind     `json:"kind"`
	Home           string         `json:"home"`
	Root           string         `json:"root"`
	DefaultShell   string         `json:"default_shell"`
	CreatedUnixMS  int64          `json:"created_unix_ms"`
	AuthorityModel string         `json:"authority_model"`
	On             string         `json:"on,omitempty"`
	Project        statefile.Name `json:"project,omitempty"`
	Fork           bool           `json:"fork,omitempty"`
}

type listedJSON struct {
	spaceJSON
	Health string     `json:"health"`
	Error  *errorJSON `json:"error,omitempty"`
}

func spaceToJSON(sp space.Space) spaceJSON {
	return spaceJSON{sp.Name, sp.Kind, sp.Home(), sp.Root, sp.DefaultShell, sp.CreatedUnixMS, sp.AuthorityModel, sp.On, sp.Project, sp.Fork}
}

func listedToJSON(listed space.Listed) listedJSON {
	health := "healthy"
	if listed.Damage != nil {
		health = "unhealthy"
	}
	return listedJSON{spaceToJSON(listed.Space), health, errorToJSON(listed.Damage)}
}

func newListCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the spaces", Args: takes(0, 0),
		Example:           "  quarters list\n  quarters list --json",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onStore(func(store space.Store, _ []string) error { return runList(a, store) }),
	}
}

func runList(a *app, store space.Store) error {
	spaces, err := store.List()
	if err != nil {
		return err
	}
	return a.emit(asJSON(a, spaces, listedToJSON), func(out *printer) {
		if len(spaces) == 0 {
			out.hint("No spaces yet. Make one with: quarters create NAME")
			return
		}
		rows := make([][]string, len(spaces))
		for i, sp := range spaces {
			if sp.Damage != nil {
				rows[i] = []string{sp.Name, out.paint(red, "unhealthy"), "", human.Visible(sp.Damage.Error())}
			} else {
				rows[i] = []string{sp.Name, string(sp.Kind), out.when(sp.Created()), out.path(sp.Home())}
			}
		}
		out.table([]string{"NAME", "KIND", "CREATED", "HOME"}, rows)
	})
}
