package borrower

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"example.com/quarters/core/launch/lend/wire"
)

// borrow makes a call with this process's input and output.
func (b Borrower) borrow(call wire.Call) wire.Result {
	files, finish, err := b.pipes()
	if err != nil {
		return wire.Failure("%v", err)
	}
	defer finish()
	return b.ask(call, files...)
}

// ask makes a call, and runs tasks until its result comes.
func (b Borrower) ask(call wire.Call, files ...*os.File) wire.Result {
	lender, err := wire.Dial(b.Dir + "/" + wire.Socket)
	switch {
	case errors.Is(err, fs.ErrPermission) && os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != "":
		return wire.Failure("Codex's own sandbox blocks the lend. The user can allow it by starting Codex with: -c sandbox_workspace_write.network_access=true")
	case errors.Is(err, fs.ErrPermission):
		return wire.Failure("the lend is out of reach, perhaps behind an agent's own sandbox: %v", err)
	case err != nil:
		return ended()
	}
	defer lender.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for err := lender.Send(call, files...); err == nil; {
		var task wire.Call
		var given wire.Files
		given, err = lender.Receive(&task)
		if task.Kind == wire.Done {
			return task.Result
		}
		if err == nil && len(given) > 0 {
			go doForLender(ctx, task, given[0], given[1:])
		}
	}
	return ended()
}

// pipes stands a pipe in for each of the three files that is none. finish ends the copying.
func (b Borrower) pipes() (files []*os.File, finish func(), err error) {
	files = []*os.File{b.Stdin, b.Stdout, b.Stderr}
	var finishes []func()
	for i, own := range files {
		if wire.IsPipe(own) {
			continue
		}
		if i == 2 && sameFile(b.Stdout, b.Stderr) {
			files[2] = files[1] // so that the two stay in order
			continue
		}
		r, w, err := os.Pipe()
		switch {
		case err != nil:
			return nil, nil, err
		case i == 0:
			files[i], finishes = r, append(finishes, copyInput(own, r, w))
		default:
			files[i], finishes = w, append(finishes, copyOutput(own, r))
		}
	}
	return files, func() {
		for _, finish := range finishes {
			finish()
		}
	}, nil
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return cmp.Or(firstErr, secondErr) == nil && os.SameFile(first, second)
}

// copyInput fills a pipe. finish gives a file back what was not read, which a shell's loop may be waiting for.
func copyInput(from, r, w *os.File) (finish func()) {
	// In the background, reading a terminal must end the input, and not stop the job.
	signal.Ignore(unix.SIGTTIN)
	start, _ := from.Seek(0, io.SeekCurrent)
	copied := make(chan int64, 1)
	go func() {
		defer w.Close()
		n, _ := io.Copy(w, from)
		copied <- n
	}()
	return func() {
		if info, err := from.Stat(); err == nil && info.Mode().IsRegular() {
			_ = w.SetWriteDeadline(time.Now())
			unread, _ := io.Copy(io.Discard, r)
			_, _ = from.Seek(start+<-copied-unread, io.SeekStart)
		}
	}
}

// copyOutput empties a pipe. finish takes what is left without waiting, as a daemon on the host may keep it open.
func copyOutput(to io.Writer, r *os.File) (finish func()) {
	var copying sync.WaitGroup
	copying.Go(func() {
		defer r.Close()
		_, _ = io.Copy(to, r)
		if raw, err := r.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) {
				rest := make([]byte, 1<<20) // the most that a pipe holds
				n, _ := unix.Read(int(fd), rest)
				_, _ = to.Write(rest[:max(n, 0)])
			})
		}
	})
	return func() { _ = r.SetReadDeadline(time.Now()); copying.Wait() }
}
