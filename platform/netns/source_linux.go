package netns

import (
	"errors"
	"net/netip"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// source is a socket at which things arrive: connections, look-ups or refusals.
type source struct {
	file *os.File
	raw  syscall.RawConn

	mu   sync.Mutex
	take func(fd int) error // handles one arrival, and fails if there is none
}

func newSource(fd int) *source {
	s := &source{file: os.NewFile(uintptr(fd), "socket")}
	s.raw, _ = s.file.SyscallConn() // it fails only for a nil file
	return s
}

// control calls a function with the socket, unless that is closed.
func (s *source) control(use func(fd int) error) (err error) {
	closed := s.raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return errors.Join(closed, err)
}

// serve takes what arrives, until the socket is closed.
func (s *source) serve(take func(fd int) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.take = take
	go func() {
		for closed := error(nil); closed == nil; {
			closed = s.raw.Read(func(fd uintptr) bool { return s.takeOne(int(fd)) == nil })
		}
	}()
}

func (s *source) takeOne(fd int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.take == nil {
		return unix.EAGAIN
	}
	return s.take(fd)
}

func (s *source) close() { _ = s.file.Close() }

// CatchUp returns when all that has arrived so far has been handed to its function.
func (n *Namespace) CatchUp() {
	for _, each := range n.sources() {
		// A program may go on adding to the queue, so take no more than it can have held.
		for range backlog {
			if each.control(each.takeOne) != nil {
				break
			}
		}
	}
}

func (n *Namespace) sources() (all []*source) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, family := range n.families {
		all = append(all, n.names[family], n.resets[family])
	}
	for listener := range n.listeners {
		all = append(all, listener.source)
	}
	return all
}

func familyOf(address netip.Addr) int {
	if address.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

func toSockaddr(at netip.AddrPort) unix.Sockaddr {
	if at.Addr().Is4() {
		return &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}
	}
	return &unix.SockaddrInet6{Addr: at.Addr().As16(), Port: int(at.Port())}
}

func addressOf(sockaddr unix.Sockaddr) netip.Addr {
	switch at := sockaddr.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrFrom4(at.Addr)
	case *unix.SockaddrInet6:
		return netip.AddrFrom16(at.Addr)
	}
	return netip.Addr{}
}

// option is a socket's option that is to be turned on.
type option struct{ level, name int }

// bind gives a socket its address. One of IPv6 leaves IPv4 to another.
func bind(fd int, at netip.AddrPort, options ...option) error {
	if at.Addr().Is6() {
		options = append(options, option{unix.IPPROTO_IPV6, unix.IPV6_V6ONLY}, option{unix.IPPROTO_IPV6, unix.IPV6_FREEBIND})
	}
	for _, each := range options {
		if err := unix.SetsockoptInt(fd, each.level, each.name, 1); err != nil {
			return os.NewSyscallError("setsockopt", err)
		}
	}
	// The owner of a user namespace has all capabilities in it, and so may take a port below 1024.
	return os.NewSyscallError("bind", unix.Bind(fd, toSockaddr(at)))
}
