package gateway

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network/outbound"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/platform/netns"
)

// call is one connection from inside.
type call struct {
	*Gateway
	near    *net.TCPConn
	target  netrule.Target
	reach   netrule.Reach
	callers []*Run // those that it may be from
	account account
	request *outbound.Request // if the program has taken the gateway for the host's proxy
	proxy   netrule.Target    // the one that it then dialled
}

// identify tells what was dialled, and by whom. The caller must have the lock.
func (g *Gateway) identify(dialled netip.AddrPort) *call {
	entry := g.book.at(dialled.Addr().Unmap())
	c := &call{Gateway: g, target: netrule.Target{Host: entry.name, Port: dialled.Port()}, callers: g.runs}
	if entry.by != nil {
		c.callers = []*Run{entry.by}
	}
	c.reach = g.grants.Reach(c.target)
	return c
}

// noteRefusal hears of a connection that found no inlet.
func (g *Gateway) noteRefusal(to netip.AddrPort) {
	// Programs try ports of their own localhost all the time. That is news only if the host has what they looked for.
	isOwn := to.Addr().IsLoopback() || to.Addr() == netns.OwnAddress()
	if isOwn && !g.hostListensOn(to.Port()) {
		return
	}
	if isOwn {
		go g.awaitServer()
	}
	g.mu.Lock()
	c := g.identify(to)
	g.mu.Unlock()
	if to.Addr() == netns.OwnAddress() {
		c.target.Host = netrule.Localhost
	}
	c.refuse(c.target, record.NoRule)
}

func (g *Gateway) hostListensOn(port uint16) bool {
	servers, _ := g.outside.Servers() // then the refusal goes unrecorded
	return slices.ContainsFunc(servers, func(server netip.AddrPort) bool { return server.Port() == port })
}

// accept takes a connection at an inlet. The rules are asked again, since one inlet may serve every address.
func (g *Gateway) accept(near *net.TCPConn) {
	g.mu.Lock()
	c := g.identify(near.LocalAddr().(*net.TCPAddr).AddrPort())
	// Only a rule that names the proxy itself lets a run past the gateway to it.
	isForProxy := slices.Contains(g.proxies(), c.target) && c.reach <= netrule.Public
	g.mu.Unlock()
	c.near = near
	doneSending := c.beginSending()
	if !isForProxy && !c.admit() {
		doneSending()
		return
	}
	go func() {
		defer doneSending()
		if !isForProxy || (c.readProxyRequest() && c.admit()) {
			c.carry(doneSending)
		}
	}()
}

// readProxyRequest is for a program whose own settings, or whose shell's, name the host's proxy. It gets the same rules.
func (c *call) readProxyRequest() (ok bool) {
	request, err := outbound.ReadRequest(c.near)
	if err != nil || request.Target.Host == "" {
		c.refuse(c.target, record.NoRule)
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.request, c.proxy = &request, c.target
	c.target, c.reach = request.Target, c.grants.Reach(request.Target)
	return true
}

// admit counts the connection as allowed, or refuses it.
func (c *call) admit() bool {
	if c.reach == netrule.Nowhere {
		c.refuse(c.target, record.NoRule)
		return false
	}
	c.account = openAccount(c.callers, lineKey{target: c.target})
	c.changed()
	return true
}

// refuse is on record before the program hears of it.
func (c *call) refuse(target netrule.Target, why record.Refusal) {
	c.account.edit(func(line *record.Host) { line.Connections-- })
	openAccount(c.callers, lineKey{target, why})
	c.changed()
	if c.near != nil {
		netns.Reset(c.near)
	}
}

func (c *call) carry(doneSending func()) {
	link, err := c.callers[len(c.callers)-1].dialer.DialFor(c.proxy, c.target, c.reach)
	if errors.Is(err, outbound.ErrOutOfReach) {
		c.refuse(c.target, record.OutOfReach)
		return
	}
	if err != nil {
		c.account.edit(func(line *record.Host) {
			line.Failed++
			if atProxy, ok := errors.AsType[outbound.ProxyError](err); ok {
				line.ProxyFailure = atProxy.Error()
			}
		})
		netns.Reset(c.near)
		return
	}
	if c.request != nil && c.request.IsConnect() {
		_, _ = io.WriteString(c.near, "HTTP/1.1 200 Connection established\r\n\r\n") // the relay finds out if the program is gone
		c.request = nil
	}
	relay := netns.Relay{Near: c.near, Far: link.TCPConn, DoneSending: doneSending, Sent: c.countSent, Received: c.countReceived}
	out := countingWriter{link.TCPConn, c.countSent}
	relay.Before = func() error { return c.checkStart(out) }
	if c.request != nil || link.TakesOnlyRequests() {
		relay.Before = func() error { return c.carryRequests(link, out) }
	}
	relay.Run()
}

func (c *call) carryRequests(link outbound.Link, out io.Writer) error {
	if c.request != nil {
		return link.CarryRequests(out, *c.request, c.near)
	}
	first, err := outbound.ReadRequest(c.near)
	if err != nil {
		return err
	}
	return link.CarryRequests(out, first, c.near)
}

// checkStart passes on the first bytes, unless they are TLS for another name than the one dialled.
// One address often serves many sites, and goes by that name.
func (c *call) checkStart(out io.Writer) error {
	const usualHello = 2 << 10
	in := bufio.NewReaderSize(c.near, usualHello)
	var start bytes.Buffer
	if startsTLS(in, c.target.Port) {
		name, err := serverName(io.TeeReader(in, &start))
		if errors.Is(err, errBadHello) {
			c.refuse(c.target, record.WrongName)
		}
		if err != nil {
			return err
		}
		isOwnName := c.target.Host == netrule.Localhost && c.outside.LoopbackNames()[name]
		if name != "" && name != c.target.Host && !isOwnName {
			c.refuse(netrule.Target{Host: name, Port: c.target.Port}, record.WrongName)
			return errBadHello
		}
	}
	rest, _ := in.Peek(in.Buffered())
	start.Write(rest)
	_, err := start.WriteTo(out)
	return err
}

func (c *call) countSent(bytes int) {
	c.account.edit(func(line *record.Host) { line.Sent += int64(bytes) })
}

func (c *call) countReceived(bytes int) {
	c.account.edit(func(line *record.Host) { line.Received += int64(bytes) })
}

type countingWriter struct {
	to    io.Writer
	count func(bytes int)
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.count(len(data))
	return w.to.Write(data)
}
