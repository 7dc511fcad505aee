// Package ports shows the servers of a limited network on the host's loopback address,
// so that a browser can open a dev server, and a login's callback can reach its agent.
package ports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/platform/netns"
)

// Port is where a server listens inside, and where the host reaches it.
type Port struct {
	Inside uint16 `json:"inside"`
	Host   uint16 `json:"host"`
}

func (p Port) String() string {
	if p.Host == p.Inside {
		return fmt.Sprintf("localhost:%d", p.Host)
	}
	return fmt.Sprintf("localhost:%d (%d inside)", p.Host, p.Inside)
}

// mostPorts keeps a run from using up the host's ports.
const mostPorts = 256

// Forwarder keeps the host's ports in step with the servers inside. Its methods may be used from any goroutine.
type Forwarder struct {
	namespace *netns.Namespace
	isNamed   func(port uint16) bool
	replying  atomic.Int32 // counts the connections on which a server may have more to say

	mu       sync.Mutex
	forwards map[uint16]*forward // by the port inside
	former   map[uint16]uint16   // so that a server that restarts stays in its browser's tab
}

type forward struct {
	Port
	to        atomic.Pointer[netip.AddrPort]
	listeners []*net.TCPListener
}

// New forwards nothing yet. It never takes a port of the host's that isNamed.
func New(namespace *netns.Namespace, isNamed func(port uint16) bool) *Forwarder {
	return &Forwarder{namespace: namespace, isNamed: isNamed, forwards: map[uint16]*forward{}, former: map[uint16]uint16{}}
}

// Follow forwards to those servers, and to no others.
func (f *Forwarder) Follow(servers []netip.AddrPort) {
	f.mu.Lock()
	defer f.mu.Unlock()
	wanted := map[uint16]netip.AddrPort{}
	// Of two on one port, that for IPv4 is taken.
	for _, server := range slices.Backward(slices.SortedFunc(slices.Values(servers), netip.AddrPort.Compare)) {
		wanted[server.Port()] = server
	}
	for inside, each := range f.forwards {
		if _, goesOn := wanted[inside]; !goesOn || f.isNamed(each.Host) {
			closeAll(each.listeners)
			delete(f.forwards, inside)
		}
	}
	for inside, server := range wanted {
		if each := f.forwards[inside]; each != nil {
			each.to.Store(&server)
		} else if len(f.forwards) < mostPorts {
			f.open(server)
		}
	}
}

// open leaves a server that can get no port for the next call of Follow.
func (f *Forwarder) open(server netip.AddrPort) {
	const anyPort = 0
	inside := server.Port()
	for _, port := range []uint16{inside, f.former[inside], anyPort, anyPort} {
		if f.isNamed(port) {
			continue
		}
		listeners, port, err := listenOnLocalhost(port)
		if err != nil || f.isNamed(port) {
			closeAll(listeners)
			continue
		}
		each := &forward{Port: Port{Inside: inside, Host: port}, listeners: listeners}
		each.to.Store(&server)
		for _, listener := range listeners {
			go f.serve(listener, each)
		}
		f.forwards[inside], f.former[inside] = each, port
		return
	}
}

// listenOnLocalhost takes a port at both addresses, or a browser might find another server at the one that it tries first.
func listenOnLocalhost(port uint16) (listeners []*net.TCPListener, taken uint16, err error) {
	for _, address := range netrule.Localhost.Addresses() {
		listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, port)))
		if address.Is6() && (errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT)) {
			continue // the host has no IPv6
		}
		if err != nil {
			return listeners, 0, err
		}
		listeners, port = append(listeners, listener), listener.Addr().(*net.TCPAddr).AddrPort().Port()
	}
	return listeners, port, nil
}

func closeAll(listeners []*net.TCPListener) {
	for _, listener := range listeners {
		listener.Close()
	}
}

func (f *Forwarder) serve(listener *net.TCPListener, to *forward) {
	for {
		client, err := listener.AcceptTCP()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // there are too many open files
		default:
			f.replying.Add(1)
			go f.carry(client, *to.to.Load())
		}
	}
}

func (f *Forwarder) carry(client *net.TCPConn, to netip.AddrPort) {
	// If the server listens on every address, the kernel takes that for the loopback address.
	server, err := f.namespace.Dial(context.Background(), to)
	if err != nil {
		netns.Reset(client)
		f.replying.Add(-1)
		return
	}
	netns.Relay{Near: server, Far: client, DoneSending: func() { f.replying.Add(-1) }}.Run()
}

// Ports lists those that are forwarded, in order.
func (f *Forwarder) Ports() (ports []Port) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, each := range f.forwards {
		ports = append(ports, each.Port)
	}
	slices.SortFunc(ports, func(a, b Port) int { return cmp.Compare(a.Inside, b.Inside) })
	return ports
}

// AwaitReplies returns when all that the servers have said has been passed on, or patience runs out.
// A login's server says its last and exits at once.
func (f *Forwarder) AwaitReplies(patience time.Duration) {
	for deadline := time.Now().Add(patience); f.replying.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}
