// Package netnstest lets a test act as a program inside a network namespace.
package netnstest

import (
	"io"
	"net"
	"net/netip"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/netns"
	"example.com/quarters/platform/sandbox/forkexec"
)

// Patience only keeps a failure from hanging.
const Patience = time.Minute

// New makes a namespace that is closed when the test ends. Where there can be none, it skips the test, except in CI.
func New(t testing.TB) *netns.Namespace {
	t.Helper()
	namespace, err := netns.New()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("there are no network namespaces here: %v", err)
	}
	must(t, err)
	t.Cleanup(namespace.Close)
	return namespace
}

// Listen is a server inside.
func Listen(t testing.TB, n *netns.Namespace, address string) net.Listener {
	t.Helper()
	file := bound(t, n, unix.SOCK_STREAM, netip.MustParseAddrPort(address))
	defer file.Close()
	must(t, unix.Listen(int(file.Fd()), 128))
	listener, err := net.FileListener(file)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// UDP is a socket inside that is not connected.
func UDP(t testing.TB, n *netns.Namespace, address string) *net.UDPConn {
	t.Helper()
	file := bound(t, n, unix.SOCK_DGRAM, netip.MustParseAddrPort(address))
	defer file.Close()
	conn, err := net.FilePacketConn(file)
	must(t, err)
	must(t, conn.SetDeadline(time.Now().Add(Patience)))
	t.Cleanup(func() { conn.Close() })
	return conn.(*net.UDPConn)
}

func bound(t testing.TB, n *netns.Namespace, kind uintptr, at netip.AddrPort) *os.File {
	t.Helper()
	family, sockaddr := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: at.Addr().As16(), Port: int(at.Port())})
	if at.Addr().Is4() {
		family, sockaddr = unix.AF_INET, &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}
	}
	user, network := n.Files()
	s := &forkexec.Script{}
	defer s.Close()
	s.Add("enter", unix.SYS_SETNS, user.Fd(), unix.CLONE_NEWUSER)
	s.Add("enter", unix.SYS_SETNS, network.Fd(), unix.CLONE_NEWNET)
	fd, err := s.Fetch("fetch", s.Open("make a socket", unix.SYS_SOCKET, uintptr(family), kind, 0))
	must(t, err)
	must(t, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	must(t, unix.Bind(fd, sockaddr))
	return os.NewFile(uintptr(fd), "socket")
}

// Echo has a server send back what it gets.
func Echo(listener net.Listener) {
	Serve(listener, func(conn net.Conn) { _, _ = io.Copy(conn, conn) })
}

// Serve calls a function with each connection to a server, and then closes the connection.
func Serve(listener net.Listener, serve func(net.Conn)) {
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
}

// Exchange sends a text and its end, and returns all that comes back.
func Exchange(conn *net.TCPConn, text string) (string, error) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(Patience))
	go func() {
		_, _ = io.WriteString(conn, text) // the reader sees the failure
		_ = conn.CloseWrite()
	}()
	reply, err := io.ReadAll(conn)
	return string(reply), err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
