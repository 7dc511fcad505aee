//go:build linux && (amd64 || arm64 || arm || 386 || riscv64 || ppc64le || loong64)

package forkexec

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The runtime's own hooks around a fork, as package syscall uses them. They block
// signals, forbid stack growth, and give the child default handlers. The runtime
// promises to keep these three names, since gVisor relies on them.

//go:linkname beforeFork syscall.runtime_BeforeFork
func beforeFork()

//go:linkname afterFork syscall.runtime_AfterFork
func afterFork()

//go:linkname afterForkInChild syscall.runtime_AfterForkInChild
func afterForkInChild()

// Error says which call ended a script.
type Error struct {
	Topic, Step string
	Err         error
}

func (e *Error) Error() string { return e.Step + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// CloneTopic is that of an Error in making the namespaces that CloneFlags ask for.
const CloneTopic = "user namespaces"

// report is what a child that failed writes to its parent.
type report struct {
	call  uintptr
	errno syscall.Errno
}

// Try makes the calls in a child that then exits.
func (s *Script) Try() error {
	pid, failed, err := s.run()
	if err == nil && reap(pid) != 0 {
		// A system call filter may kill where it could refuse.
		return &Error{CloneTopic, "set up a trial process", errors.New("it was killed")}
	}
	return failed.blame(err)
}

func (c *Call) blame(err error) error {
	if c == nil {
		return err
	}
	return &Error{c.Topic, c.Step, err}
}

// run forks a child that makes the calls. It returns once the child has run a
// program or has made them all. If a call failed, it returns that call.
func (s *Script) run() (pid int, failed *Call, err error) {
	if s.err != nil {
		return 0, nil, s.err
	}
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return 0, nil, os.NewSyscallError("pipe", err)
	}
	defer unix.Close(pipe[0])
	syscall.ForkLock.Lock()
	child, errno := fork(s.CloneFlags, s.calls, uintptr(pipe[1]))
	syscall.ForkLock.Unlock()
	unix.Close(pipe[1])
	if errno != 0 && (s.CloneFlags == 0 || errno == unix.EAGAIN) {
		return 0, nil, os.NewSyscallError("start a process", errno)
	}
	if errno != 0 {
		return 0, &Call{Topic: CloneTopic, Step: "start a process in new namespaces"}, errno
	}
	var failure report
	// Go's handlers restart a read, and a write this small is never split.
	n, err := unix.Read(pipe[0], (*[unsafe.Sizeof(failure)]byte)(unsafe.Pointer(&failure))[:])
	if n == 0 {
		return int(child), nil, nil
	}
	if err != nil {
		_ = unix.Kill(int(child), unix.SIGKILL) // there is no telling how far it has come
		reap(int(child))
		return 0, nil, os.NewSyscallError("hear from a new process", err)
	}
	reap(int(child))
	return 0, &s.calls[failure.call], failure.errno
}

func reap(pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, 0, nil); !errors.Is(err, unix.EINTR) {
			return status
		}
	}
}

// fork returns only in the parent. The child has one thread and a copy of locks that
// other threads held, so it must not allocate, grow its stack or call into the runtime.
//
//go:norace
//go:nocheckptr
//go:noinline
func fork(flags uintptr, calls []Call, reportTo uintptr) (uintptr, syscall.Errno) {
	var failure report
	beforeFork()
	pid, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, flags|uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 || pid != 0 {
		afterFork()
		return pid, errno
	}
	afterForkInChild()
	for next := 0; next < len(calls); {
		current, c := next, &calls[next]
		next++
		if c.onlyAfter != 0 && c.onlyAfter != errno {
			continue
		}
		var result uintptr
		result, _, errno = syscall.RawSyscall6(c.trap, c.args[0], c.args[1], c.args[2], c.args[3], c.args[4], c.args[5])
		if errno == 0 && c.want != 0 && result != c.want {
			errno = unix.EFBIG // a write stops short only at a limit of size or room
		}
		if errno == 0 && c.into != 0 && result != c.into {
			_, _, errno = syscall.RawSyscall6(unix.SYS_DUP3, result, c.into, unix.O_CLOEXEC, 0, 0, 0)
			if errno == 0 {
				_, _, errno = syscall.RawSyscall6(unix.SYS_CLOSE, result, 0, 0, 0, 0, 0)
			}
		}
		// Every jump leads forward.
		if errno == 0 || errno == c.Harmless || c.Optional {
			next = max(next, c.afterSuccess)
			continue
		}
		if c.afterFailure != 0 {
			next = c.afterFailure
			continue
		}
		// As in execvp(3), the failure to run a program says more than that to find a later one.
		if failure.errno == 0 || c.exec {
			failure = report{uintptr(current), errno}
		}
		triesNextPath := c.exec && (errno == unix.EACCES || errno == unix.ENOEXEC)
		if !triesNextPath {
			break
		}
	}
	status := uintptr(0)
	if failure.errno != 0 {
		// If even this fails, the parent takes the child for the program, and its status must not be success.
		_, _, _ = syscall.RawSyscall6(unix.SYS_WRITE, reportTo, uintptr(unsafe.Pointer(&failure)), unsafe.Sizeof(failure), 0, 0, 0)
		status = 126
	}
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, status, 0, 0, 0, 0, 0)
	}
}
