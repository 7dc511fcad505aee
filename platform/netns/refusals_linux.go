package netns

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// What is read of a TCP header: the source port, the sequence number and the flags.
const (
	sequenceOffset, flagsOffset = 4, 13
	resetAndAcknowledge         = 0x14
)

// WatchRefusals calls refused with each address to which a program inside could not connect, since nothing listens there.
// It sees the kernel's answer on a raw socket: a reset with the sequence number zero, which comes from that address.
func (n *Namespace) WatchRefusals(refused func(to netip.AddrPort)) error {
	for family, socket := range n.resets {
		if err := socket.control(func(fd int) error { return keepOnlyRefusals(fd, family) }); err != nil {
			return err
		}
		packet := make([]byte, 128)
		socket.serve(func(fd int) error {
			_, from, err := unix.Recvfrom(fd, packet, 0)
			if err != nil {
				return err
			}
			header := packet
			if family == unix.AF_INET {
				header = packet[4*(packet[0]&0xf):]
			}
			refused(netip.AddrPortFrom(addressOf(from), binary.BigEndian.Uint16(header)))
			return nil
		})
	}
	return nil
}

// keepOnlyRefusals has the kernel drop all other packets, so that a download wakes no one.
func keepOnlyRefusals(fd, family int) error {
	// A raw socket gets the header of IPv4, whose length is in its first byte, but not that of IPv6.
	findHeader := unix.SockFilter{Code: unix.BPF_LDX | unix.BPF_B | unix.BPF_MSH}
	if family == unix.AF_INET6 {
		findHeader = unix.SockFilter{Code: unix.BPF_LDX | unix.BPF_IMM}
	}
	filter := []unix.SockFilter{
		findHeader,
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_IND, K: flagsOffset},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: resetAndAcknowledge, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_IND, K: sequenceOffset},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: 0, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 128},
		{Code: unix.BPF_RET | unix.BPF_K, K: 0},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	return os.NewSyscallError("setsockopt", unix.SetsockoptSockFprog(fd, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &program))
}
