package e2e

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

// strace counts each system call in each thread apart, and Go moves between threads,
// so its injection cannot name "the nth change to the disk". A seccomp listener can.

// Mishap is what befalls one system call: an error in its place, or a signal just before it.
type Mishap struct {
	Name   string
	Errno  syscall.Errno
	Signal syscall.Signal
}

// Mishaps are those that every change to the disk must survive.
var Mishaps = []Mishap{
	{Name: "kill", Signal: syscall.SIGKILL, Errno: syscall.EINTR},
	{Name: "ENOSPC", Errno: syscall.ENOSPC},
	{Name: "EIO", Errno: syscall.EIO},
	{Name: "interrupt", Signal: syscall.SIGINT},
}

// diskCall is a system call that can change the disk.
type diskCall struct {
	number uint32
	name   string
}

var diskCalls = []diskCall{
	{unix.SYS_OPENAT, "openat"}, {unix.SYS_WRITE, "write"}, {unix.SYS_PWRITE64, "pwrite"}, {unix.SYS_IOCTL, "ioctl"},
	{unix.SYS_COPY_FILE_RANGE, "copy_file_range"}, {unix.SYS_FTRUNCATE, "ftruncate"}, {unix.SYS_FALLOCATE, "fallocate"},
	{unix.SYS_MKDIRAT, "mkdirat"}, {unix.SYS_MKNODAT, "mknodat"}, {unix.SYS_UNLINKAT, "unlinkat"},
	{unix.SYS_RENAMEAT, "renameat"}, {unix.SYS_RENAMEAT2, "renameat2"}, {unix.SYS_LINKAT, "linkat"}, {unix.SYS_SYMLINKAT, "symlinkat"},
	{unix.SYS_FCHMOD, "fchmod"}, {unix.SYS_FCHMODAT, "fchmodat"}, {unix.SYS_FCHMODAT2, "fchmodat2"},
	{unix.SYS_FCHOWN, "fchown"}, {unix.SYS_FCHOWNAT, "fchownat"}, {unix.SYS_UTIMENSAT, "utimensat"},
	{unix.SYS_SETXATTR, "setxattr"}, {unix.SYS_LSETXATTR, "lsetxattr"}, {unix.SYS_FSETXATTR, "fsetxattr"},
	{unix.SYS_REMOVEXATTR, "removexattr"}, {unix.SYS_LREMOVEXATTR, "lremovexattr"}, {unix.SYS_FREMOVEXATTR, "fremovexattr"},
	{unix.SYS_FSYNC, "fsync"}, {unix.SYS_FDATASYNC, "fdatasync"}, {unix.SYS_SYNCFS, "syncfs"},
}

// The kernel's struct seccomp_notif and struct seccomp_notif_resp.
type (
	notification struct {
		id                   uint64
		thread, _, number, _ uint32
		_                    uint64
		args                 [6]uint64
	}
	verdict struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// With this first argument, the test binary installs the filter and becomes the command that follows.
const filterArgument = "-become-filtered"

func init() {
	if len(os.Args) > 2 && os.Args[1] == filterArgument {
		panic(becomeFiltered(os.Args[2:]))
	}
}

func becomeFiltered(command []string) error {
	const parent = 3
	runtime.LockOSThread()
	filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}}
	for i, call := range diskCalls {
		filter = append(filter, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: call.number, Jt: uint8(len(diskCalls) - i)})
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF})
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	// Without the second flag, Go's preemption signal would restart a call that was counted already.
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]})))
	if errno != 0 {
		return errno
	}
	if err := unix.Sendmsg(parent, []byte{0}, unix.UnixRights(int(listener)), nil, 0); err != nil {
		return err
	}
	unix.CloseOnExec(parent)
	return unix.Exec(command[0], command, os.Environ())
}

// Injected runs quarters, and has a mishap befall its nth change to the disk, counted
// from 1 across its threads. It also returns the names of the calls that it counted.
func (w *World) Injected(nth int, fault Mishap, args ...string) (got Result, calls []string) {
	w.T.Helper()
	self, err := os.Executable()
	Must(w.T, err)
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	Must(w.T, err)
	defer unix.Close(pair[0])
	var output bytes.Buffer
	cmd := w.Command(self, slices.Concat([]string{filterArgument, Binary}, args)...)
	cmd.Stderr, cmd.ExtraFiles = &output, []*os.File{os.NewFile(uintptr(pair[1]), "socket")}
	Must(w.T, cmd.Start())
	Must(w.T, cmd.ExtraFiles[0].Close())
	listener, err := receiveDescriptor(pair[0])
	if err != nil {
		_ = cmd.Wait()
		Lacking(w.T, "seccomp has no listeners here: "+output.String())
	}
	defer unix.Close(listener)
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	answerCalls(listener, func(call notification) syscall.Errno {
		if !call.changesDisk(cmd.Process.Pid) {
			return 0
		}
		calls = append(calls, call.name())
		if len(calls) != nth {
			return 0
		}
		if fault.Signal != 0 {
			_ = cmd.Process.Signal(fault.Signal)
		}
		return fault.Errno
	})
	<-ended
	return Result{Stderr: output.String(), Code: cmd.ProcessState.ExitCode()}, calls
}

func receiveDescriptor(socket int) (int, error) {
	control := make([]byte, unix.CmsgSpace(4))
	if _, _, _, _, err := unix.Recvmsg(socket, []byte{0}, control, unix.MSG_CMSG_CLOEXEC); err != nil {
		return 0, err
	}
	messages, err := unix.ParseSocketControlMessage(control)
	if err != nil {
		return 0, err
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return 0, err
	}
	return descriptors[0], nil
}

// answerCalls fails each call with what decide returns, or lets it go on, until no filtered process is left.
func answerCalls(listener int, decide func(notification) syscall.Errno) {
	for {
		ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err != nil {
			continue
		}
		if ready[0].Revents&unix.POLLIN == 0 {
			if ready[0].Revents&unix.POLLHUP != 0 {
				return
			}
			continue
		}
		var call notification
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&call))); errno != 0 {
			continue // the caller died, or was interrupted and will call again
		}
		answer := verdict{id: call.id, errno: -int32(decide(call))}
		if answer.errno == 0 {
			answer.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		// This fails only for a caller that was killed.
		for errno := unix.EINTR; errno == unix.EINTR; {
			_, _, errno = unix.Syscall(unix.SYS_IOCTL, uintptr(listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
		}
	}
}

func (n notification) name() string {
	return diskCalls[slices.IndexFunc(diskCalls, func(call diskCall) bool { return call.number == n.number })].name
}

// changesDisk leaves out reads, writes to pipes, and the programs that quarters starts.
func (n notification) changesDisk(quarters int) bool {
	thread := fmt.Sprintf("/proc/%d/task/%d", quarters, n.thread)
	switch {
	case !disk.Exists(thread):
		return false
	case n.number == unix.SYS_OPENAT:
		return n.args[2]&(unix.O_CREAT|unix.O_TRUNC|unix.O_TMPFILE&^unix.O_DIRECTORY) != 0
	case n.number == unix.SYS_IOCTL:
		return n.args[1] == unix.FICLONE || n.args[1] == unix.FICLONERANGE
	case n.number == unix.SYS_WRITE:
		target, _ := os.Readlink(fmt.Sprintf("%s/fd/%d", thread, n.args[0]))
		return disk.Within(target, "/tmp") // where every world is
	}
	return true
}

// Failing runs quarters under strace, which fails a system call.
func Failing(call, fault string) string {
	return fmt.Sprintf("strace -f -qq -o /dev/null -e trace=%s -e inject=%[1]s:%s quarters", call, fault)
}
