package netns

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const backlog = 4096

// Listener takes the connections that programs inside make to one address.
type Listener struct {
	namespace *Namespace
	source    *source
	inode     uint32
}

// Listen calls accepted with each connection to an address inside. That function must not block.
func (n *Namespace) Listen(at netip.AddrPort, accepted func(*net.TCPConn)) (*Listener, error) {
	fd, err := n.stream(familyOf(at.Addr()))
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	// It is known as the owner's before it listens, so that Servers never lists it.
	l := &Listener{namespace: n, source: newSource(fd), inode: uint32(stat.Ino)}
	n.mu.Lock()
	n.listeners[l] = true
	n.mu.Unlock()
	err = l.source.control(func(fd int) error {
		// The owner may listen on one port both at a single address and at all of them.
		if err := bind(fd, at, option{unix.SOL_SOCKET, unix.SO_REUSEADDR}, option{unix.SOL_SOCKET, unix.SO_REUSEPORT}); err != nil {
			return err
		}
		return os.NewSyscallError("listen", unix.Listen(fd, backlog))
	})
	if err != nil {
		l.Close()
		return nil, err
	}
	l.source.serve(func(fd int) error {
		next, _, err := unix.Accept4(fd, unix.SOCK_CLOEXEC)
		if err != nil {
			return err
		}
		if conn, err := adopt(os.NewFile(uintptr(next), "socket")); err == nil {
			accepted(conn)
		}
		return nil
	})
	return l, nil
}

// Close stops listening. It waits for a call of accepted that is under way.
func (l *Listener) Close() {
	l.source.close()
	l.namespace.mu.Lock()
	defer l.namespace.mu.Unlock()
	delete(l.namespace.listeners, l)
}

// Dial connects to an address inside.
func (n *Namespace) Dial(ctx context.Context, to netip.AddrPort) (*net.TCPConn, error) {
	fd, err := n.stream(familyOf(to.Addr()))
	if err != nil {
		return nil, err
	}
	socket := newSource(fd)
	defer context.AfterFunc(ctx, func() { _ = socket.file.SetDeadline(time.Now()) })()
	// A second call of connect says how the first has ended.
	timedOut := socket.raw.Write(func(fd uintptr) bool {
		err = unix.Connect(int(fd), toSockaddr(to))
		return !errors.Is(err, unix.EINPROGRESS) && !errors.Is(err, unix.EALREADY)
	})
	if err := errors.Join(timedOut, os.NewSyscallError("connect", err)); err != nil {
		socket.close()
		return nil, err
	}
	return adopt(socket.file)
}

// adopt makes a connection of a TCP socket's file, which it closes.
func adopt(file *os.File) (*net.TCPConn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}
