package session

import (
	"context"
	"errors"
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/core/status"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/task"
)

// Job is work that holds the keys until it is over. Set Long or Short.
type Job struct {
	Label  string // while it runs: "Cloning work"
	Failed string // over its error: "Not cloned"
	Space  string // to be read again afterwards
	// WritesHome has every layer read again, since each is compared with the real home.
	WritesHome bool
	Long       func(context.Context, work.Progress) error
	Short      func() error
	// Done runs after a success, when the snapshot already shows the result.
	Done func() tea.Cmd
	// Rescue may take over a failure.
	Rescue func(error) (handled bool)
}

// Start runs a job, with progress, and with cancel if it is long.
func (d *Desk) Start(job Job) tea.Cmd {
	ctx, cancel := context.WithCancel(d.life)
	offered := cancel
	if job.Long == nil {
		job.Long, offered = func(context.Context, work.Progress) error { return job.Short() }, nil
	}
	tracker, animate := d.Track(job.Label, offered)
	work := func() (struct{}, error) { return struct{}{}, job.Long(ctx, tracker.Report) }
	return tea.Batch(animate, d.Background(task.Run(work, func(_ struct{}, err error) tea.Cmd {
		cancel()
		return d.look(status.Interest{Shown: d.OnScreen, Again: job.Space, Layers: job.WritesHome}, func() tea.Cmd {
			tracker.Close()
			return d.finish(job, err)
		})
	})))
}

func (d *Desk) finish(job Job, err error) tea.Cmd {
	switch {
	case err == nil && job.Done != nil:
		return job.Done()
	case errors.Is(err, context.Canceled):
		d.Say("Cancelled.")
	case err != nil && (job.Rescue == nil || !job.Rescue(err)):
		d.fail(job, err)
	}
	return nil
}

func (d *Desk) fail(job Job, err error) {
	busy, stoppable := errors.AsType[lease.InUseError](err)
	// Stopping the space that the manager runs in would end the manager's own shell.
	if !stoppable || busy.Space.Root == d.Store.Host.Caller[hostenv.SpaceRootVar] {
		d.Fail(job.Failed, err)
		return
	}
	d.FailBusy(job.Failed, err, func() tea.Cmd {
		return d.Start(Job{
			Label: "Stopping " + busy.Space.Name, Failed: "Not stopped", Space: busy.Space.Name,
			Short: func() error { _, err := holders.Stop(d.Store, busy.Space); return err },
			Done:  func() tea.Cmd { return d.Start(job) },
		})
	})
}

// Life ends when the manager quits.
func (d *Desk) Life() context.Context { return d.life }

// Background starts a command at once, and makes Close wait for it.
func (d *Desk) Background(cmd tea.Cmd) tea.Cmd {
	result := make(chan tea.Msg, 1)
	d.jobs.Go(func() { result <- cmd() })
	return func() tea.Msg { return <-result }
}

// Lend gives the terminal to a program. Keys that were typed for it are not read as the manager's.
func (d *Desk) Lend(name string, program *exec.Cmd, then func(error) tea.Cmd) tea.Cmd {
	holding, _ := d.Track("", nil)
	return task.Send(task.Handover{Program: program, Then: func(err error) tea.Cmd {
		return d.Refresh(name, func() tea.Cmd {
			holding.Close()
			return then(err)
		})
	}})
}

// Draft is a copy of a file that takes effect only when it is saved.
type Draft interface {
	Save() error
	Abandon() error
}

// Edit opens a draft in the user's editor, and offers the editor again for as long as it cannot be saved.
func (d *Desk) Edit(name, path string, draft Draft, saved func()) tea.Cmd {
	abandon := func() tea.Cmd { return d.Start(Job{Failed: "Draft not deleted", Short: draft.Abandon}) }
	return d.Lend(name, settings.Editor(d.Store.Host.Caller, path), func(err error) tea.Cmd {
		if err != nil {
			d.Fail("Not edited", fault.New(fault.System, "the editor failed: %w", err).
				WithHint("nothing was changed; check $VISUAL and $EDITOR"))
			return abandon()
		}
		return d.Start(Job{Label: "Saving", Space: name, Short: draft.Save, Done: keys.Just(saved), Rescue: func(err error) bool {
			question := dialog.Question{Title: "✗ Not saved", Verb: "edit again", Otherwise: "drop the edit", No: abandon}
			question.Yes = func() tea.Cmd { return d.Edit(name, path, draft, saved) }
			question.Text.Failure(err)
			d.Ask(question)
			return true
		}})
	})
}
