package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

func newEditCmd(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "edit NAME", Short: "Edit a space's settings", Args: takes(1, 1),
		Long: `Open a space's settings.toml in $VISUAL or $EDITOR. The file is checked when
you save, and takes effect only if it is valid.`,
		Example:           "  quarters edit work",
		ValidArgsFunction: a.completeSpace,
		RunE:              a.onSpace(func(_ space.Store, sp space.Space, _ []string) error { return runEdit(a, sp) }),
	}
}

func runEdit(a *app, sp space.Space) error {
	draft, err := settings.NewDraft(sp.SettingsPath())
	if err != nil {
		return err
	}
	for {
		if err := a.runEditor(draft.Path); err != nil {
			failed := fault.New(fault.System, "the editor failed: %w", err).WithHint("nothing was changed; check $VISUAL and $EDITOR")
			if draft.Resumed {
				return failed
			}
			return errors.Join(failed, draft.Abandon())
		}
		err := draft.Save()
		if err == nil {
			break
		}
		if !a.canAsk() {
			return err
		}
		a.exitStatus = a.fail(err)
		if strings.HasPrefix(strings.ToLower(a.ask("Edit again? [Y/n]")), "n") {
			return draft.Abandon()
		}
		a.exitStatus, draft.Resumed = 0, true
	}
	return a.emit(map[string]string{"settings": sp.SettingsPath()}, func(out *printer) {
		out.line("Saved %s.", out.path(sp.SettingsPath()))
	})
}

// runEditor waits for the editor, to which Ctrl-C belongs meanwhile.
func (a *app) runEditor(path string) error {
	defer proc.YieldKeys()()
	editor := settings.Editor(a.host.Caller, path)
	editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
	return editor.Run()
}
