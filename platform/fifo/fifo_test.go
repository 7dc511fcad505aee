package fifo_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/platform/fifo"
)

func TestEachOfManyReadersGetsOneWholeAnswer(t *testing.T) {
	path, answer := t.TempDir()+"/pipe", bytes.Repeat([]byte("longer than a pipe holds "), 10_000)
	stop, err := fifo.Serve(path, func(w io.Writer) { _, _ = w.Write(answer) })
	if err != nil {
		t.Fatal(err)
	}
	var readers sync.WaitGroup
	for range 20 {
		readers.Go(func() {
			if got, err := fifo.Ask(path, time.Minute); err != nil || !bytes.Equal(got, answer) {
				t.Errorf("got %d bytes of %d, and %v", len(got), len(answer), err)
			}
		})
	}
	readers.Wait()
	stop()
	if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after stop: %v", err)
	}
}

func TestAPipeThatNoOneServesIsGivenUp(t *testing.T) {
	path := t.TempDir() + "/pipe"
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := fifo.Ask(path, 10*time.Millisecond); !errors.Is(err, fifo.ErrUnanswered) {
		t.Errorf("got %v", err)
	}
}
