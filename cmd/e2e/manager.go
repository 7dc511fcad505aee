package e2e

import (
	"regexp"
	"strings"

	"golang.org/x/sys/unix"
)

// What a terminal sends for two keys, and what a program writes when it leaves the full screen.
const (
	KeyEnter  = "\r"
	KeyEsc    = "\x1b"
	LeaveFull = "\x1b[?1049l"
)

// Manager opens the manager, and waits for its first frame.
func (w *World) Manager(width, height int) *Terminal {
	w.T.Helper()
	term := w.Terminal(width, height, Binary)
	term.Expect("1 Spaces")
	return term
}

// Step presses keys, and waits for the text that they lead to.
func (term *Terminal) Step(keys, text string) {
	term.T.Helper()
	term.Send(keys)
	term.Expect(text)
}

// StepAway presses keys, and waits until a text has left the screen.
func (term *Terminal) StepAway(keys, text string) {
	term.T.Helper()
	term.Send(keys)
	Eventually(term.T, "the screen to lose "+text, func() bool { return !strings.Contains(term.Screen(), text) })
}

// StepOut presses keys on which the manager gives up the screen, and waits for what is written after that.
// The screen itself cannot tell: it still shows what earlier commands left there.
func (term *Terminal) StepOut(keys, pattern string) {
	term.T.Helper()
	before := strings.Count(term.Output(), LeaveFull)
	term.Send(keys)
	wanted := regexp.MustCompile(pattern)
	Eventually(term.T, "the manager to make way for "+pattern, func() bool {
		parts := strings.Split(term.Output(), LeaveFull)
		return len(parts) > before+1 && wanted.MatchString(parts[len(parts)-1])
	})
}

// ToShell enters the selected space, and waits until its shell reads commands.
func (term *Terminal) ToShell() {
	term.T.Helper()
	// Until the prompt, the manager may still be reading keys.
	term.StepOut(KeyEnter, `[$#>%] `)
	term.StepAway("clear\r", "-42")
	term.Step("echo in-$QUARTERS_SPACE-$((6*7))\r", "-42")
}

// IsCooked tells whether the terminal echoes and reads whole lines, as a shell expects to find it.
func (term *Terminal) IsCooked() bool {
	var modes *unix.Termios
	raw, err := term.pty.SyscallConn()
	Must(term.T, err)
	Must(term.T, raw.Control(func(fd uintptr) { modes, err = unix.IoctlGetTermios(int(fd), getTermios) }))
	Must(term.T, err)
	return modes.Lflag&unix.ICANON != 0 && modes.Lflag&unix.ECHO != 0
}
