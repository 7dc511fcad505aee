package gateway

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/platform/netns"
)

// mostInlets bounds the sockets that the names below a wildcard can take. Past it, one inlet for every address takes their place.
const mostInlets = 512

// change edits the rules or the runs, and then opens and closes inlets to match.
// It returns the ports on which an inlet is wanted and a server inside is in the way.
func (g *Gateway) change(edit func()) (taken []uint16, err error) {
	g.mu.Lock()
	edit()
	g.grants = nil
	for _, run := range g.runs {
		g.grants = append(g.grants, run.meanings.Expand(g.rules)...)
	}
	wanted := g.wantedInlets()
	var unwanted []*netns.Listener
	for at, inlet := range g.inlets {
		// One for every address may stand in for others.
		if !slices.Contains(wanted, at) && !at.Addr().IsUnspecified() {
			unwanted = append(unwanted, inlet)
			delete(g.inlets, at)
		}
	}
	taken, err = g.open(wanted)
	g.mu.Unlock()
	// Closing waits for a connection that is being accepted, and that takes the lock.
	for _, inlet := range unwanted {
		inlet.Close()
	}
	return taken, err
}

func (g *Gateway) wantedInlets() (wanted []netip.AddrPort) {
	var hosts []netrule.Host
	for _, grant := range g.grants {
		switch {
		case grant.IsForEveryHost():
			for _, port := range grant.Ports() {
				wanted = append(wanted, netip.AddrPortFrom(netip.IPv4Unspecified(), port), netip.AddrPortFrom(netip.IPv6Unspecified(), port))
			}
		case grant.Below:
		// The inlet for a name can wait for its look-up, unless a server inside could take the port first.
		case !grant.Host.IsName() || grant.Port != 0:
			hosts = append(hosts, grant.Host)
		}
	}
	for _, proxy := range g.proxies() {
		// Few programs look a proxy up, since none is told of it. Until one does, its port is free for a server inside.
		if !proxy.Host.IsName() {
			hosts = append(hosts, proxy.Host)
		}
	}
	for _, host := range hosts {
		for _, address := range host.Addresses() {
			wanted = append(wanted, g.inletsTo(host, address)...)
		}
		for _, run := range g.runs {
			if host.IsName() {
				g.book.addressOf(asked{host, run})
			}
		}
	}
	for address, entry := range g.book.names {
		wanted = append(wanted, g.inletsTo(entry.name, address)...)
	}
	return wanted
}

func (g *Gateway) inletsTo(host netrule.Host, address netip.Addr) (inlets []netip.AddrPort) {
	for _, port := range g.grants.Ports(host) {
		inlets = append(inlets, netip.AddrPortFrom(address, port))
	}
	for _, proxy := range g.proxies() {
		if proxy.Host == host {
			inlets = append(inlets, netip.AddrPortFrom(address, proxy.Port))
		}
	}
	return inlets
}

// proxies lists those that the gateway stands in for.
func (g *Gateway) proxies() (targets []netrule.Target) {
	for _, run := range g.runs {
		targets = append(targets, run.dialer.Proxies.Targets()...)
	}
	return targets
}

// open opens those of the inlets that are not open.
func (g *Gateway) open(inlets []netip.AddrPort) (taken []uint16, err error) {
	for _, at := range inlets {
		everywhere := netip.AddrPortFrom(netip.IPv4Unspecified(), at.Port())
		_, madeUp := g.book.names[at.Addr()]
		mustShare := g.inlets[everywhere] != nil || len(g.inlets) >= mostInlets
		if madeUp && g.inlets[at] == nil && mustShare {
			at = everywhere
		}
		if g.inlets[at] != nil {
			continue
		}
		switch inlet, failure := g.namespace.Listen(at, g.accept); {
		case failure == nil:
			g.inlets[at] = inlet
		case errors.Is(failure, syscall.EADDRINUSE):
			taken = append(taken, at.Port())
		case at.Addr().Is4(): // a machine may have no IPv6
			err = failure
		}
	}
	slices.Sort(taken)
	return slices.Compact(taken), err
}
