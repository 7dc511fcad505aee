package lender

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/launch/lend/wire"
)

// call is one request being served. Its context ends when the caller or the launch does.
type call struct {
	wire.Call
	ctx   context.Context
	conn  *wire.Conn
	files wire.Files
}

func (c *call) stdin() *os.File  { return c.files[0] }
func (c *call) stdout() *os.File { return c.files[1] }
func (c *call) stderr() *os.File { return c.files[2] }

// inSpace has the borrower do something inside the space, and waits for it.
func (c *call) inSpace(task wire.Call, files ...*os.File) (wire.Result, wire.Files) {
	var result wire.Result
	var returned wire.Files
	answer, far, err := wire.Pair()
	if err == nil {
		defer answer.Close()
		defer context.AfterFunc(c.ctx, answer.Close)()
		err = c.conn.Send(task, append([]*os.File{far}, files...)...)
		far.Close()
	}
	if err == nil {
		returned, err = answer.Receive(&result)
	}
	if err != nil {
		return wire.Failure("the space did not answer: %v", err), nil
	}
	return result, returned
}

// gitInside runs git in the space. It closes the first two files, so that their other ends see when git is done.
func (c *call) gitInside(stdin, stdout, stderr *os.File, args ...string) wire.Result {
	defer wire.Files{stdin, stdout}.Close()
	result, returned := c.inSpace(wire.Call{Kind: wire.Git, Args: statefile.Names(args)}, stdin, stdout, stderr)
	returned.Close()
	return result
}

// onHost prepares a program that ends with the call, as does all that it starts. In a
// session of its own it has no terminal to ask for a passphrase on.
func (c *call) onHost(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.ctx, name, args...)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Cancel = func() error {
		const grace = 200 * time.Millisecond
		err := unix.Kill(-cmd.Process.Pid, unix.SIGTERM)
		for deadline := time.Now().Add(grace); unix.Kill(-cmd.Process.Pid, 0) == nil; time.Sleep(grace / 20) {
			if time.Now().After(deadline) {
				return unix.Kill(-cmd.Process.Pid, unix.SIGKILL)
			}
		}
		return err
	}
	return cmd
}
