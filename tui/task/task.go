// Package task keeps I/O out of Update. Work runs in a command, and hands its
// result to a function that runs on the event loop, where models may change.
package task

import (
	"fmt"
	"os/exec"
	"runtime/debug"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// Then is a message that the root model calls.
type Then func() tea.Cmd

// Later is a message that has the root model run a command after a pause.
type Later struct {
	Pause time.Duration
	Cmd   tea.Cmd
}

// Handover is a message that has the root model lend the terminal to a program.
type Handover struct {
	Program *exec.Cmd
	Then    func(error) tea.Cmd
}

// Copy is a message that has the root model put text on the clipboard.
type Copy string

// Send is the command that only delivers a message.
func Send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// After runs then on the event loop after a pause.
func After(pause time.Duration, then Then) tea.Cmd { return Send(Later{pause, Send(then)}) }

// Run does work off the event loop, and gives its result to then.
func Run[T any](work func() (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	return func() (msg tea.Msg) {
		defer func() {
			// Only the event loop restores the terminal on its way out.
			if cause := recover(); cause != nil {
				report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
				msg = Then(func() tea.Cmd { panic(report) })
			}
		}()
		result, err := work()
		return Then(func() tea.Cmd { return then(result, err) })
	}
}

// Lookup is a value that depends on a key, such as the diff of the selected row.
// It loads one at a time, so a held key queues no work, and never yields one for a stale key.
type Lookup[K comparable, V any] struct {
	key             K
	value           V
	err             error
	loaded, loading bool
}

// Want starts to load the key's value, unless it is there or a load is under way. Call it after every update.
func (l *Lookup[K, V]) Want(key K, load func() (V, error)) tea.Cmd {
	if l.loading || l.Has(key) {
		return nil
	}
	l.loading = true
	return Run(load, func(value V, err error) tea.Cmd {
		*l = Lookup[K, V]{key: key, value: value, err: err, loaded: true}
		return nil
	})
}

// Has reports whether the key's value, or the failure to load it, is there.
func (l *Lookup[K, V]) Has(key K) bool { return l.loaded && l.key == key }

// Last returns what was loaded last, whatever its key.
func (l *Lookup[K, V]) Last() (V, error) { return l.value, l.err }
