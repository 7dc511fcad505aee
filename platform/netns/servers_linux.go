package netns

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/proc"
)

// socketID, socketQuery and socketInfo are inet_diag_sockid, inet_diag_req_v2 and inet_diag_msg of sock_diag(7).
type socketID struct {
	Port, PeerPort       [2]byte
	Address, PeerAddress [16]byte
	Device               uint32
	Cookie               [2]uint32
}

type socketQuery struct {
	Family, Protocol, Extensions, _ uint8
	States                          uint32
	ID                              socketID
}

type socketInfo struct {
	Family, State, Timer, Retries         uint8
	ID                                    socketID
	Expires, Unread, Unsent, Owner, Inode uint32
}

// Servers lists the addresses on which programs inside listen for TCP.
func (n *Namespace) Servers() ([]netip.AddrPort, error) {
	// A listener of the owner's that is closed meanwhile must still be known as the owner's.
	n.mu.Lock()
	defer n.mu.Unlock()
	owners := map[uint32]bool{}
	for listener := range n.listeners {
		owners[listener.inode] = true
	}
	n.diagnosing.Lock()
	defer n.diagnosing.Unlock()
	return listening(n.diagnostics, n.families, owners)
}

// ServersOutside is Servers for the caller's own network namespace. Nothing is connected to.
func ServersOutside() ([]netip.AddrPort, error) {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	return listening(socket, families(), nil)
}

// listening asks by sock_diag(7), which takes a hundredth of the time that it takes to read /proc/net/tcp.
func listening(socket int, families []int, except map[uint32]bool) (servers []netip.AddrPort, err error) {
	for _, family := range families {
		query := socketQuery{Family: uint8(family), Protocol: unix.IPPROTO_TCP, States: 1 << unix.BPF_TCP_LISTEN}
		answers, err := newRequest(unix.SOCK_DIAG_BY_FAMILY, unix.NLM_F_DUMP, query).send(socket)
		if err != nil {
			return nil, fmt.Errorf("list the listening sockets: %w", err)
		}
		for _, answer := range answers {
			var info socketInfo
			if _, err := binary.Decode(answer, binary.NativeEndian, &info); err != nil || except[info.Inode] {
				continue
			}
			address := netip.AddrFrom16(info.ID.Address).Unmap()
			if family == unix.AF_INET {
				address = netip.AddrFrom4([4]byte(info.ID.Address[:]))
			}
			servers = append(servers, netip.AddrPortFrom(address, binary.BigEndian.Uint16(info.ID.Port[:])))
		}
	}
	return servers, nil
}

// Programs lists the processes that are in the namespace.
func (n *Namespace) Programs() []proc.Process {
	link, _ := os.Readlink("/proc/self/fd/" + strconv.Itoa(int(n.network.Fd()))) // no process is in one that cannot be named
	return proc.InNetwork(link)
}
