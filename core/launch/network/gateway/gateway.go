// Package gateway is the only way out of a limited network. It answers the look-ups of the programs
// inside, takes their connections, and carries on those that the rules allow.
//
// No look-up leaves. Each name gets a made-up address, so that a connection's address tells its name.
// Where the rules allow that name, an inlet is opened: a socket that listens on the address and the port.
// The kernel refuses every other connection, and the gateway only takes note of that.
package gateway

import (
	"errors"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/platform/netns"
)

// Outside is all that a gateway knows of the host. Tests bring their own.
type Outside struct {
	outbound.World
	Servers       func() ([]netip.AddrPort, error) // where its programs listen
	LoopbackNames func() map[netrule.Host]bool     // those that its /etc/hosts leads to a loopback address
}

// Host is the Outside of this process.
func Host() Outside {
	return Outside{World: outbound.Host(), Servers: netns.ServersOutside, LoopbackNames: sync.OnceValue(loopbackNames)}
}

// Gateway serves one namespace, which the runs of a space share. Its methods may be used from any goroutine.
type Gateway struct {
	namespace *netns.Namespace
	outside   Outside
	changed   func() // must not block
	sending   atomic.Int32
	awaiting  atomic.Bool // a server inside

	mu      sync.Mutex
	rules   []netrule.Rule
	runs    []*Run // oldest first
	grants  netrule.Grants
	book    book
	inlets  map[netip.AddrPort]*netns.Listener
	serving map[uint16]bool // the ports on which a program inside has listened
	joined  uint16          // counts the runs
}

// Run is one run's part in a gateway.
type Run struct {
	// Resolver is the address that the run is to ask for names. That tells its connections from those of other runs.
	Resolver netip.Addr

	meanings netrule.Meanings
	dialer   *outbound.Dialer
	tally    tally
	sending  atomic.Int32 // counts the connections that are surely its own, and may have more to send
}

// Open begins to serve. changed is called whenever a connection is made or refused.
func Open(namespace *netns.Namespace, outside Outside, rules []netrule.Rule, changed func()) (*Gateway, error) {
	g := &Gateway{
		namespace: namespace, outside: outside, changed: changed, rules: netrule.Set(rules),
		book: newBook(), inlets: map[netip.AddrPort]*netns.Listener{}, serving: map[uint16]bool{},
	}
	return g, errors.Join(namespace.ServeNames(g.answer), namespace.WatchRefusals(g.noteRefusal))
}

// Rules returns those that hold now.
func (g *Gateway) Rules() []netrule.Rule {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.rules
}

// Allow adds rules, and returns the ports that they name and that a server inside has taken.
func (g *Gateway) Allow(rules []netrule.Rule) (taken []uint16, err error) {
	return g.change(func() { g.rules = netrule.Set(slices.Concat(g.rules, rules)) })
}

// Join lets one more run in. What the built-in rules mean for it holds for all, until it leaves.
func (g *Gateway) Join(meanings netrule.Meanings, proxies outbound.Proxies) (run *Run, taken []uint16, err error) {
	// A line in some settings may be stale, and must not cost the run a port of its localhost then.
	proxies.Own = slices.DeleteFunc(proxies.Own, func(proxy *outbound.Proxy) bool {
		return proxy.Host.IsLoopback() && !g.hostListensOn(proxy.Port)
	})
	run = &Run{meanings: meanings, dialer: &outbound.Dialer{World: g.outside.World, Proxies: proxies}}
	run.tally.index = map[lineKey]*record.Host{}
	taken, err = g.change(func() {
		g.joined++
		run.Resolver = netip.AddrFrom4([4]byte{127, 53, byte(g.joined >> 8), byte(g.joined)})
		g.runs = append(g.runs, run)
	})
	return run, taken, err
}

// Leave is for a run whose programs have ended.
func (g *Gateway) Leave(run *Run) {
	// It opens no inlet that was not open before.
	_, _ = g.change(func() {
		g.runs = slices.DeleteFunc(slices.Clone(g.runs), func(other *Run) bool { return other == run })
		g.book.forget(run)
	})
}

// NoteServers tells the gateway on which ports programs inside listen. One that waits for such a server has not been refused anything.
func (g *Gateway) NoteServers(servers []netip.AddrPort) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, server := range servers {
		g.serving[server.Port()] = true
	}
}

// awaitServer looks for servers often, for a while. A test that waits for its own server may end between two of the usual looks.
func (g *Gateway) awaitServer() {
	const looks, pause = 400, 5 * time.Millisecond
	if !g.awaiting.CompareAndSwap(false, true) {
		return
	}
	defer g.awaiting.Store(false)
	for range looks {
		servers, err := g.namespace.Servers()
		if err != nil {
			return
		}
		g.NoteServers(servers)
		time.Sleep(pause)
	}
}

// Hosts returns the account of a run's connections so far.
func (g *Gateway) Hosts(run *Run) []record.Host {
	hosts := run.tally.hosts()
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(hosts, func(host record.Host) bool {
		return !host.Allowed && host.Host == netrule.Localhost && g.serving[host.Port]
	})
}

// NamesPort reports whether a rule, a proxy or the user's settings for an agent or a registry name a port.
// A server inside must not get that port on the host, or what is meant for another would reach it.
func (g *Gateway) NamesPort(port uint16) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	grants := slices.Clone(g.grants)
	for _, run := range g.runs {
		grants = slices.Concat(grants, run.meanings[netrule.Agent], run.meanings[netrule.Packages])
		if slices.ContainsFunc(run.dialer.Proxies.Targets(), func(proxy netrule.Target) bool { return proxy.Port == port }) {
			return true
		}
	}
	return slices.ContainsFunc(grants, func(grant netrule.Grant) bool { return slices.Contains(grant.Ports(), port) })
}
