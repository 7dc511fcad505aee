package netns

import (
	"cmp"
	"errors"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// pump moves all that one connection receives to another, by splice(2). Unlike io.Copy, it
// counts as it goes, and it holds a pipe only while there is something in it.
func pump(to, from *net.TCPConn, count func(bytes int)) error {
	in, inErr := from.SyscallConn()
	out, outErr := to.SyscallConn()
	if err := cmp.Or(inErr, outErr); err != nil {
		return err
	}
	for {
		full, size, err := fill(in)
		if size == 0 {
			return err
		}
		if count != nil {
			count(size)
		}
		if err := full.drain(out, size); err != nil {
			full.close()
			return errNotTaken
		}
		full.release()
	}
}

type pipe struct{ readEnd, writeEnd int }

// sparePipes are empty. Most connections are idle at any time, so a few serve them all.
var sparePipes = make(chan pipe, 8)

const spliceFlags = unix.SPLICE_F_MOVE | unix.SPLICE_F_NONBLOCK

// fill waits for data, and returns it in a pipe. At the end of the data, or after an error, the size is zero.
func fill(in syscall.RawConn) (full pipe, size int, err error) {
	const most = 1 << 20
	closed := in.Read(func(socket uintptr) bool {
		if full, err = takePipe(); err != nil {
			return true
		}
		moved, failure := unix.Splice(int(socket), nil, full.writeEnd, nil, most, spliceFlags)
		size, err = max(int(moved), 0), failure
		if size == 0 {
			full.release()
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return full, size, cmp.Or(closed, err)
}

func (p pipe) drain(out syscall.RawConn, size int) (err error) {
	closed := out.Write(func(socket uintptr) bool {
		for err = nil; size > 0 && err == nil; {
			moved, failure := unix.Splice(p.readEnd, nil, int(socket), nil, size, spliceFlags)
			size, err = size-max(int(moved), 0), failure
		}
		return !errors.Is(err, unix.EAGAIN)
	})
	return cmp.Or(closed, err)
}

func takePipe() (pipe, error) {
	select {
	case spare := <-sparePipes:
		return spare, nil
	default:
	}
	var ends [2]int
	err := unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK)
	return pipe{ends[0], ends[1]}, err
}

func (p pipe) release() {
	select {
	case sparePipes <- p:
	default:
		p.close()
	}
}

func (p pipe) close() {
	unix.Close(p.readEnd)
	unix.Close(p.writeEnd)
}
