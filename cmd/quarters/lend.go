package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch/lend"
	"example.com/quarters/core/launch/lend/borrower"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/text/human"
)

func addLendFlag(c *cobra.Command, into *settings.Settings) {
	c.Flags().Func("lend", "let a layered run use your credentials for `WHAT`: git, git:read, git:all, or a command's first words", func(text string) error {
		lend, err := settings.ParseLend(text)
		into.Lend = append(into.Lend, lend)
		return err
	})
	offers := each([]settings.Lend{settings.LendGit, settings.LendGitRead, settings.LendGitAll}, func(lend settings.Lend) string {
		return cobra.CompletionWithDesc(string(lend), lend.Meaning())
	})
	// It fails only for a flag that is not there.
	_ = c.RegisterFlagCompletionFunc("lend", cobra.FixedCompletions(offers, cobra.ShellCompDirectiveNoFileComp))
}

// borrow is this program as a borrower, in the space. It does not return.
func borrow(role wire.Role, dir string, args []string) { endAs(newBorrower(dir).Act(role, args)) }

func newBorrower(dir string) borrower.Borrower {
	return borrower.Borrower{Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

func endAs(result wire.Result) {
	if result.Problem != "" {
		a := &app{host: hostenv.Current()}
		a.fail(fault.New(fault.CannotRun, "%s", result.Problem))
	}
	result.Exit.Mirror()
}

func printLent(out *printer, active []lend.Lent) {
	for _, lent := range active {
		out.line("  %d is lent %s, in %s", lent.PID, human.Visible(lent.Words()), out.path(string(lent.Project)))
		for _, remote := range lent.Remotes {
			out.line("    %s", human.Visible(remote))
		}
	}
}
