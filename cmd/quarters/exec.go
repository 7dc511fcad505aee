package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/quarters/core/launch"
	"example.com/quarters/core/space"
)

func newExecCmd(a *app) *cobra.Command {
	var req launch.Request
	c := &cobra.Command{
		Use: "exec NAME [--] COMMAND...", Short: "Run one command in a space",
		Long: `Run one command in a space, with no shell in between, and exit as it did.
Flags that follow the command's name are the command's own.`,
		Example: "  quarters exec work -- git push\n  quarters exec agent --inherit ANTHROPIC_API_KEY -- claude",
		Args: func(c *cobra.Command, args []string) (err error) {
			if err = takes(1, anyNumber)(c, args); err == nil {
				req.Command, err = parseAfterName(c, args[1:])
			}
			if help, _ := c.Flags().GetBool("help"); help {
				return pflag.ErrHelp
			}
			return err
		},
		ValidArgsFunction: a.completeExec,
		PreRunE:           a.refuseJSON,
		RunE: a.onSpace(func(store space.Store, sp space.Space, _ []string) error {
			req.Store, req.Space, req.Typed = store, sp, typedBefore(req.Command)
			return runLaunch(a, req)
		}),
	}
	c.Flags().SetInterspersed(false)
	addReportFlag(a, c, &req)
	addAnywhereFlag(c, &req)
	addLaunchFlags(c, &req.Flags)
	return c
}

// completeExec also completes a flag's value after the space's name. There cobra has stopped completing flags, and leaves that flag out of args.
func (a *app) completeExec(c *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	name, isFlag := strings.CutPrefix(os.Args[len(os.Args)-2], "--")
	if complete, found := c.GetFlagCompletionFunc(name); isFlag && found && !slices.Contains(args, "--") {
		return complete(c, nil, typed)
	}
	return a.completeSpaceThen(cobra.ShellCompDirectiveDefault)(c, args, typed)
}
