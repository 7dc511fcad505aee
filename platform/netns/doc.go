// Package netns makes a network namespace that leads nowhere, and works its sockets from outside.
//
// The namespace has only a loopback device, on which every address is local. A program inside can
// therefore reach nothing but the sockets inside. A socket belongs to the namespace that it was made in,
// whichever process holds it. So the owner, who stays outside, can listen and connect there.
//
// It needs user namespaces, and no kernel module. On other systems than Linux, New fails.
package netns

import "net/netip"

// OwnAddress is the namespace's one address outside 127/8. Without one, the C library takes IPv4 for
// absent, and fails the look-ups that ask for AI_ADDRCONFIG. RFC 7600 keeps this one for such a use.
func OwnAddress() netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 0, 8}) }
