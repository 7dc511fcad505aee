package proc

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// LendTerminal is called before a shell is started, and takeBack once that has ended. A shell that is
// killed, or ends by exec, leaves the terminal in its own modes and with its own process group, in which its children may live on.
func LendTerminal() (takeBack func()) {
	if foregroundGroup() != unix.Getpgrp() {
		return func() {}
	}
	var modes *term.State
	withTerminal(func(fd int) { modes, _ = term.GetState(fd) })
	return func() {
		ReclaimTerminal()
		if modes != nil && foregroundGroup() == unix.Getpgrp() {
			withTerminal(func(fd int) { _ = term.Restore(fd, modes) }) // the next use of the terminal reports a failure
		}
	}
}

// ReclaimTerminal takes the foreground back for a caller that had it before it ran a child.
func ReclaimTerminal() {
	holder, own := foregroundGroup(), unix.Getpgrp()
	if holder <= 0 || holder == own {
		return
	}
	// A parent with job control takes the terminal back by itself, and may have done so at a Ctrl-Z.
	parents, _ := unix.Getpgid(unix.Getppid())
	abandoned := errors.Is(unix.Kill(-holder, 0), unix.ESRCH)
	if parents != own && !abandoned {
		return
	}
	// A call from here would be stopped by SIGTTOU, and Go cannot ignore a signal for
	// just a moment. Between fork and exec all signals are blocked, so a child does it.
	withTerminal(func(fd int) {
		child := exec.Command(Shell, "-c", ":")
		child.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Pgid: own, Ctty: fd}
		_ = child.Run() // the next use of the terminal reports a failure
	})
}

// SuspendJob is a program that does what Ctrl-Z would outside raw mode. It stops with the job, and ends when that goes on.
func SuspendJob() *exec.Cmd { return exec.Command(Shell, "-c", "kill -TSTP 0") }

// InBackground reports whether another job has this process's terminal, so that reading it would stop the process.
func InBackground() bool {
	holder := foregroundGroup()
	return holder > 0 && holder != unix.Getpgrp()
}
