package proc

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// HandOverFiles lets go of the files that a child has inherited, so that the other end of
// a pipe sees it when the child closes one. Terminals and standard error stay, for messages.
func HandOverFiles() {
	null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(null)
	for _, fd := range Descriptors() {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if err == nil && flags&unix.FD_CLOEXEC == 0 && fd != unix.Stderr && !term.IsTerminal(fd) {
			_ = unix.Dup2(null, fd)
		}
	}
}

// Descriptors lists this process's open files. One of them was the listing's own, and is closed again.
func Descriptors() (fds []int) {
	listing, err := unix.Open("/dev/fd", unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	dir := os.NewFile(uintptr(listing), "/dev/fd")
	defer dir.Close()
	// Not ReadDir: on macOS it would stat each entry, and give up at the runtime's kqueue.
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		fd, _ := strconv.Atoi(name)
		fds = append(fds, fd)
	}
	return fds
}
