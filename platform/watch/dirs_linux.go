package watch

import (
	"cmp"
	"encoding/binary"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Dirs reports what happens in some directories. One goroutine may wait in Next while another calls the other methods.
type Dirs struct {
	events *os.File
	buf    []byte
	paths  sync.Map // of the directories, by the kernel's number for the watch
}

// NewDirs returns one that watches nothing yet.
func NewDirs() (*Dirs, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, os.NewSyscallError("inotify_init1", err)
	}
	return &Dirs{events: os.NewFile(uintptr(fd), "inotify"), buf: make([]byte, 16<<10)}, nil
}

// Add watches one more directory.
func (d *Dirs) Add(dir string) error {
	const wanted = unix.IN_CREATE | unix.IN_MOVED_TO | unix.IN_CLOSE_WRITE | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW
	conn, err := d.events.SyscallConn()
	if err != nil {
		return err
	}
	closed := conn.Control(func(fd uintptr) {
		var id int
		if id, err = unix.InotifyAddWatch(int(fd), dir, wanted); err == nil {
			d.paths.Store(uint32(id), dir)
		}
	})
	if err := cmp.Or(closed, err); err != nil {
		return &os.PathError{Op: "watch", Path: dir, Err: err}
	}
	return nil
}

// Next waits for news.
func (d *Dirs) Next() (news News, err error) {
	n, err := d.events.Read(d.buf)
	for rest := d.buf[:n]; len(rest) > 0; {
		id, mask, length := binary.NativeEndian.Uint32(rest), binary.NativeEndian.Uint32(rest[4:]), binary.NativeEndian.Uint32(rest[12:])
		name := strings.TrimRight(string(rest[unix.SizeofInotifyEvent:][:length]), "\x00")
		rest = rest[unix.SizeofInotifyEvent+length:]
		dir, known := d.paths.Load(id)
		switch {
		case !known:
			news.Missed = true // the kernel's queue was full, or Add has not yet returned
		case name == "":
		case mask&unix.IN_CLOSE_WRITE != 0:
			news.Saved = append(news.Saved, dir.(string)+"/"+name)
		default:
			news.Arrived = append(news.Arrived, dir.(string)+"/"+name)
		}
	}
	return news, err
}

// Close makes Next fail. The kernel takes some milliseconds over it.
func (d *Dirs) Close() error { return d.events.Close() }
