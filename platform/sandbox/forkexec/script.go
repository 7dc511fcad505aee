//go:build linux && (amd64 || arm64 || arm || 386 || riscv64 || ppc64le || loong64)

package forkexec

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Script is the calls that a child is to make. Close it after the run.
type Script struct {
	CloneFlags uintptr
	Topic      string // given to the calls that are added next

	calls  []Call
	pinned runtime.Pinner
	fds    []int
	spare  uintptr
	err    error
}

// Call is one system call. By default its failure ends the script.
type Call struct {
	Topic, Step string

	// Optional lets the script go on after any failure.
	Optional bool
	// Harmless is the one failure after which it goes on, if it is not zero.
	Harmless syscall.Errno

	// Where the script goes on after a success and after a failure, if not zero. Only If sets them.
	afterSuccess, afterFailure int

	trap uintptr
	args [6]uintptr
	into uintptr // where the descriptor that the call returns is moved to, if not zero
	want uintptr // the only result that counts as success, if not zero
	// exec marks an execve, which may fail in the ways that make execvp(3) try the next path.
	exec      bool
	onlyAfter syscall.Errno // skips the call unless the one before it failed so, if not zero
}

// Here stands for the working directory in the *at calls.
const Here = ^uintptr(-unix.AT_FDCWD - 1)

// Add appends a call. The result is good until the next one is added.
func (s *Script) Add(step string, trap uintptr, args ...uintptr) *Call {
	c := Call{Topic: s.Topic, Step: step, trap: trap}
	copy(c.args[:], args)
	s.calls = append(s.calls, c)
	return &s.calls[len(s.calls)-1]
}

// If makes a branch out of the calls that three functions add. The first of the test's calls to fail leads
// to the calls of otherwise. If none fails, those of then are made. Either of these two may be nil.
func (s *Script) If(test, then, otherwise func()) {
	start := len(s.calls)
	test()
	endOfTest := len(s.calls)
	if then != nil {
		then()
	}
	if otherwise != nil {
		s.Add("end a branch", unix.SYS_GETPID) // cannot fail, so there is one place from which to jump
	}
	endOfThen := len(s.calls)
	for i := start; i < endOfTest; i++ {
		// A call of an inner test keeps its own branch.
		s.calls[i].afterFailure = cmp.Or(s.calls[i].afterFailure, endOfThen)
	}
	if otherwise != nil {
		otherwise()
		s.calls[endOfThen-1].afterSuccess = len(s.calls)
	}
}

// Into gives the descriptor that a call returns a number from Reserve or Spare.
func (c *Call) Into(fd uintptr) *Call {
	c.into = fd
	return c
}

// Open adds a call that returns a descriptor, and gives the number that it will have.
func (s *Script) Open(step string, trap uintptr, args ...uintptr) uintptr {
	fd := s.Reserve()
	s.Add(step, trap, args...).Into(fd)
	return fd
}

// Reserve takes a descriptor number now, so that later calls can have it as a constant.
func (s *Script) Reserve() uintptr {
	fd, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	s.err = cmp.Or(s.err, err)
	return s.Own(fd)
}

// Spare is a number for a descriptor that is needed only until the next use of Spare.
func (s *Script) Spare() uintptr {
	if s.spare == 0 {
		s.spare = s.Reserve()
	}
	return s.spare
}

// Own keeps a descriptor open until the script is closed.
func (s *Script) Own(fd int) uintptr {
	s.fds = append(s.fds, fd)
	return uintptr(fd)
}

// Pin returns the address of a value, which stays there until the script is closed.
func Pin[T any](s *Script, value *T) uintptr {
	s.pinned.Pin(value)
	return uintptr(unsafe.Pointer(value))
}

// Text returns the address of a C string.
func (s *Script) Text(text string) uintptr {
	first, err := unix.BytePtrFromString(text)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return 0
	}
	return Pin(s, first)
}

func (s *Script) texts(list []string) uintptr {
	pointers, err := syscall.SlicePtrFromStrings(list)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return 0
	}
	return Pin(s, &pointers[0])
}

// WriteFile adds the calls that fill a file with all of data, and close it. A new one gets mode 0600.
func (s *Script) WriteFile(step, path string, flags uintptr, data []byte) {
	fd := s.Spare()
	s.Add(step, unix.SYS_OPENAT, Here, s.Text(path), flags|unix.O_WRONLY|unix.O_CLOEXEC, 0o600).Into(fd)
	if len(data) > 0 {
		s.Add(step, unix.SYS_WRITE, fd, Pin(s, &data[0]), uintptr(len(data))).want = uintptr(len(data))
	}
	s.Add(step, unix.SYS_CLOSE, fd)
}

// NewUserNamespace starts the child in a new user namespace, and in the others that the flags name. Its ids stay as they are.
func (s *Script) NewUserNamespace(others uintptr) {
	s.Topic, s.CloneFlags = CloneTopic, unix.CLONE_NEWUSER|others
	s.WriteFile("map the user's ids", "/proc/self/setgroups", 0, []byte("deny"))
	s.WriteFile("map the user's ids", "/proc/self/uid_map", 0, fmt.Appendf(nil, "%d %[1]d 1", os.Geteuid()))
	s.WriteFile("map the user's ids", "/proc/self/gid_map", 0, fmt.Appendf(nil, "%d %[1]d 1", os.Getegid()))
}

// Close releases what the script holds.
func (s *Script) Close() {
	s.pinned.Unpin()
	for _, fd := range s.fds {
		unix.Close(fd)
	}
}

// Path names an open descriptor.
func Path(fd uintptr) string { return "/proc/self/fd/" + strconv.Itoa(int(fd)) }
