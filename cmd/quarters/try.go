package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/quarters/core/launch"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
)

func newTryCmd(a *app) *cobra.Command {
	req, on := launch.Request{Trial: true}, ""
	c := &cobra.Command{
		Use: "try [--] COMMAND...", Short: "Run a command in a throwaway layered space, then review it", Args: takes(1, anyNumber),
		Long: `Run a command over your own home, without your credentials, and review what it
wrote there. Exits as the command did. The space is removed if nothing waits in
it and nothing was applied.

Writes to the home are caught, in the working directory too. Outside it, only
/tmp, $TMPDIR and devices can be written. --share . lets the working directory
through.`,
		Example: "  quarters try -- sh install.sh",
		PreRunE: a.refuseJSON,
		RunE: a.onStore(func(store space.Store, args []string) error {
			req.Store, req.Command, req.Typed = store, args, typedBefore(args)
			return runTry(a, req, on)
		}),
	}
	c.Flags().SetInterspersed(false)
	addOnFlag(a, c, &on)
	addLaunchFlags(c, &req.Flags)
	launchForManager(a, c, &req, func(_ space.Store, args []string) (launch.Outcome, error) {
		req.Command = args
		return tryForManager(&req)
	})
	return c
}

// tryForManager leaves the review to the manager that waits. It empties the request's space if that is gone.
func tryForManager(req *launch.Request) (outcome launch.Outcome, err error) {
	if req.Space, err = lifecycle.CreateTrial(req.Store, ""); err != nil {
		return outcome, err
	}
	outcome, err = launch.Run(*req)
	kept, endErr := lifecycle.EndTrial(req.Store, req.Space)
	if kept == nil {
		req.Space = space.Space{}
	}
	return outcome, errors.Join(err, endErr)
}

func runTry(a *app, req launch.Request, on string) (err error) {
	if req.Space, err = lifecycle.CreateTrial(req.Store, on); err != nil {
		return err
	}
	req.Anywhere = on != ""
	if req.Space.On != "" {
		a.notice(standingOn(req.Space))
	}
	outcome, err := a.launch(req)
	canAsk := takeTerminalAfter(outcome)
	if err == nil && outcome.Waiting > 0 && canAsk {
		reviewRun(a, req, outcome)
	}
	left, endErr := lifecycle.EndTrial(req.Store, req.Space)
	if err != nil {
		return errors.Join(err, endErr)
	}
	if endErr != nil {
		a.fail(endErr)
	}
	a.tell(func(out *printer) {
		printTrialHosts(out, outcome.Network)
		printTrial(out, left)
	})
	outcome.Exit.Mirror()
	return nil
}

func printTrial(out *printer, kept *review.Review) {
	if kept == nil {
		out.hint("quarters: nothing waits for review, so the space is gone.")
		return
	}
	printWaiting(out, kept, len(kept.Changes))
	out.line("The space %s is kept. Remove it with: quarters rm %[1]s", kept.Space.Name)
	if review.Applies(kept.Space) > 0 {
		out.line("Until then, what you applied can be taken back: quarters home %s undo", kept.Space.Name)
	}
}
