package proc

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Dial connects to a Unix socket without waiting. The result takes deadlines.
func Dial(path string) (*os.File, error) {
	syscall.ForkLock.RLock() // macOS has no SOCK_CLOEXEC
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	if err = unix.SetNonblock(fd, true); err == nil {
		err = unix.Connect(fd, &unix.SockaddrUnix{Name: path})
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// Listening reports whether a server is at a Unix socket, even one too busy to take a call.
func Listening(path string) bool {
	conn, err := Dial(path)
	if err == nil {
		conn.Close()
	}
	return err == nil || errors.Is(err, unix.EAGAIN)
}

// SocketOwner returns the pid that listens on a Unix socket.
func SocketOwner(path string) (int, bool) {
	conn, err := Dial(path)
	if err != nil {
		return 0, false
	}
	defer conn.Close()
	return Peer(conn)
}

// Peer returns the pid at the other end of a Unix socket, as it was when the two connected.
func Peer(conn syscall.Conn) (pid int, known bool) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, false
	}
	closed := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) })
	return pid, closed == nil && err == nil && pid > 0
}
