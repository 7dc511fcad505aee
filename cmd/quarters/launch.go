package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/launch/keeper"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

const anyNumber = math.MaxInt

// addLaunchFlags adds the flags that enter, exec, env and try share.
func addLaunchFlags(c *cobra.Command, into *settings.Settings) {
	flags := c.Flags()
	flags.StringArrayVar(&into.Inherit, "inherit", nil, "pass the host's variable `VAR` in")
	flags.StringArrayVar(&into.Share, "share", nil, "use the host's `PATH[:ro]` directly")
	flags.BoolVar(&into.Confine, "confine", false, "write only to the space, the working directory and shares (Linux)")
	flags.BoolVar(&into.HomeView, "home-view", false, "mount a clean space's home over the account's own (Linux)")
	flags.BoolVar(&into.KeepGroups, "keep-groups", false, "with --home-view, accept that supplementary groups show as nogroup")
	flags.BoolVar(&into.Unguarded, "unguarded", false, "run the links backend with no guard on the real home")
	flags.Func("agent", "let the login of the coding agent `NAME` through, and hide the others'", func(text string) error {
		name, err := settings.ParseAgent(text)
		into.Agents = append(into.Agents, name)
		return err
	})
	// It fails only for a flag that is not there.
	_ = c.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(assets.AgentNames(), cobra.ShellCompDirectiveNoFileComp))
	flags.Func("backend", "present a layer by `overlay|links`", func(name string) (err error) {
		into.Backend, err = settings.ParseBackend(name)
		return err
	})
	backends := []string{string(settings.Overlay), string(settings.Links)}
	_ = c.RegisterFlagCompletionFunc("backend", cobra.FixedCompletions(backends, cobra.ShellCompDirectiveNoFileComp))
	addLendFlag(c, into)
	addNetFlag(c, into)
}

// refuseJSON is for commands whose output is their program's.
func (a *app) refuseJSON(c *cobra.Command, _ []string) error {
	if !a.json {
		return nil
	}
	return fault.New(fault.InvalidInput, "%s has no JSON form: its output is that of the program", c.Name()).
		WithHint("leave --json out, or put it after -- if it is the program's")
}

// parseAfterName reads the flags between a space's name and its command, and
// returns the command. The flags that follow the command's name are its own.
func parseAfterName(c *cobra.Command, args []string) ([]string, error) {
	if c.ArgsLenAtDash() < 0 {
		if err := c.Flags().Parse(args); err != nil {
			return nil, err
		}
		args = c.Flags().Args()
	}
	if len(args) == 0 {
		return nil, errors.New("no command to run was given")
	}
	return args, nil
}

// runLaunch runs a program in a space, and ends this process as the program ended.
func runLaunch(a *app, req launch.Request) error {
	outcome, err := a.launch(req)
	if err != nil {
		return err
	}
	a.tellWaiting(req, outcome)
	outcome.Exit.Mirror()
	return nil
}

// tellWaiting spares a script, which has named its space and knows where to look.
func (a *app) tellWaiting(req launch.Request, outcome launch.Outcome) {
	if outcome.Waiting > 0 && (req.Guided || isTerminal(os.Stderr)) {
		a.notice(fmt.Sprintf("%s in %s. Review with: quarters home %[2]s", human.Waiting(outcome.Waiting), req.Space.Name))
	}
}

// launch runs a program in a space, and tells what cannot wait for a review.
func (a *app) launch(req launch.Request) (launch.Outcome, error) {
	req.Notice, req.Working, req.Started = a.notice, a.working, proc.HandOverFiles
	takeBack := func() {}
	if len(req.Command) == 0 {
		takeBack = proc.LendTerminal() // a shell takes the foreground for itself
	}
	outcome, err := launch.Run(req)
	takeBack()
	if outcome.Unsettled != nil {
		a.fail(outcome.Unsettled)
	}
	if outcome.HowToResume != "" && isTerminal(os.Stdout) {
		a.notice(outcome.HowToResume)
	}
	for _, remark := range outcome.Remarks {
		a.notice(remark)
	}
	return outcome, err
}

func (a *app) notice(text string) {
	a.tell(func(out *printer) { out.line("%s %s", out.paint(faint, "quarters:"), human.Visible(text)) })
}

// runKeeper is this program as the side process of a layered launch.
func runKeeper() int {
	a := &app{host: hostenv.Current()}
	if err := keeper.Serve(); err != nil {
		return a.fail(err)
	}
	return 0
}

// typedBefore is this process's command line, up to the command that ends it.
func typedBefore(command []string) []string {
	words := slices.Concat([]string{"quarters"}, os.Args[1:len(os.Args)-len(command)])
	return slices.DeleteFunc(words, func(word string) bool { return word == "--" })
}
