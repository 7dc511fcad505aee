package netrule

import (
	"net/netip"
	"sync"
)

// Reach is how near to the user a connection may go. Each includes those before it.
type Reach uint8

// The reaches.
const (
	Nowhere Reach = iota
	Public        // of a wildcard or a built-in name
	Private       // of a name that the user wrote
	Local         // of a base URL, which may be on the loopback address
	Never         // of no grant
)

// Admits reports whether a connection with this reach may go to an address.
func (r Reach) Admits(address netip.Addr) bool { return r >= Needs(address) }

// Needs returns the least reach that admits an address.
func Needs(address netip.Addr) Reach {
	address = address.Unmap().WithZone("")
	if inner, ok := embedded(address); ok {
		return Needs(inner)
	}
	for _, block := range specialBlocks() {
		if block.Contains(address) {
			return block.needs
		}
	}
	return Public
}

type block struct {
	netip.Prefix
	needs Reach
}

// specialBlocks leaves out the documentation ranges, which tests use, and 198.18/15, into which some VPNs resolve every name.
// The first block that holds an address decides.
var specialBlocks = sync.OnceValue(func() []block {
	of := func(prefix string, needs Reach) block { return block{netip.MustParsePrefix(prefix), needs} }
	return []block{
		of("0.0.0.0/8", Never), of("224.0.0.0/3", Never), of("ff00::/8", Never), of("::/128", Never),
		of("127.0.0.0/8", Local), of("::1/128", Local), of("169.254.0.0/16", Local), of("fe80::/10", Local),
		// Clouds hand out their machines' credentials at these too.
		of("168.63.129.16/32", Local), of("100.100.100.200/32", Local), of("192.0.0.192/32", Local), of("fd00:ec2::/32", Local),
		of("10.0.0.0/8", Private), of("172.16.0.0/12", Private), of("192.168.0.0/16", Private),
		of("100.64.0.0/10", Private), of("192.0.0.0/24", Private),
		of("2000::/3", Public), of("::/0", Private),
	}
})

// embedded returns the IPv4 address to which NAT64 or 6to4 would carry a connection.
func embedded(address netip.Addr) (inner netip.Addr, ok bool) {
	bytes := address.As16()
	switch {
	case [12]byte(bytes[:12]) == [12]byte{0x00, 0x64, 0xff, 0x9b}:
		return netip.AddrFrom4([4]byte(bytes[12:])), true
	case [2]byte(bytes[:2]) == [2]byte{0x20, 0x02}:
		return netip.AddrFrom4([4]byte(bytes[2:6])), true
	}
	return inner, false
}
