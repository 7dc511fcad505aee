// Package screen owns the terminal while the manager shows.
//
// It stands in for bubbletea's renderer, which draws only on a timer: that
// delays the first frame and every key by up to a tick, and wakes an idle
// manager sixty times a second. Here a frame is drawn when it changes.
package screen

import (
	"bytes"
	"errors"
	"os"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// With wrapping off, a terminal that disagrees about a character's width spoils one line at most.
const (
	takeOver = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseNormal + ansi.SetModeMouseExtSgr
	giveBack = ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseNormal + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// Screen is a terminal. Only one goroutine may draw on it.
type Screen struct {
	tty    *os.File
	cooked *term.State // nil while the terminal is not taken
	shown  []string
	lent   atomic.Bool
}

// New wraps a terminal, and leaves it as it is.
func New(tty *os.File) *Screen { return &Screen{tty: tty} }

// Size returns the columns and rows. A serial line may know neither.
func (s *Screen) Size() (width, height int) {
	width, height, err := term.GetSize(int(s.tty.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// Take switches to raw input and the alternate screen.
func (s *Screen) Take() (err error) {
	if s.cooked, err = term.MakeRaw(int(s.tty.Fd())); err != nil {
		return err
	}
	s.Forget()
	_, err = s.tty.WriteString(takeOver)
	return err
}

// Release puts the terminal back as Take found it. A second call does nothing.
func (s *Screen) Release() error {
	if s.cooked == nil {
		return nil
	}
	// Modes first: what is typed once the manager has gone must not arrive raw.
	restored := term.Restore(int(s.tty.Fd()), s.cooked)
	_, err := s.tty.WriteString(giveBack)
	s.cooked = nil
	return errors.Join(restored, err)
}

// Forget makes the next frame draw every line.
func (s *Screen) Forget() { s.shown = nil }

// Copy asks the terminal to put text on the clipboard, which works over ssh too. No terminal says whether it did.
func (s *Screen) Copy(text string) {
	_, _ = s.tty.WriteString(ansi.SetSystemClipboard(text)) // as in Draw
}

// Draw writes the lines that differ from the last frame. Each must fill the width.
func (s *Screen) Draw(lines []string) {
	if s.cooked == nil {
		return
	}
	var out bytes.Buffer
	if s.shown == nil {
		out.WriteString(ansi.EraseEntireScreen)
	}
	for i, line := range lines {
		if i >= len(s.shown) || s.shown[i] != line {
			out.WriteString(ansi.CursorPosition(1, i+1))
			out.WriteString(line)
		}
	}
	s.shown = lines
	_, _ = out.WriteTo(s.tty) // a terminal that is gone ends the manager by SIGHUP
}
