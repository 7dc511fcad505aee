package netns

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

// ServeNames answers the look-ups that programs inside send to port 53 of any address.
// The function is told which address was asked, and returns nil to say nothing.
func (n *Namespace) ServeNames(answer func(query []byte, server netip.Addr) []byte) error {
	for family, socket := range n.names {
		every, tellDestination := netip.IPv4Unspecified(), option{unix.IPPROTO_IP, unix.IP_PKTINFO}
		if family == unix.AF_INET6 {
			every, tellDestination = netip.IPv6Unspecified(), option{unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO}
		}
		if err := socket.control(func(fd int) error { return bind(fd, netip.AddrPortFrom(every, namesPort), tellDestination) }); err != nil {
			return err
		}
		query, control := make([]byte, 1500), make([]byte, unix.CmsgSpace(unix.SizeofInet6Pktinfo))
		socket.serve(func(fd int) error {
			size, controlSize, _, client, err := unix.Recvmsg(fd, query, control, 0)
			if err != nil {
				return err
			}
			server := destinationIn(control[:controlSize])
			if reply := answer(query[:size], server); reply != nil && server.IsValid() {
				_ = unix.Sendmsg(fd, reply, sentFrom(server), client, 0) // a resolver asks again
			}
			return nil
		})
	}
	return nil
}

// destinationIn reads the one control message that was asked for.
func destinationIn(control []byte) netip.Addr {
	messages, _ := unix.ParseSocketControlMessage(control) // the kernel wrote it
	switch {
	case len(messages) == 0:
		return netip.Addr{}
	case messages[0].Header.Level == unix.IPPROTO_IP:
		return netip.AddrFrom4([4]byte(messages[0].Data[8:]))
	}
	return netip.AddrFrom16([16]byte(messages[0].Data))
}

// sentFrom gives a reply its source. A resolver takes one only from the address that it asked.
func sentFrom(server netip.Addr) []byte {
	if server.Is4() {
		return unix.PktInfo4(&unix.Inet4Pktinfo{Spec_dst: server.As4()})
	}
	return unix.PktInfo6(&unix.Inet6Pktinfo{Addr: server.As16()})
}
