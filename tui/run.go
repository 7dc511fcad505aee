// Package tui is the full-screen manager. The root model here routes keys and
// draws the frame; each view, and each part that they share, is a package.
package tui

import (
	"errors"
	"os"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/proc"
	"example.com/quarters/tui/screen"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/views/spacesview"
)

// Options say how the manager opens.
type Options struct {
	Review string        // the space on whose changes to open; empty for the list of spaces
	Hosts  []record.Host // that the run under review connected to
	Enter  spacesview.Enter
}

// Signalled is the error of a manager that a signal ended, after it has put the terminal back.
type Signalled struct{ Signal syscall.Signal }

func (s Signalled) Error() string { return s.Signal.String() }

// Run shows the manager on standard output until the user quits.
func Run(store space.Store, opts Options) (err error) {
	d, err := session.New(store)
	if err != nil {
		return err
	}
	defer d.Close()
	terminal := screen.New(os.Stdout)
	m := newModel(d, terminal, opts)
	// A panic passes through the deferred calls, so its trace is printed on a usable terminal.
	program := tea.NewProgram(m, tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics())
	defer relaySignals(program, terminal)()
	defer func() { err = errors.Join(m.ended, err, terminal.Release()) }()
	if err := terminal.Take(); err != nil {
		return err
	}
	_, err = program.Run()
	m.switchTo(spacesTab) // to quit is to leave the view that shows
	return err
}

// relaySignals turns signals into messages, and returns a function that stops doing so.
func relaySignals(program *tea.Program, terminal *screen.Screen) (stop func()) {
	return proc.Catch(func(sig syscall.Signal) {
		switch {
		case sig == syscall.SIGWINCH:
			go program.Send(resized{})
		case terminal.Lent() && (sig == syscall.SIGINT || sig == syscall.SIGQUIT):
			// That key was pressed for the program that has the terminal.
		default:
			go program.Send(Signalled{sig})
		}
	}, syscall.SIGWINCH, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
}
