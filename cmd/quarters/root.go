package main

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/fault"
)

// command is a subcommand that is built only when it is needed.
type command struct {
	name, group string
	build       func(*app) *cobra.Command
}

var commands = []command{
	{"create", "spaces", newCreateCmd},
	{"list", "spaces", newListCmd},
	{"status", "spaces", newStatusCmd},
	{"current", "spaces", newCurrentCmd},
	{"bind", "spaces", newBindCmd},
	{"unbind", "spaces", newUnbindCmd},
	{"hook", "spaces", newHookCmd},
	{"adopt", "spaces", newAdoptCmd},
	{"edit", "spaces", newEditCmd},
	{"rename", "spaces", newRenameCmd},
	{"rm", "spaces", newRmCmd},

	{"run", "run", newRunCmd},
	{"enter", "run", newEnterCmd},
	{"exec", "run", newExecCmd},
	{"env", "run", newEnvCmd},
	{"host", "run", newHostCmd},
	{"stop", "run", newStopCmd},

	{"home", "layers", newHomeCmd},
	{"project", "layers", newProjectCmd},
	{"log", "layers", newLogCmd},
	{"allow", "layers", newAllowCmd},
	{"fork", "layers", newForkCmd},
	{"prune", "layers", newPruneCmd},
	{"try", "layers", newTryCmd},

	{"clone", "copies", newCloneCmd},
	{"snapshot", "copies", newSnapshotCmd},
	{"template", "copies", newTemplateCmd},
	{"export", "copies", newExportCmd},
	{"import", "copies", newImportCmd},

	{"doctor", "care", newDoctorCmd},
	{"recover", "care", newRecoverCmd},
}

var groups = []*cobra.Group{
	{ID: "spaces", Title: "Spaces:"},
	{ID: "run", Title: "Running programs:"},
	{ID: "layers", Title: "Layered spaces:"},
	{ID: "copies", Title: "Copies:"},
	{ID: "care", Title: "Upkeep:"},
}

// version is set by a release build. Other builds carry the commit in their build information.
var version string

func run(args []string) int {
	a := &app{host: hostenv.Current()}
	root := newRootCmd(a, args)
	root.SetArgs(args)
	ran, err := root.ExecuteC()
	if err == nil {
		return a.exitStatus
	}
	if !a.started {
		// Parsing stopped early, perhaps before it reached --json.
		a.json = a.json || slices.Contains(args[:indexOrEnd(args, "--")], "--json")
		err = usageError(ran, err)
	}
	return a.fail(err)
}

// newRootCmd builds the command that args starts with or, if it starts with none, all of them.
func newRootCmd(a *app, args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "quarters",
		Short: "Give one account several homes",
		Long: `Quarters gives one account several homes. On its own it opens the manager.

A clean space is a new home, with its own git identity, keys, logins and history.
A layered space shows your own home without its credentials, and catches what
programs write there, for you to review, apply and undo.

A space prevents accidents. It does not contain hostile code: programs keep your
user id and your devices, and sudo leaves the space.`,
		Example: `  quarters run claude
  quarters try -- sh install.sh
  quarters create acme --for ~/code/acme`,
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(c *cobra.Command, _ []string) {
			a.started, a.command = true, strings.TrimPrefix(c.CommandPath(), "quarters ")
		},
		RunE: func(*cobra.Command, []string) error { return runManager(a) },
	}
	root.PersistentFlags().Func("root", "the store, at `PATH` (else $QUARTERS_ROOT, else ~/.quarters)", func(path string) error {
		// A script's unset variable must not aim a removal at the user's own store.
		a.root = path
		if path == "" {
			return errors.New("the path is empty")
		}
		return nil
	})
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
	root.AddGroup(groups...)
	wanted := commands
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == firstWord(args) }); i >= 0 {
		wanted = commands[i : i+1]
		root.CompletionOptions.DisableDefaultCmd = true
	} else {
		root.Version = describeVersion()
		root.SetHelpCommandGroupID("care")
		root.SetCompletionCommandGroupID("care")
	}
	for _, sub := range wanted {
		built := sub.build(a)
		built.GroupID = sub.group
		root.AddCommand(built)
	}
	return root
}

// firstWord skips the global flags.
func firstWord(args []string) string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--root":
			i++
		case arg != "--json" && !strings.HasPrefix(arg, "--root="):
			return arg
		}
	}
	return ""
}

func indexOrEnd(args []string, word string) int {
	if i := slices.Index(args, word); i >= 0 {
		return i
	}
	return len(args)
}

func usageError(c *cobra.Command, cause error) error {
	if explained, ok := errors.AsType[*fault.Error](cause); ok {
		return explained // a flag's own parser has said what is wrong with its value
	}
	message, similar, _ := strings.Cut(cause.Error(), "Did you mean this?")
	hint := "see: " + c.CommandPath() + " --help"
	if names := strings.Fields(similar); len(names) > 0 {
		hint = "did you mean " + strings.Join(names, " or ") + "? Otherwise " + hint
	}
	return fault.New(fault.InvalidInput, "%s", strings.Join(strings.Fields(message), " ")).WithHint("%s", hint)
}

func describeVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return info.Main.Version + ", commit " + setting.Value
			}
		}
		return info.Main.Version
	}
	return version
}
