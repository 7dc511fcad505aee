package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/launch/projectspace"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
)

func newRunCmd(a *app) *cobra.Command {
	req, wanted := launch.Request{Guided: true}, projectspace.Request{}
	var forkName string
	prepare := func(store space.Store, command []string) (err error) {
		wanted.Store, wanted.Shares = store, req.Flags.Share
		req.Store, req.Command, req.Anywhere = store, command, wanted.On != ""
		if forkName == "" {
			req.Space, err = wanted.Find()
		} else {
			req.Space, err = findOrMakeFork(a, wanted, forkName)
		}
		return err
	}
	c := &cobra.Command{
		Use: "run [--] COMMAND...", Short: "Run an agent, or any command, safely in this project", Args: takes(1, anyNumber),
		Long: `Run a command in this project's own layered space, which is made on first use.
Your credentials are hidden, and what it writes to your home waits for review.
It works on the project's real files, and you can take that work back.

A new space can reach only the agent's own service and package registries, and
can fetch but not push. Change that with a flag, or for good with quarters edit.
Words after the command are the command's own.`,
		Example: "  quarters run claude\n  quarters run --lend git codex 'fix the tests, and push a branch'\n  quarters run --fork docs claude",
		PreRunE: a.refuseJSON,
	}
	c.RunE = a.onStore(func(store space.Store, args []string) error {
		if err := prepare(store, args); err != nil {
			return err
		}
		req.Typed = typedBefore(args)
		return runAndOfferReview(a, req, flagAmong(args[1:], c.LocalFlags()))
	})
	c.Flags().SetInterspersed(false)
	c.Flags().Func("fork", "work in the fork `NAME`, a private copy of the project that is made on first use", func(name string) error {
		forkName = name
		return space.CheckName(name) // a script's unset variable must not let the agent into the real project
	})
	_ = c.RegisterFlagCompletionFunc("fork", a.completeSpacesThat(isFork)) // it fails only for a flag that is not there
	addOnFlag(a, c, &wanted.On)
	addLaunchFlags(c, &req.Flags)
	launchForManager(a, c, &req, func(store space.Store, args []string) (launch.Outcome, error) {
		if err := prepare(store, args); err != nil {
			return launch.Outcome{}, err
		}
		return launch.Run(req)
	})
	return c
}

func findOrMakeFork(a *app, wanted projectspace.Request, name string) (space.Space, error) {
	if fork, found, err := wanted.Fork(name); found || err != nil {
		return fork, err
	}
	forked, err := createFork(a, wanted.Store, name, "", lifecycle.Setup{On: wanted.On, Suggested: projectspace.Suggestions()})
	if fault.Is(err, fault.AlreadyExists) {
		// Another run may have made it meanwhile.
		if fork, found, _ := wanted.Fork(name); found {
			return fork, nil
		}
	}
	a.tell(func(out *printer) { printCopyNotes(out, "The copy lacks:", forked.NotCopied) })
	return forked.Space, err
}

// flagAmong returns the first of a command's words that is also one of those flags, if any is.
func flagAmong(words []string, flags *pflag.FlagSet) string {
	for _, word := range words {
		flag, _, _ := strings.Cut(word, "=")
		if name, isLong := strings.CutPrefix(flag, "--"); isLong && name != "help" && flags.Lookup(name) != nil {
			return flag
		}
	}
	return ""
}

func runAndOfferReview(a *app, req launch.Request, misplacedFlag string) error {
	outcome, err := a.launch(req)
	if err != nil {
		return err
	}
	if misplacedFlag != "" && outcome.Exit.Code != 0 && isTerminal(os.Stderr) {
		a.notice(fmt.Sprintf("%s went to %s. If it was meant for Quarters, put it before the command.", misplacedFlag, req.Command[0]))
	}
	a.tellWaiting(req, outcome)
	hasChanges := outcome.Waiting > 0 || outcome.ChangedProject
	if hasChanges && takeTerminalAfter(outcome) {
		switch a.askForKey("Press r to review now, or any other key to leave.") {
		case 'r', 'R':
			reviewRun(a, req, outcome)
		case ctrlC:
			outcome.Exit = proc.Exit{Signal: syscall.SIGINT} // which must end a shell's loop
		}
	}
	outcome.Exit.Mirror()
	return nil
}
