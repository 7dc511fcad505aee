// Package session is what the views share: the store as last seen, the open
// dialogs, the notice under the panes, and the way to run work.
package session

import (
	"context"
	"fmt"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const pollEvery = 400 * time.Millisecond

// Desk is used on the event loop alone.
type Desk struct {
	dialog.Stack
	status.Snapshot // until its Revision is 1, it has only what list knows
	Activity        status.Activity
	Forks           Forks
	Seen            time.Time // when the user last looked at the refusals in it
	Store           space.Store
	WorkingDir      string
	Notice          widget.Text // stays until the next key
	OnScreen        []string    // spaces to watch closely; replace the slice, as a look may be reading it
	Rereads         int         // how often the user has asked to read everything again

	watcher *status.Watcher
	failing bool // the last look failed, and the user was told
	life    context.Context
	end     context.CancelFunc
	jobs    sync.WaitGroup
}

// New lists the spaces, so that the first frame has them.
func New(store space.Store) (*Desk, error) {
	listed, err := store.List()
	if err != nil {
		return nil, err
	}
	d := &Desk{Store: store, WorkingDir: project.WorkingDir(store.Host), Seen: status.Seen(store), watcher: status.New(store)}
	d.Forks.bySpace = map[string]*status.Fork{}
	d.life, d.end = context.WithCancel(context.Background())
	d.Spaces = make([]status.Space, len(listed))
	for i := range listed {
		d.Spaces[i].Listed = listed[i]
	}
	return d, nil
}

// Close cancels the work that runs, and waits until it has cleaned up.
func (d *Desk) Close() {
	d.end()
	d.jobs.Wait()
}

// Watch keeps the snapshot current from now on.
func (d *Desk) Watch() tea.Cmd {
	return d.Refresh("", func() tea.Cmd { return task.Send(task.Later{Pause: pollEvery, Cmd: d.Watch()}) })
}

// Refresh looks at the store now, and at the named space in any case.
func (d *Desk) Refresh(name string, then task.Then) tea.Cmd {
	return d.look(status.Interest{Shown: d.OnScreen, Again: name}, then)
}

// RefreshAll reads every space afresh.
func (d *Desk) RefreshAll() tea.Cmd {
	d.Rereads++
	d.Forks.Outdate()
	return d.look(status.Interest{All: true}, func() tea.Cmd { return nil })
}

func (d *Desk) look(interest status.Interest, then task.Then) tea.Cmd {
	var activity status.Activity
	look := func() (status.Snapshot, error) {
		seen, err := d.watcher.Look(interest)
		activity = d.watcher.Activity()
		return seen, err
	}
	return task.Run(look, func(seen status.Snapshot, err error) tea.Cmd {
		if err != nil && !d.failing {
			d.Fail("Cannot read the store", err)
		}
		d.failing = err != nil
		if seen.Revision > d.Revision {
			d.Snapshot = seen
		}
		if activity.Revision > d.Activity.Revision {
			d.Activity = activity
		}
		return tea.Batch(then(), d.CompareForks(status.AtLeisure))
	})
}

// MarkSeen notes that the user has seen the refusals so far. If that cannot be saved, the next manager counts them again.
func (d *Desk) MarkSeen() {
	now := time.Now()
	d.Seen = now
	d.jobs.Go(func() { _ = status.MarkSeen(d.Store, now) })
}

// Moment is for a Survey.
func (d *Desk) Moment() task.Moment { return task.Moment{Revision: d.Revision, Rereads: d.Rereads} }

// Status returns a space as last seen.
func (d *Desk) Status(name string) (status.Space, bool) {
	if i, ok := d.Find(name); ok {
		return d.Spaces[i], true
	}
	return status.Space{}, false
}

// Done says that something was done.
func (d *Desk) Done(format string, args ...any) { d.notify(theme.Good.Paint(" ✓ "), format, args) }

// Say tells the user something that needs no answer.
func (d *Desk) Say(format string, args ...any) { d.notify(theme.Caution.Paint(" • "), format, args) }

func (d *Desk) notify(lead, format string, args []any) {
	d.Notice = nil
	d.Notice.Item(lead, theme.Plain, fmt.Sprintf(format, args...))
}

// Path shortens a path for the screen.
func (d *Desk) Path(path string) string {
	return human.Visible(human.Tilde(path, d.Store.Host.Home()))
}

// Ago words a time in the past.
func Ago(at time.Time) string {
	if time.Since(at) < time.Minute {
		return "just now"
	}
	return human.Age(time.Since(at)) + " ago"
}
