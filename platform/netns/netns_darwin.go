package netns

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"

	"example.com/quarters/platform/proc"
)

// Namespace cannot be had on macOS. Its methods are described where it can.
type Namespace struct{}

// Listener likewise.
type Listener struct{}

// New fails.
func New() (*Namespace, error) { return nil, errors.ErrUnsupported }

// Files returns none.
func (*Namespace) Files() (user, network *os.File) { return nil, nil }

// Close does nothing.
func (*Namespace) Close() {}

// CatchUp does nothing.
func (*Namespace) CatchUp() {}

// Listen fails.
func (*Namespace) Listen(netip.AddrPort, func(*net.TCPConn)) (*Listener, error) {
	return nil, errors.ErrUnsupported
}

// Close does nothing.
func (*Listener) Close() {}

// Dial fails.
func (*Namespace) Dial(context.Context, netip.AddrPort) (*net.TCPConn, error) {
	return nil, errors.ErrUnsupported
}

// ServeNames fails.
func (*Namespace) ServeNames(func([]byte, netip.Addr) []byte) error { return errors.ErrUnsupported }

// WatchRefusals fails.
func (*Namespace) WatchRefusals(func(netip.AddrPort)) error { return errors.ErrUnsupported }

// Servers fails.
func (*Namespace) Servers() ([]netip.AddrPort, error) { return nil, errors.ErrUnsupported }

// ServersOutside fails.
func ServersOutside() ([]netip.AddrPort, error) { return nil, errors.ErrUnsupported }

// Programs lists none.
func (*Namespace) Programs() []proc.Process { return nil }

func pump(_, _ *net.TCPConn, _ func(int)) error { return errors.ErrUnsupported }
