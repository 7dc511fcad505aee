package finder

import (
	"example.com/quarters/platform/disk"
	"golang.org/x/sys/unix"
)

func stampOf(status disk.Status) disk.Stamp {
	return disk.Stamp{
		Inode: status.Inode, Size: status.Size,
		MTime: (*unix.Timespec)(&status.Modified).Nano(), CTime: (*unix.Timespec)(&status.Changed).Nano(),
	}
}

// sum differs after any change to a file, or to a directory's entries. It is zero if
// the last change is so recent that the next could get the same time.
func (w *walker) sum(stamp disk.Stamp) uint64 {
	if !disk.AtRest(disk.TimeOf(stamp.CTime), w.started) {
		return 0
	}
	const prime = 0x100000001b3
	return ((uint64(stamp.CTime)*prime^uint64(stamp.MTime))*prime^stamp.Inode)*prime ^ uint64(stamp.Size)
}
