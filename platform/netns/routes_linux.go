package netns

import (
	"fmt"
	"net/netip"
	"slices"

	"golang.org/x/sys/unix"
)

const (
	loopbackIndex = 1 // in every new namespace
	create        = unix.NLM_F_CREATE | unix.NLM_F_EXCL
	namesPort     = 53
)

// configure makes every address a local one.
func configure(routing int, families []int) error {
	own := OwnAddress()
	err := sendAll(routing,
		newRequest(unix.RTM_NEWLINK, 0, unix.IfInfomsg{Index: loopbackIndex, Flags: unix.IFF_UP, Change: unix.IFF_UP}),
		newRequest(unix.RTM_NEWADDR, create, unix.IfAddrmsg{Family: unix.AF_INET, Prefixlen: 32, Index: loopbackIndex}).with(unix.IFA_LOCAL, own.As4()),
		localRoute(unix.AF_INET).with(unix.RTA_PREFSRC, own.As4()),
	)
	if err != nil {
		return fmt.Errorf("set up the loopback device: %w", err)
	}
	// Nothing can leave the namespace without the rest either, so a kernel may lack it.
	_ = sendAll(routing, refuseUDP(unix.AF_INET, netip.MustParsePrefix("127.0.0.0/8"), netip.PrefixFrom(own, 32))...)
	if slices.Contains(families, unix.AF_INET6) {
		configureIPv6(routing)
	}
	return nil
}

// configureIPv6 does what it can, since IPv6 may be turned off.
func configureIPv6(routing int) {
	// This does what OwnAddress does for IPv4, so that a server can ask for ::1. RFC 6666 keeps 100::/64 for what goes nowhere.
	own := netip.MustParseAddr("100::1")
	header := unix.IfAddrmsg{Family: unix.AF_INET6, Prefixlen: 128, Flags: unix.IFA_F_NODAD, Index: loopbackIndex}
	_ = sendAll(routing, localRoute(unix.AF_INET6), newRequest(unix.RTM_NEWADDR, create, header).with(unix.IFA_LOCAL, own.As16()))
	_ = sendAll(routing, refuseUDP(unix.AF_INET6, netip.PrefixFrom(netip.IPv6Loopback(), 128), netip.PrefixFrom(own, 128))...)
}

func sendAll(routing int, requests ...request) error {
	for _, each := range requests {
		if _, err := each.send(routing); err != nil {
			return err
		}
	}
	return nil
}

// localRoute is "ip route add local default dev lo".
func localRoute(family uint8) request {
	route := unix.RtMsg{Family: family, Table: unix.RT_TABLE_LOCAL, Protocol: unix.RTPROT_STATIC, Scope: unix.RT_SCOPE_HOST, Type: unix.RTN_LOCAL}
	return newRequest(unix.RTM_NEWROUTE, create, route).with(unix.RTA_OIF, uint32(loopbackIndex))
}

// refuseUDP fails the sending of a datagram, unless it is a look-up or is for one of the own addresses. Otherwise
// a program that has not connected its socket would hear of no refusal, and wait for an answer.
func refuseUDP(family uint8, own ...netip.Prefix) (requests []request) {
	// The header of a rule has the layout of a route's, with the action in the place of the type.
	lookUp := unix.RtMsg{Family: family, Table: unix.RT_TABLE_LOCAL, Type: unix.FR_ACT_TO_TBL}
	rule := func(header unix.RtMsg) request {
		return newRequest(unix.RTM_NEWRULE, create, header).with(unix.FRA_PRIORITY, uint32(1+len(requests)))
	}
	const udp = uint8(unix.IPPROTO_UDP)
	for _, prefix := range own {
		toOwn := lookUp
		toOwn.Dst_len = uint8(prefix.Bits())
		requests = append(requests, rule(toOwn).with(unix.FRA_DST, prefix.Addr().AsSlice()))
	}
	requests = append(requests, rule(lookUp).with(unix.FRA_IP_PROTO, udp).with(unix.FRA_DPORT_RANGE, [2]uint16{namesPort, namesPort}))
	requests = append(requests, rule(unix.RtMsg{Family: family, Type: unix.FR_ACT_UNREACHABLE}).with(unix.FRA_IP_PROTO, udp))
	requests = append(requests, rule(lookUp))
	// The kernel's own rule for local addresses comes before all others. It goes last, when its copy is in place.
	return append(requests, newRequest(unix.RTM_DELRULE, 0, lookUp).with(unix.FRA_PRIORITY, uint32(0)))
}
