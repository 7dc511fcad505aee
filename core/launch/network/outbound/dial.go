// Package outbound makes the connections that a network limit has allowed, as a program on the host would.
//
// A name is looked up once. The addresses that come back are checked, and only those very addresses
// are dialled, so a name that changes its answer gains nothing.
package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/base/settings/netrule"
)

// World is what lies outside. Tests bring one of their own.
type World struct {
	LookUp  func(ctx context.Context, name string) ([]netip.Addr, error)
	Connect func(ctx context.Context, to netip.AddrPort) (*net.TCPConn, error)
}

// Host is the world as this process has it, /etc/hosts included.
func Host() World {
	return World{
		LookUp: func(ctx context.Context, name string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
		},
		Connect: func(ctx context.Context, to netip.AddrPort) (*net.TCPConn, error) {
			return new(net.Dialer).DialTCP(ctx, "tcp", netip.AddrPort{}, to)
		},
	}
}

// ErrOutOfReach says that a name leads only to addresses that its rule does not reach.
var ErrOutOfReach = errors.New("the name leads to an address that its rule does not reach")

// Dialer connects for one run.
type Dialer struct {
	World
	Proxies Proxies

	unknown sync.Map // the names that only the proxy can look up
}

// Link is a connection on the way to a target.
type Link struct {
	*net.TCPConn
	Target netrule.Target
	// forwarder is set if the other end is a proxy that has given no tunnel, and takes only HTTP requests.
	forwarder *Proxy
}

// TakesOnlyRequests reports whether all must be sent by CarryRequests.
func (l Link) TakesOnlyRequests() bool { return l.forwarder != nil }

// Dial connects to a target, by the host's proxy if it has one for that.
func (d *Dialer) Dial(target netrule.Target, reach netrule.Reach) (Link, error) {
	return d.dialBy(d.Proxies.For(target), target, reach)
}

// DialFor is Dial for a request that a program has addressed to a proxy.
func (d *Dialer) DialFor(addressed, target netrule.Target, reach netrule.Reach) (Link, error) {
	if own := d.Proxies.ownAt(addressed); own != nil && !target.Host.IsLoopback() {
		return d.dialBy(own, target, reach)
	}
	return d.Dial(target, reach)
}

// ProxyError says that the way to a target ended at the proxy. It never holds the password.
type ProxyError struct {
	Proxy netrule.Target
	Cause error
}

func (e ProxyError) Error() string { return fmt.Sprintf("%s: %v", e.Proxy, e.Cause) }
func (e ProxyError) Unwrap() error { return e.Cause }

func (d *Dialer) dialBy(proxy *Proxy, target netrule.Target, reach netrule.Reach) (link Link, err error) {
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	link.Target = target
	if proxy == nil {
		link.TCPConn, err = d.direct(ctx, target, reach)
		return link, err
	}
	if err := d.checkForProxy(ctx, target.Host, reach); err != nil {
		return link, err
	}
	link.TCPConn, err = d.tunnel(ctx, proxy, target)
	switch {
	case err == nil:
	case !errors.Is(err, errNoTunnel) || target.Port == netrule.HTTPS:
		err = ProxyError{proxy.Target, err}
	case target.Port == netrule.HTTP:
		// Most companies' proxies give tunnels only to port 443.
		link.forwarder = proxy
		link.TCPConn, err = d.direct(ctx, proxy.Target, netrule.Local)
	default:
		// On the host, ssh and a database's client would not have asked the proxy.
		link.TCPConn, err = d.direct(ctx, target, reach)
	}
	return link, err
}

// checkForProxy refuses a name that is known here to be out of reach. The proxy looks it up again, and that cannot be checked.
func (d *Dialer) checkForProxy(ctx context.Context, host netrule.Host, reach netrule.Reach) error {
	if _, unknown := d.unknown.Load(host); unknown {
		return nil
	}
	// Behind a proxy, there may be no answer at all for the names of the internet.
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	addresses, err := d.addressesOf(ctx, host)
	if err != nil {
		d.unknown.Store(host, true)
	}
	if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !reach.Admits(address) }) {
		return ErrOutOfReach
	}
	return nil
}

func (d *Dialer) addressesOf(ctx context.Context, host netrule.Host) ([]netip.Addr, error) {
	if host.IsName() {
		return d.LookUp(ctx, string(host))
	}
	return host.Addresses(), nil
}

func (d *Dialer) direct(ctx context.Context, target netrule.Target, reach netrule.Reach) (*net.TCPConn, error) {
	addresses, err := d.addressesOf(ctx, target.Host)
	if err != nil {
		return nil, err
	}
	var admitted []netip.AddrPort
	for _, address := range addresses {
		if reach.Admits(address) {
			admitted = append(admitted, netip.AddrPortFrom(address.Unmap(), target.Port))
		}
	}
	if len(admitted) == 0 {
		return nil, ErrOutOfReach
	}
	return d.firstToAnswer(ctx, admitted)
}

// firstToAnswer starts on the next address whenever one fails or is slow, since many networks drop IPv6 in silence.
func (d *Dialer) firstToAnswer(ctx context.Context, addresses []netip.AddrPort) (*net.TCPConn, error) {
	if len(addresses) == 1 {
		return d.Connect(ctx, addresses[0])
	}
	// Whichever connects cancels the other.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tryRest := sync.OnceValues(func() (*net.TCPConn, error) {
		conn, err := d.firstToAnswer(ctx, addresses[1:])
		if err == nil {
			cancel()
		}
		return conn, err
	})
	const headStart = 250 * time.Millisecond
	timer := time.AfterFunc(headStart, func() { _, _ = tryRest() }) // its result is taken below
	conn, err := d.Connect(ctx, addresses[0])
	wasAlone := timer.Stop()
	if err != nil {
		return tryRest()
	}
	if !wasAlone {
		cancel()
		if other, err := tryRest(); err == nil {
			other.Close()
		}
	}
	return conn, nil
}
