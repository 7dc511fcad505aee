package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status/losses"
	"example.com/quarters/core/text/human"
)

type removalJSON struct {
	Removed     string     `json:"removed"`
	LostWork    []noteJSON `json:"lost_work,omitempty"`
	PrivateKeys []string   `json:"private_keys,omitempty"`
	OwnFiles    []string   `json:"own_files,omitempty"`
	NewTokens   []string   `json:"new_tokens,omitempty"`
	Layers      []string   `json:"layers,omitempty"`
	Templates   []string   `json:"templates,omitempty"`
	Bound       []string   `json:"bound,omitempty"`
}

func newRmCmd(a *app) *cobra.Command {
	var confirm string
	c := &cobra.Command{
		Use: "rm NAME", Short: "Delete a space and all that is in it", Args: takes(1, 1),
		Long: `Delete a space with its home, keys, snapshots, waiting changes and undo history.
The layers that stand on it go too, unless work waits in one.
Bound directories stay. On a terminal it names the unpushed work, private keys
and files of your own in the home, and asks for the name; elsewhere it needs
--confirm. Of a fork it names the work that is nowhere else.`,
		Example:           "  quarters rm old --confirm old",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onStore(func(store space.Store, args []string) error { return runRm(a, store, args[0], confirm) }),
	}
	c.Flags().StringVar(&confirm, "confirm", "", "the space's `NAME` again, instead of a question")
	return c
}

func runRm(a *app, store space.Store, name, confirm string) error {
	found, err := store.Find(name)
	if err != nil {
		return err
	}
	lost := losses.Of(store, found)
	if confirm == "" && a.canAsk() {
		lines := slices.Concat([]string{"This deletes " + lost.Summary + "."}, lost.Warnings(), lost.Remarks(), []string{"Type " + name + " to go on:"})
		confirm = a.ask(strings.Join(each(lines, human.Visible), "\n"))
	}
	if confirm != name {
		refusal := fmt.Sprintf("removing %q would delete %s, and was not confirmed", name, lost.Summary)
		if details := append(lost.Warnings(), lost.Remarks()...); len(details) > 0 {
			refusal += ". " + strings.Join(details, " ")
		}
		return fault.New(fault.InvalidInput, "%s", refusal).WithHint("to go on: quarters rm %s --confirm %s", name, name)
	}
	if err := lifecycle.Remove(store, name); err != nil {
		return err
	}
	result := removalJSON{
		Removed:     name,
		LostWork:    each(lost.Repositories, func(r losses.Repository) noteJSON { return noteJSON{spelledPath(r.Path), r.Work} }),
		PrivateKeys: each(lost.PrivateKeys, spelledPath), OwnFiles: each(lost.OwnFiles, spelledPath), NewTokens: each(lost.NewTokens, spelledPath),
		Layers: lost.Layers, Templates: lost.Templates, Bound: each(lost.Bound, spelledPath),
	}
	if lost.ForksWork != "" {
		result.LostWork = append(result.LostWork, noteJSON{string(found.Project), lost.ForksWork})
	}
	return a.emit(result, func(out *printer) {
		out.line("Removed %s, with %s.", name, lost.Summary)
		for _, r := range lost.Repositories {
			out.line("With it went ~/%s, which had %s.", human.Visible(r.Path), r.Work)
		}
		if lost.ForksWork != "" {
			out.line("With it went %s.", human.Visible(lost.ForksWork))
		}
		for _, remark := range lost.Remarks() {
			out.line("%s", human.Visible(remark))
		}
	})
}
