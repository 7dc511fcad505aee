package task

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// Moment says how far the manager's knowledge of the store has come.
type Moment struct {
	Revision int // grows when something happens in the store
	Rereads  int // grows when nothing that was read before may be trusted
}

// Survey keeps a value that is slow to find, such as a size, for each name that it was asked about.
// It looks for one at a time. The longer a look took, the longer it rests, so an idle manager uses little CPU.
type Survey[V any] struct {
	found   map[string]finding[V]
	looking string // the name, while a look is under way
	cancel  context.CancelFunc
}

type finding[V any] struct {
	value  V
	err    error
	moment Moment
	ended  time.Time
	took   time.Duration
}

func (f finding[V]) isDue(now Moment) bool {
	const restAfterNews, restWhenIdle, shortestIdleRest = 20, 500, 5 * time.Second
	rested := time.Since(f.ended)
	switch {
	case now.Rereads != f.moment.Rereads:
		return true
	case now.Revision != f.moment.Revision:
		return rested > restAfterNews*f.took
	}
	return rested > max(restWhenIdle*f.took, shortestIdleRest)
}

// Want starts a look for the name's value if one is due, and gives up a look for another name. Call it after every update.
func (s *Survey[V]) Want(life context.Context, name string, now Moment, look func(context.Context) (V, error)) tea.Cmd {
	if s.looking != "" {
		if s.looking != name {
			s.cancel()
		}
		return nil
	}
	if !s.IsDue(name, now) {
		return nil
	}
	ctx, cancel := context.WithCancel(life)
	s.looking, s.cancel = name, cancel
	timed := func() (finding[V], error) {
		start := time.Now()
		value, err := look(ctx)
		return finding[V]{value, err, now, time.Now(), time.Since(start)}, ctx.Err()
	}
	return Run(timed, func(found finding[V], givenUp error) tea.Cmd {
		cancel()
		s.looking = ""
		if s.found == nil {
			s.found = map[string]finding[V]{}
		}
		if givenUp == nil {
			s.found[name] = found
		}
		return nil
	})
}

// IsDue reports whether the name's value is missing, or is to be looked for again.
func (s *Survey[V]) IsDue(name string, now Moment) bool {
	last, known := s.found[name]
	return !known || last.isDue(now)
}

// Of returns what was last found for a name, and whether any look for it has ended.
func (s *Survey[V]) Of(name string) (value V, ended bool, err error) {
	last, ended := s.found[name]
	return last.value, ended, last.err
}

// Forget drops a name's value, which is known to be out of date.
func (s *Survey[V]) Forget(name string) { delete(s.found, name) }
