//go:build linux && (amd64 || arm64 || arm || 386 || riscv64 || ppc64le || loong64)

package forkexec

import (
	"os"

	"golang.org/x/sys/unix"
)

// Fetch is Try, and returns a copy of one of the child's descriptors.
func (s *Script) Fetch(step string, fd uintptr) (int, error) {
	fds, err := s.FetchAll(step, []uintptr{fd})
	if err != nil {
		return -1, err
	}
	return fds[0], nil
}

// FetchAll is Fetch for up to 253 descriptors, which is what one message holds.
func (s *Script) FetchAll(step string, fds []uintptr) ([]int, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	s.Own(pair[0])
	numbers := make([]int, len(fds))
	for i, fd := range fds {
		numbers[i] = int(fd)
	}
	rights := unix.UnixRights(numbers...)
	Pin(s, &rights[0])
	message := &unix.Msghdr{Control: &rights[0]}
	message.SetControllen(len(rights))
	s.Add(step, unix.SYS_SENDMSG, s.Own(pair[1]), Pin(s, message), 0)
	if err := s.Try(); err != nil {
		return nil, err
	}
	_, n, _, _, err := unix.Recvmsg(pair[0], nil, rights, unix.MSG_DONTWAIT|unix.MSG_CMSG_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("recvmsg", err)
	}
	messages, err := unix.ParseSocketControlMessage(rights[:n])
	if err != nil || len(messages) != 1 {
		return nil, os.NewSyscallError("recvmsg", unix.EMFILE)
	}
	copies, err := unix.ParseUnixRights(&messages[0])
	if err == nil && len(copies) < len(fds) {
		for _, fd := range copies {
			s.Own(fd)
		}
		return nil, os.NewSyscallError("recvmsg", unix.EMFILE)
	}
	return copies, err
}
