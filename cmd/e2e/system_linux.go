package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/disk"
)

const getTermios = unix.TCGETS

// installRestricted puts a copy of the test program there, under the name quarters.
func installRestricted(dir string) error {
	self, err := os.Executable()
	standIn := dir + "/restricted/quarters"
	return errors.Join(err, os.Mkdir(filepath.Dir(standIn), 0o755), disk.CopyFile(self, standIn), os.Chmod(standIn, 0o755))
}

// actAsRestricted makes that copy become the real quarters, with mount(2) refused as AppArmor does.
func actAsRestricted() {
	self, _ := os.Executable()
	if filepath.Base(self) != "quarters" {
		return
	}
	runtime.LockOSThread()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_MOUNT, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		panic(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
	panic(syscall.Exec(filepath.Dir(self)+"/../quarters", os.Args, os.Environ()))
}
