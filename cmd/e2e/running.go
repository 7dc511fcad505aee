package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Running is a command that a test talks to while it goes on.
type Running struct {
	T   testing.TB
	Cmd *exec.Cmd
	In  io.WriteCloser
	out *bufio.Reader
}

// Begin starts a command in a session of its own, with no terminal.
func (w *World) Begin(argv ...string) *Running {
	w.T.Helper()
	cmd := w.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr.Setsid = true
	return w.Start(cmd)
}

// Start starts a command that the test has prepared, and ends it with the test.
func (w *World) Start(cmd *exec.Cmd) *Running {
	w.T.Helper()
	in, inWriter, err := os.Pipe()
	Must(w.T, err)
	outReader, out, err := os.Pipe()
	Must(w.T, err)
	cmd.Stdin, cmd.Stdout = in, out
	Must(w.T, cmd.Start())
	in.Close()
	out.Close()
	w.T.Cleanup(func() {
		inWriter.Close()
		outReader.Close()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return &Running{w.T, cmd, inWriter, bufio.NewReader(outReader)}
}

// ShellIn starts a shell in a space, and waits until it reads commands.
func (w *World) ShellIn(space string, flags ...string) *Running {
	w.T.Helper()
	shell := w.Begin(append(append([]string{Binary, "exec", space}, flags...), "--", "sh")...)
	WantText(w.T, shell.Ask("echo ready"), "ready")
	return shell
}

// Line reads one line, or nothing at the end of the output.
func (r *Running) Line() string {
	text, _ := r.out.ReadString('\n')
	return strings.TrimSuffix(text, "\n")
}

// Ask sends one line and reads one.
func (r *Running) Ask(text string) string {
	r.T.Helper()
	_, err := io.WriteString(r.In, text+"\n")
	Must(r.T, err)
	return r.Line()
}

// End closes the input, and returns how the command ended.
func (r *Running) End() syscall.WaitStatus {
	r.In.Close()
	_ = r.Cmd.Wait()
	return r.Cmd.ProcessState.Sys().(syscall.WaitStatus)
}
