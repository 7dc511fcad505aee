package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"runtime"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/proc"
)

// A commit's message or a command line is far shorter.
const (
	longestMessage = 32 << 20
	mostFiles      = 4
)

// Conn carries JSON values, each with any open files. Send may be used from any goroutine.
type Conn struct {
	socket  *net.UnixConn
	sending sync.Mutex
}

// Dial connects to a socket.
func Dial(path string) (*Conn, error) {
	socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: path})
	return &Conn{socket: socket}, err
}

// Adopt makes a connection of a socket's file, which it closes.
func Adopt(file *os.File) (*Conn, error) {
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(unix.ENOTSOCK, conn.Close())
	}
	return &Conn{socket: socket}, nil
}

// Pair returns a connection, and its other end for another process.
func Pair() (*Conn, *os.File, error) {
	syscall.ForkLock.RLock() // macOS has no SOCK_CLOEXEC
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	near, err := Adopt(os.NewFile(uintptr(fds[0]), "socket"))
	return near, os.NewFile(uintptr(fds[1]), "socket"), err
}

// Send writes one value. The files stay the caller's to close.
func (c *Conn) Send(value any, files ...*os.File) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var fds []int
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	if _, _, err = c.socket.WriteMsgUnix(binary.BigEndian.AppendUint32(nil, uint32(len(body))), rights, nil); err == nil {
		_, err = c.socket.Write(body)
	}
	runtime.KeepAlive(files)
	return err
}

// Receive reads one value, and returns the files that came with it.
func (c *Conn) Receive(into any) (files Files, err error) {
	header, control := make([]byte, 4), make([]byte, unix.CmsgSpace(4*mostFiles))
	n, controlSize, _, _, err := c.socket.ReadMsgUnix(header, control)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			files.Close()
		}
	}()
	messages, _ := unix.ParseSocketControlMessage(control[:controlSize]) // the kernel wrote them
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "lent"))
		}
	}
	if _, err := io.ReadFull(c.socket, header[n:]); err != nil {
		return files, err
	}
	size := binary.BigEndian.Uint32(header)
	if size > longestMessage {
		return files, unix.EMSGSIZE
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(c.socket, body); err != nil {
		return files, err
	}
	return files, json.Unmarshal(body, into)
}

// ComesFrom reports whether the other end is a descendant of that process.
func (c *Conn) ComesFrom(ancestor int) bool {
	pid, known := proc.Peer(c.socket)
	return known && proc.Descends(pid, ancestor)
}

// AwaitClose returns when either end has closed the connection.
func (c *Conn) AwaitClose() { _, _ = io.Copy(io.Discard, c.socket) }

// Close closes the connection.
func (c *Conn) Close() { _ = c.socket.Close() }

// File returns a copy of the connection, for another process to Adopt.
func (c *Conn) File() (*os.File, error) { return c.socket.File() }

// Listen serves each connection to a new socket in a goroutine of its own. stop waits for them.
func Listen(path string, serve func(*Conn)) (stop func(), err error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, err
	}
	return accept(listener, serve), nil
}

// Serve is Listen for a socket that listens already. It closes the file.
func Serve(file *os.File, serve func(*Conn)) (stop func(), err error) {
	defer file.Close()
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	socket, ok := listener.(*net.UnixListener)
	if !ok {
		return nil, errors.Join(unix.ENOTSOCK, listener.Close())
	}
	return accept(socket, serve), nil
}

func accept(listener *net.UnixListener, serve func(*Conn)) (stop func()) {
	var running sync.WaitGroup
	running.Go(func() {
		for {
			socket, err := listener.AcceptUnix()
			if err != nil {
				listener.Close() // so that no caller waits for an answer
				return
			}
			running.Go(func() {
				defer socket.Close()
				serve(&Conn{socket: socket})
			})
		}
	})
	return func() { listener.Close(); running.Wait() }
}

// Files are the open files of one message.
type Files []*os.File

// Close closes them all.
func (f Files) Close() {
	for _, file := range f {
		file.Close()
	}
}

// IsPipe reports whether a file is a pipe or a socket. Only those may reach a command on the host:
// with a terminal it would start a pager or an editor, and a file it could open again by /dev/fd.
func IsPipe(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
}
