package proc

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The Ctrl-Z that stopped the child may reach the relay only after bg, which it would undo.
const staleStopWindow = time.Second

// relaySignals passes signals down to the child.
func (s *Supervisor) relaySignals(ended <-chan struct{}) {
	for {
		select {
		case sig := <-s.signals:
			s.relaying.Lock()
			if sig != unix.SIGTSTP || time.Since(s.resumed) > staleStopWindow {
				s.forward(sig)
			}
			s.relaying.Unlock()
		case <-ended:
			return
		}
	}
}

// relayStop passes the child's stop up to the shell. Nothing may wait for the child meanwhile, or its next stop would go unseen.
func (s *Supervisor) relayStop(child int, sig syscall.Signal) {
	s.relaying.Lock()
	defer s.relaying.Unlock()
	inForeground := foregroundGroup() == unix.Getpgrp()
	stopWithChild(child, sig)
	if inForeground {
		s.resumed = time.Now()
	}
}

func (s *Supervisor) forward(sig os.Signal) {
	pid := int(s.child.Load())
	fromKeyboard := sig == unix.SIGINT || sig == unix.SIGQUIT || sig == unix.SIGTSTP
	if pid != 0 && (!fromKeyboard || !sharesForeground(pid)) {
		_ = unix.Kill(pid, sig.(syscall.Signal))
	}
}

// sharesForeground reports whether the terminal sends its signals to both processes.
func sharesForeground(child int) bool {
	group, err := unix.Getpgid(child)
	return err == nil && group == unix.Getpgrp() && group == foregroundGroup()
}

// stopWithChild stops this process as the child stopped, and wakes the child with it.
func stopWithChild(child int, sig syscall.Signal) {
	// A signal to the whole job stops both at once, and this is then heard only after fg.
	takePendingStop()
	if !stillStopped(child) {
		return
	}
	stopBy(sig, child)
	group, err := unix.Getpgid(child)
	switch {
	case err != nil:
	case group != unix.Getpgrp():
		// A shell with job control has a group of its own, which fg knows nothing of.
		if foregroundGroup() == unix.Getpgrp() {
			withTerminal(func(fd int) { _ = unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) })
		}
		_ = unix.Kill(-group, unix.SIGCONT)
	case stillStopped(child):
		_ = unix.Kill(child, unix.SIGCONT)
	}
}

func foregroundGroup() (group int) {
	withTerminal(func(fd int) { group, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP) })
	return group
}

func withTerminal(use func(fd int)) {
	if fd, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		use(fd)
		unix.Close(fd)
	}
}
