package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/views/spacesview"
)

// reportFlag names a descriptor on which enter and exec tell the manager how the launch
// went. Printed, that would be covered by the manager's screen at once.
const reportFlag = "report-fd"

type launchReport struct {
	Remarks []string
	Error   *errorJSON
}

// addReportFlag has a command launch for the manager instead, when the flag is given.
func addReportFlag(a *app, c *cobra.Command, req *launch.Request) {
	fd, plain := c.Flags().Int(reportFlag, 0, ""), c.RunE
	c.Flags().Lookup(reportFlag).Hidden = true
	c.RunE = func(c *cobra.Command, args []string) error {
		if *fd == 0 {
			return plain(c, args)
		}
		syscall.CloseOnExec(*fd)
		var outcome launch.Outcome
		failure := a.onSpace(func(store space.Store, sp space.Space, _ []string) (err error) {
			if err = goToStartDir(store, sp, true); err == nil {
				req.Store, req.Space, req.Notice = store, sp, a.notice
				outcome, err = launch.Run(*req)
			}
			return err
		})(c, args)
		err := json.NewEncoder(os.NewFile(uintptr(*fd), reportFlag)).Encode(launchReport{remarksOf(outcome), errorToJSON(failure)})
		if failure == nil && len(req.Command) > 0 {
			a.pause(outcome)
		}
		return err
	}
}

func remarksOf(outcome launch.Outcome) []string {
	remarks := outcome.Remarks
	if outcome.Unsettled != nil {
		remarks = append(remarks, outcome.Unsettled.Error(), fault.Of(outcome.Unsettled).Hint)
	}
	return remarks
}

// pause leaves a command's output on screen until it has been read.
func (a *app) pause(outcome launch.Outcome) {
	outcome.Release()
	proc.ReclaimTerminal()
	ended := "The command has ended."
	if exit := outcome.Exit; exit.Signal != 0 {
		ended = fmt.Sprintf("The command was ended by a signal (%s).", exit.Signal)
	} else if exit.Code != 0 {
		ended = fmt.Sprintf("The command failed with status %d.", exit.Code)
	}
	a.notice(ended + " Press enter to go back.")
	_, _ = os.Stdin.Read(make([]byte, 4096)) // the end of input goes back too
}

// launchAsChild runs enter or exec in a process of its own, since a supervisor takes over its process's signals.
func launchAsChild(store space.Store) spacesview.Enter {
	return func(name string, command []string) (*exec.Cmd, func(error) ([]string, error)) {
		args := []string{"enter", "--root", store.Root, "--" + reportFlag, "3", name}
		if len(command) > 0 {
			args = slices.Concat([]string{"exec"}, args[1:], []string{"--"}, command)
		}
		self, selfErr := os.Executable()
		from, to, pipeErr := os.Pipe()
		child := exec.Command(self, args...)
		child.Err, child.ExtraFiles = errors.Join(selfErr, pipeErr), []*os.File{to}
		var report launchReport
		read := work.Start(func() error { return errors.Join(json.NewDecoder(from).Decode(&report), from.Close()) })
		return child, func(ended error) ([]string, error) {
			to.Close()
			switch unread := read(); {
			case child.Process == nil:
				return nil, fault.New(fault.CannotRun, "cannot run Quarters itself: %w", ended).WithHint("quit the manager, and start it again")
			case unread != nil:
				return nil, fmt.Errorf("the launch was cut short: %w", cmp.Or(ended, unread))
			case report.Error != nil:
				return report.Remarks, fault.New(fault.System, "%s", report.Error.Message).WithHint("%s", report.Error.Hint)
			}
			return report.Remarks, nil
		}
	}
}
