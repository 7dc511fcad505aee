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
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/views/spacesview"
)

// reportFlag names a descriptor on which a command tells the manager how the launch
// went. Printed, that would be covered by the manager's screen at once.
const reportFlag = "report-fd"

type launchReport struct {
	spacesview.Outcome
	Error *errorJSON
}

// addReportFlag has enter or exec launch for the manager instead, when the flag is given.
func addReportFlag(a *app, c *cobra.Command, req *launch.Request) {
	launchForManager(a, c, req, func(store space.Store, args []string) (outcome launch.Outcome, err error) {
		if req.Space, err = store.Open(args[0]); err != nil {
			return outcome, err
		}
		if err := goToStartDir(store, req.Space, true); err != nil {
			return outcome, err
		}
		// A command in a project's own space is what quarters run would start there.
		req.Guided = req.Space.Project != "" && len(req.Command) > 0
		return launch.Run(*req)
	})
}

// launchForManager adds the flag, with which a command runs a function in place of its own. That leaves its space in req.
func launchForManager(a *app, c *cobra.Command, req *launch.Request, run func(space.Store, []string) (launch.Outcome, error)) {
	fd, plain := c.Flags().Int(reportFlag, 0, ""), c.RunE
	c.Flags().Lookup(reportFlag).Hidden = true
	c.RunE = func(c *cobra.Command, args []string) error {
		if *fd == 0 {
			return plain(c, args)
		}
		syscall.CloseOnExec(*fd)
		var outcome launch.Outcome
		failure := a.onStore(func(store space.Store, args []string) (err error) {
			req.Store, req.Notice = store, a.notice
			outcome, err = run(store, args)
			return err
		})(c, args)
		report := launchReport{spacesview.Outcome{Space: req.Space.Name, Remarks: remarksOf(outcome)}, errorToJSON(failure)}
		err := json.NewEncoder(os.NewFile(uintptr(*fd), reportFlag)).Encode(report)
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

// launchAsChild runs a launch in a process of its own, since a supervisor takes over its process's signals.
func launchAsChild(store space.Store) spacesview.Enter {
	return func(wanted spacesview.Launch) (*exec.Cmd, func(error) (spacesview.Outcome, error)) {
		args := []string{string(wanted.Verb), "--root", store.Root, "--" + reportFlag, "3"}
		if wanted.Space != "" {
			args = append(args, wanted.Space)
		}
		if len(wanted.Command) > 0 {
			args = slices.Concat(args, []string{"--"}, wanted.Command)
		}
		self, selfErr := os.Executable()
		from, to, pipeErr := os.Pipe()
		child := exec.Command(self, args...)
		child.Err, child.ExtraFiles = errors.Join(selfErr, pipeErr), []*os.File{to}
		child.Dir = wanted.Dir
		var report launchReport
		read := work.Start(func() error { return errors.Join(json.NewDecoder(from).Decode(&report), from.Close()) })
		return child, func(ended error) (spacesview.Outcome, error) {
			to.Close()
			switch unread := read(); {
			case wanted.Dir != "" && child.Process == nil && !disk.IsDir(wanted.Dir):
				return spacesview.Outcome{}, fault.New(fault.NotFound, "%s is no directory", wanted.Dir)
			case child.Process == nil:
				return spacesview.Outcome{}, fault.New(fault.CannotRun, "cannot run Quarters itself: %w", ended).WithHint("quit the manager, and start it again")
			case unread != nil:
				return spacesview.Outcome{}, fmt.Errorf("the launch was cut short: %w", cmp.Or(ended, unread))
			case report.Error != nil:
				return report.Outcome, fault.New(fault.System, "%s", report.Error.Message).WithHint("%s", report.Error.Hint)
			}
			return report.Outcome, nil
		}
	}
}
