// Package fifo answers whoever reads a named pipe. A reader needs no socket and writes nothing,
// so it is answered from within the strictest of sandboxes.
package fifo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/lock"
)

// ErrUnanswered says that no one serves the pipe.
var ErrUnanswered = errors.New("no answer came")

// Serve makes a pipe, and calls answer for each of its readers until stop is called.
// The readers may be able to change its directory, so nothing but a pipe is ever written to.
func Serve(path string, answer func(io.Writer)) (stop func(), err error) {
	s := &server{path: path}
	if err := s.renew(); err != nil {
		return nil, err
	}
	go func() {
		for s.answerNext(answer) == nil {
			continue
		}
	}()
	return s.stop, nil
}

type server struct {
	path string

	mutex   sync.Mutex
	stopped bool
}

// answerNext waits for a reader, for as long as the process lives.
func (s *server) answerNext(answer func(io.Writer)) error {
	pipe, err := os.OpenFile(s.path, os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer pipe.Close()
	if info, err := pipe.Stat(); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		return fs.ErrInvalid
	}
	// The next reader gets a pipe of its own, so that this one comes to the end of its answer.
	if err := s.renew(); err != nil {
		return err
	}
	answer(pipe)
	return nil
}

func (s *server) renew() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.stopped {
		return fs.ErrClosed
	}
	_ = unix.Unlink(s.path) // if it stays, the next call says so
	if err := unix.Mkfifo(s.path, 0o600); err != nil {
		return &fs.PathError{Op: "mkfifo", Path: s.path, Err: err}
	}
	return nil
}

func (s *server) stop() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stopped = true
	_ = unix.Unlink(s.path) // a reader may have removed it
}

// Ask returns the answer at a pipe. It gives up if none has begun when patience runs out, and leaves a thread waiting then.
func Ask(path string, patience time.Duration) ([]byte, error) {
	// Two readers at once would each get parts of one answer.
	turn, err := lock.Within(filepath.Dir(path), lock.Exclusive, patience)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	type opening struct {
		pipe *os.File
		err  error
	}
	opened := make(chan opening, 1)
	go func() {
		pipe, err := os.Open(path)
		// One server may be handing over to another.
		for deadline := time.Now().Add(patience); errors.Is(err, fs.ErrNotExist) && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
			pipe, err = os.Open(path)
		}
		opened <- opening{pipe, err}
	}()
	select {
	case <-time.After(patience):
		return nil, ErrUnanswered
	case o := <-opened:
		if o.err != nil {
			return nil, o.err
		}
		defer o.pipe.Close()
		return io.ReadAll(o.pipe)
	}
}
