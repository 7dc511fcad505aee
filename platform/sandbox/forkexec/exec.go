//go:build linux && (amd64 || arm64 || arm || 386 || riscv64 || ppc64le || loong64)

package forkexec

import (
	"errors"
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/proc"
)

// Start makes the calls in a child, which then becomes the program. The program
// is looked up, and its directory entered, after them.
func (s *Script) Start(program proc.Program) (pid int, err error) {
	if program.Dir != "" {
		s.Add("enter "+program.Dir, unix.SYS_CHDIR, s.Text(program.Dir))
	}
	limit, err := callersFileLimit()
	if err != nil {
		return 0, os.NewSyscallError("read the limit on open files", err)
	}
	s.Add("restore the limit on open files", unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE, Pin(s, &limit))
	args, env := s.texts(program.Args), s.texts(program.Env)
	for _, path := range program.Candidates() {
		exists := func() { s.Add(path, unix.SYS_FACCESSAT, Here, s.Text(path), unix.F_OK) }
		s.If(exists, func() {
			s.Add(path, unix.SYS_EXECVE, s.Text(path), args, env).exec = true
			asScript := append([]string{proc.Shell, path}, program.Args[1:]...)
			retry := s.Add(path, unix.SYS_EXECVE, s.Text(proc.Shell), s.texts(asScript), env)
			retry.exec, retry.onlyAfter = true, unix.ENOEXEC
		}, nil)
	}
	notFound := s.Add("find "+program.Name, unix.SYS_FACCESSAT, Here, s.Text(""), unix.F_OK) // fails, so that the parent hears
	pid, failed, err := s.run()
	if failed != nil && failed.exec && errors.Is(err, unix.ENOENT) {
		err = proc.ErrNoInterpreter
	}
	if failed != nil && (failed.exec || failed == notFound) {
		return 0, &proc.ExecError{Name: program.Name, Err: err}
	}
	return pid, failed.blame(err)
}

// callersFileLimit is the limit on open files that this process was started with. Go raises it
// for itself, and gives it back only on the way to an exec. So one that must fail brings it to light.
var callersFileLimit = sync.OnceValues(func() (callers unix.Rlimit, err error) {
	var raised unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &raised); err != nil {
		return callers, err
	}
	_ = syscall.Exec("", nil, nil)
	// Not unix.Prlimit, after which Go would hand the raised limit to every later child.
	_, _, errno := unix.RawSyscall6(unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE,
		uintptr(unsafe.Pointer(&raised)), uintptr(unsafe.Pointer(&callers)), 0, 0)
	if errno != 0 {
		return callers, errno
	}
	return callers, nil
})
