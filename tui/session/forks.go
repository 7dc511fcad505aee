package session

import (
	"maps"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/status"
	"example.com/quarters/tui/task"
)

// Forks is what each fork has changed in its copy. Comparing one is a scan of it, so they take turns.
type Forks struct {
	Revision int // grows whenever a comparison finds something else

	bySpace   map[string]*status.Fork
	comparing bool
	wanted    time.Time // a comparison from before this is out of date
}

// Of returns a fork's last comparison, or nil.
func (f *Forks) Of(name string) *status.Fork { return f.bySpace[name] }

// Outdate has every fork compared again, since no sign shows the user's own edits to a project.
func (f *Forks) Outdate() { f.wanted = time.Now() }

// IsAwaited reports whether a fork has yet to be compared since Outdate.
func (f *Forks) IsAwaited(name string) bool {
	return f.bySpace[name] == nil || f.bySpace[name].At.Before(f.wanted)
}

// ForkComparer returns the comparison of a fork, to be called off the event loop. What that returns puts it on the desk.
func (d *Desk) ForkComparer(name string) func() (keep func()) {
	s, _ := d.Status(name)
	saved := d.Saved[name]
	return func() func() {
		found := status.CompareFork(d.life, d.Store, s.Space, saved)
		return func() { d.Forks.keep(name, found) }
	}
}

// keep takes a comparison, unless a later one has overtaken it.
func (f *Forks) keep(name string, found *status.Fork) {
	known := f.bySpace[name]
	if known != nil && found.At.Before(known.At) {
		return
	}
	f.bySpace[name] = found
	if !found.ShowsTheSame(known) {
		f.Revision++
	}
}

// CompareForks starts the comparison that has waited longest, and goes on until none is due.
func (d *Desk) CompareForks(pace status.Pace) tea.Cmd {
	f := &d.Forks
	if f.comparing {
		return nil
	}
	maps.DeleteFunc(f.bySpace, func(name string, _ *status.Fork) bool {
		_, exists := slices.BinarySearch(d.ForkNames, name)
		return !exists
	})
	next, oldest := "", time.Now()
	for _, name := range d.ForkNames {
		known := f.bySpace[name]
		if known == nil {
			next = name
			break
		}
		if known.At.Before(oldest) && (f.IsAwaited(name) || known.Due(d.Saved[name], pace)) {
			next, oldest = name, known.At
		}
	}
	if next == "" {
		return nil
	}
	f.comparing = true
	compare := d.ForkComparer(next)
	// Quitting waits for it, since it has scratch files to remove.
	return d.Background(task.Run(func() (func(), error) { return compare(), nil }, func(keep func(), _ error) tea.Cmd {
		f.comparing = false
		keep()
		return d.CompareForks(pace)
	}))
}
