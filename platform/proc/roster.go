package proc

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// A roster is an empty file on which each member locks the byte at its own pid.
// The kernel drops the lock when the member dies, so a roster is never stale.

// enrolments holds the open files of the rosters that this process is on, by path.
// To open and close one of them again would drop the lock.
var enrolments sync.Map

// Enrol puts this process on a roster until it calls leave.
func Enrol(roster string) (leave func(), err error) {
	fd, err := unix.Open(roster, unix.O_RDONLY|unix.O_CREAT|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: roster, Err: err}
	}
	file := os.NewFile(uintptr(fd), roster)
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: int64(os.Getpid()), Len: 1}
	if err := unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &lock); err != nil {
		file.Close()
		return nil, &os.PathError{Op: "lock", Path: roster, Err: err}
	}
	enrolments.Store(roster, file)
	return func() {
		enrolments.CompareAndDelete(roster, file)
		file.Close()
	}, nil
}

// Enrolled lists the other processes on a roster, in order of pid.
func Enrolled(roster string) []int {
	const anyPID = 1 << 31
	if file, enrolled := enrolments.Load(roster); enrolled {
		return lockedBetween(file.(*os.File).Fd(), 1, anyPID)
	}
	fd, err := unix.Open(roster, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	return lockedBetween(uintptr(fd), 1, anyPID)
}

// F_GETLK names any one lock in a range, so search on both sides of it.
func lockedBetween(fd uintptr, from, to int64) []int {
	lock := unix.Flock_t{Type: unix.F_WRLCK, Start: from, Len: to - from}
	if from >= to || unix.FcntlFlock(fd, unix.F_GETLK, &lock) != nil || lock.Type == unix.F_UNLCK || lock.Len != 1 {
		return nil
	}
	pids := lockedBetween(fd, from, lock.Start)
	if lock.Pid > 0 { // not in another pid namespace
		pids = append(pids, int(lock.Pid))
	}
	return append(pids, lockedBetween(fd, lock.Start+1, to)...)
}
