package proc

import (
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Exit is how a child ended: by Signal if that is set, else with Code.
type Exit struct {
	Code   int
	Signal syscall.Signal
}

// Status is the exit status as a shell has it.
func (e Exit) Status() int {
	if e.Signal != 0 {
		return 128 + int(e.Signal)
	}
	return e.Code
}

// Mirror ends this process as the child ended. A shell leaves a loop at Ctrl-C
// only if its child died by the signal. Other signals become 128+N, so that the
// supervisor leaves no core dump of its own.
func (e Exit) Mirror() {
	switch e.Signal {
	case 0:
		os.Exit(e.Code)
	case unix.SIGINT, unix.SIGTERM, unix.SIGHUP:
		dieBy(e.Signal)
	}
	os.Exit(e.Status())
}

// Supervisor stands between a shell and one child, so that neither can tell.
type Supervisor struct {
	signals chan os.Signal
	ready   chan struct{}
	adopts  bool
	child   atomic.Int64 // zero once the child is reaped, when its pid may be reused

	relaying sync.Mutex
	resumed  time.Time // after a stop that may have come from the keyboard
}

// NewSupervisor begins to catch signals, which are kept for the child. That
// costs a round trip to a runtime thread for each, so it overlaps the caller's set-up.
func NewSupervisor() *Supervisor {
	s := &Supervisor{signals: make(chan os.Signal, 16), ready: make(chan struct{})}
	go func() {
		defer close(s.ready)
		// Go forgets that QUIT was ignored, but shells ignore it together with INT.
		if signal.Ignored(unix.SIGINT) {
			signal.Ignore(unix.SIGQUIT)
		}
		notify(s.signals, unix.SIGINT, unix.SIGQUIT, unix.SIGHUP, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGALRM)
		// A shell ignores TSTP for $(…), where nothing could resume a stopped program.
		if !ignoresStop() {
			notify(s.signals, unix.SIGTSTP)
		}
	}()
	return s
}

// Run calls start, and waits until the child that it returns has ended.
func (s *Supervisor) Run(start func() (pid int, err error)) (Exit, error) {
	<-s.ready
	select {
	case early := <-s.signals:
		if early != unix.SIGTSTP {
			return Exit{Signal: early.(syscall.Signal)}, nil
		}
	default:
	}
	pid, err := start()
	if err != nil {
		return Exit{}, err
	}
	s.child.Store(int64(pid))
	ended := make(chan struct{})
	defer close(ended)
	defer s.child.Store(0)
	go s.relaySignals(ended)
	for {
		var status unix.WaitStatus
		changed, err := unix.Wait4(-1, &status, unix.WUNTRACED, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return Exit{}, os.NewSyscallError("wait", err)
		case changed != pid: // an adopted orphan
		case status.Signaled():
			return Exit{Signal: status.Signal()}, nil
		case status.Exited():
			return Exit{Code: status.ExitStatus()}, nil
		default:
			// Bits 8 to 15 hold the signal; StopSignal loses SIGSTOP on macOS.
			s.relayStop(pid, syscall.Signal(status>>8&0xff))
		}
	}
}

// Afterwards does work that follows the child's end, and that no signal cuts short. A Ctrl-C
// meanwhile has no child to reach, yet must end a shell's loop, so it becomes the exit.
func (s *Supervisor) Afterwards(exit Exit, work func()) Exit {
	if signal.Ignored(unix.SIGINT) {
		work()
		return exit
	}
	// Lower numbers are delivered first, so once this is back, so is any Ctrl-C that the child has handled.
	marker := make(chan os.Signal, 1)
	signal.Notify(marker, unix.SIGALRM)
	if unix.Kill(unix.Getpid(), unix.SIGALRM) == nil {
		<-marker
	}
	signal.Stop(marker)
	late := make(chan os.Signal, 1)
	signal.Notify(late, unix.SIGINT)
	work()
	signal.Stop(late)
	if len(late) > 0 {
		return Exit{Signal: unix.SIGINT}
	}
	return exit
}

// Release stops catching signals.
func (s *Supervisor) Release() {
	<-s.ready
	signal.Stop(s.signals)
	if !ignoresStop() {
		restoreStop()
	}
}

// AdoptOrphans makes this process the parent of whatever the child leaves
// behind, so that Outlived needs no search of the process table.
func (s *Supervisor) AdoptOrphans() { s.adopts = becomeSubreaper() }

// Outlived reports whether something that the child started may still run.
func (s *Supervisor) Outlived() bool {
	for s.adopts {
		if pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); pid <= 0 {
			return !errors.Is(err, unix.ECHILD)
		}
	}
	return true
}
