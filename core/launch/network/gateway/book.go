package gateway

import (
	"net/netip"

	"example.com/quarters/core/base/settings/netrule"
)

// mostNames bounds the memory that look-ups can take. Past it they fail, until a run ends.
const mostNames = 1 << 16

// asked is a name as one run has asked for it. The run is nil if it is not known.
type asked struct {
	name netrule.Host
	by   *Run
}

// book holds the made-up addresses.
type book struct {
	addresses map[asked]netip.Addr
	names     map[netip.Addr]asked
	issued    uint32
}

func newBook() book { return book{addresses: map[asked]netip.Addr{}, names: map[netip.Addr]asked{}} }

// addressOf makes one up if there is none yet.
func (b *book) addressOf(entry asked) (address netip.Addr, ok bool) {
	if address, ok = b.addresses[entry]; ok || len(b.addresses) >= mostNames {
		return address, ok
	}
	for isUsed := true; isUsed; _, isUsed = b.names[address] {
		// Agents refuse to fetch from private and reserved ranges. 29/8 counts as public, and no public server is there.
		b.issued++
		address = netip.AddrFrom4([4]byte{29, byte(b.issued >> 16), byte(b.issued >> 8), byte(b.issued)})
	}
	b.addresses[entry], b.names[address] = address, entry
	return address, true
}

// at returns what was dialled by an address.
func (b *book) at(address netip.Addr) asked {
	if entry, madeUp := b.names[address]; madeUp {
		return entry
	}
	return asked{name: netrule.HostAt(address)}
}

func (b *book) forget(run *Run) {
	for entry, address := range b.addresses {
		if entry.by == run {
			delete(b.addresses, entry)
			delete(b.names, address)
		}
	}
}
