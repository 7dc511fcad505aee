package e2e

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Terminal is a program on a real pseudo-terminal, with an emulator that answers its queries.
type Terminal struct {
	T      testing.TB
	Cmd    *exec.Cmd
	pty    *os.File
	exited chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	written  bytes.Buffer
}

// Terminal starts a program as the leader of a new session.
func (w *World) Terminal(width, height int, name string, args ...string) *Terminal {
	w.T.Helper()
	term := &Terminal{T: w.T, Cmd: w.Command(name, args...), exited: make(chan struct{}), emulator: vt.NewEmulator(width, height)}
	master, err := pty.StartWithSize(term.Cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	Must(w.T, err)
	// Only a file that Go polls can be closed during a read, which is what a hang-up needs.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	Must(w.T, errors.Join(err, master.Close(), unix.SetNonblock(fd, true)))
	term.pty = os.NewFile(uintptr(fd), "pty")
	go func() { _, _ = io.Copy(term, term.pty) }()
	go func() { _, _ = io.Copy(term.pty, term.emulator) }()
	go func() { _ = term.Cmd.Wait(); close(term.exited) }()
	w.T.Cleanup(func() {
		if w.T.Failed() {
			w.T.Logf("screen:\n%s", term.Screen())
		}
		term.HangUp()
		_ = term.Cmd.Process.Kill()
		<-term.exited
	})
	return term
}

// Write takes the program's output.
func (term *Terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.written.Write(output)
	return term.emulator.Write(output)
}

// Screen is the text on the screen now.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

// Output is every byte that the program has written.
func (term *Terminal) Output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.written.String()
}

// Send presses keys.
func (term *Terminal) Send(keys string) {
	term.T.Helper()
	_, err := term.pty.WriteString(keys)
	Must(term.T, err)
}

// Expect waits until the screen shows the text.
func (term *Terminal) Expect(text string) {
	term.T.Helper()
	Eventually(term.T, "the screen to show "+text, func() bool { return strings.Contains(term.Screen(), text) })
}

// Resize changes the window's size, and so signals the program.
func (term *Terminal) Resize(width, height int) {
	term.T.Helper()
	term.mu.Lock()
	defer term.mu.Unlock()
	term.emulator.Resize(width, height)
	raw, err := term.pty.SyscallConn()
	Must(term.T, err)
	Must(term.T, raw.Control(func(fd uintptr) {
		Must(term.T, unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(width), Row: uint16(height)}))
	}))
}

// HangUp closes the terminal under the program.
func (term *Terminal) HangUp() { _ = term.pty.Close() }

// Wait returns how the program ended.
func (term *Terminal) Wait() syscall.WaitStatus {
	term.T.Helper()
	Eventually(term.T, "the program to end", func() bool {
		select {
		case <-term.exited:
			return true
		default:
			return false
		}
	})
	return term.Cmd.ProcessState.Sys().(syscall.WaitStatus)
}

// OnTerminal runs a shell script on a terminal, and returns all that it wrote.
func (w *World) OnTerminal(script string) string {
	w.T.Helper()
	term := w.Terminal(200, 50, "sh", "-c", script+"\necho finished; read -r line")
	term.Expect("finished")
	return term.Output()
}
