package gateway

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/dns/dnsmessage"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/platform/disk"
)

// answer replies to a look-up that was sent to one of the resolvers.
func (g *Gateway) answer(query []byte, resolver netip.Addr) []byte {
	return reply(query, func(name netrule.Host) []netip.Addr { return g.resolve(name, resolver) })
}

// resolve returns no address if none can be given for now.
func (g *Gateway) resolve(name netrule.Host, resolver netip.Addr) []netip.Addr {
	if !name.IsName() {
		return name.Addresses()
	}
	isLoopback := g.outside.LoopbackNames()[name]
	g.mu.Lock()
	defer g.mu.Unlock()
	// People put such names in /etc/hosts for their own dev servers.
	if isLoopback && !g.leadsToHost(name) {
		return netrule.Localhost.Addresses()
	}
	entry := asked{name: name}
	if i := slices.IndexFunc(g.runs, func(run *Run) bool { return run.Resolver == resolver }); i >= 0 {
		entry.by = g.runs[i]
	}
	address, ok := g.book.addressOf(entry)
	if !ok {
		return nil
	}
	if _, err := g.open(g.inletsTo(name, address)); err != nil {
		return nil
	}
	return []netip.Addr{address}
}

// leadsToHost reports a name that may reach the host's own loopback address: that of a base URL, or of a proxy.
func (g *Gateway) leadsToHost(name netrule.Host) bool {
	isProxy := slices.ContainsFunc(g.proxies(), func(proxy netrule.Target) bool { return proxy.Host == name })
	return isProxy || slices.ContainsFunc(g.grants, func(grant netrule.Grant) bool { return grant.Covers(name) && grant.Reach == netrule.Local })
}

// reply builds the answer to a query, or returns nil for a message that is none. Only addresses are ever given.
func reply(query []byte, resolve func(netrule.Host) []netip.Addr) []byte {
	var parser dnsmessage.Parser
	header, err := parser.Start(query)
	if err != nil || header.Response {
		return nil
	}
	message := dnsmessage.Message{Header: dnsmessage.Header{
		ID: header.ID, OpCode: header.OpCode, Response: true, RecursionDesired: header.RecursionDesired, RecursionAvailable: true,
	}}
	if question, err := parser.Question(); err != nil || header.OpCode != 0 {
		message.RCode = dnsmessage.RCodeFormatError
	} else {
		message.Questions = []dnsmessage.Question{question}
		message.Answers, message.RCode = answersTo(question, resolve)
	}
	packed, _ := message.Pack() // a question that cannot be written again gets no reply
	return packed
}

func answersTo(question dnsmessage.Question, resolve func(netrule.Host) []netip.Addr) (answers []dnsmessage.Resource, _ dnsmessage.RCode) {
	const secondsToLive = 5
	name, err := netrule.ParseHost(question.Name.String())
	if err != nil {
		return nil, dnsmessage.RCodeNameError
	}
	if question.Class != dnsmessage.ClassINET || (question.Type != dnsmessage.TypeA && question.Type != dnsmessage.TypeAAAA) {
		return nil, dnsmessage.RCodeSuccess
	}
	addresses := resolve(name)
	if len(addresses) == 0 {
		return nil, dnsmessage.RCodeServerFailure
	}
	header := dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class, TTL: secondsToLive}
	for _, address := range addresses {
		if address.Is4() && question.Type == dnsmessage.TypeA {
			answers = append(answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AResource{A: address.As4()}})
		} else if address.Is6() && question.Type == dnsmessage.TypeAAAA {
			answers = append(answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AAAAResource{AAAA: address.As16()}})
		}
	}
	return answers, dnsmessage.RCodeSuccess
}

func loopbackNames() map[netrule.Host]bool {
	names := map[netrule.Host]bool{}
	table, _ := disk.Read("/etc/hosts", disk.Unbounded) // with none, there are no such names
	for line := range strings.Lines(string(table)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if address, err := netip.ParseAddr(words[0]); err != nil || !address.IsLoopback() {
			continue
		}
		for _, word := range words[1:] {
			if name, err := netrule.ParseHost(word); err == nil {
				names[name] = true
			}
		}
	}
	return names
}
