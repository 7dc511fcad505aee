// Package lender is the host's side of a lend: work that the keeper does for one launch,
// with the user's credentials and no terminal. It reads git's set-up once, before the
// run starts. After that it opens nothing in the repository, which the run can write:
// whatever needs the repository is a task for the borrower, inside the space.
package lender

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"example.com/quarters/core/home/hostgit"
	"example.com/quarters/core/launch/lend/wire"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/platform/disk"
)

type lender struct {
	wire.Terms
	self     string // this program
	git      string
	gitCore  string // where git's helpers are
	project  hostgit.Project
	signer   *signer // nil unless signatures are lent
	calls    atomic.Int64
	account  account
	recorder recorder
}

// Begin reads the host's set-up, and serves the run until end is called. That returns what the user should hear.
// Meanwhile the process's working directory is the lender's own.
func Begin(terms wire.Terms) (ready wire.Ready, end func() (remarks []string), err error) {
	l := &lender{Terms: terms, recorder: recorder{doings: record.Doings(terms.Doings)}}
	ctx, cancelCalls := context.WithCancel(context.Background())
	var stopListening func()
	if ready, err = l.makeFiles(); err == nil {
		stopListening, err = wire.Listen(string(l.Shared)+"/"+wire.Socket, func(conn *wire.Conn) { l.answer(ctx, conn, l.Supervisor, l.dispatch) })
	}
	if err != nil {
		cancelCalls()
		return ready, nil, errors.Join(err, l.clearAway())
	}
	return ready, func() []string {
		cancelCalls()
		awaitCalls(stopListening)
		if err := l.clearAway(); err != nil {
			l.account.add("The lend did not end cleanly: %v", err)
		}
		return l.account.remarks()
	}, nil
}

// awaitCalls gives up on a call that is stuck writing to a program that was left behind.
func awaitCalls(stopListening func()) {
	stopped := make(chan struct{})
	go func() {
		stopListening()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(3 * time.Second):
	}
}

func (l *lender) clearAway() error {
	return errors.Join(os.Chdir("/"), disk.RemoveTree(string(l.Shared)), disk.RemoveTree(string(l.Private)))
}

// answer serves one call, if it is from a descendant of the process callersBelow.
func (l *lender) answer(ctx context.Context, conn *wire.Conn, callersBelow int, handle func(*call) wire.Result) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, conn.Close)
	c := &call{ctx: ctx, conn: conn}
	files, err := conn.Receive(&c.Call)
	if err != nil {
		return
	}
	c.files = files
	go func() { conn.AwaitClose(); cancel() }()
	var result wire.Result
	switch {
	// Before Linux 7.1, Landlock lets any launch connect. Seatbelt does not, and on macOS no orphan can be traced.
	case runtime.GOOS == "linux" && !conn.ComesFrom(callersBelow):
		result = wire.Failure("a lend serves only the programs of its own launch")
	case len(files) > 0 && !areThreePipes(files):
		result = wire.Failure("a lend takes only pipes for its input and output")
	default:
		result = handle(c)
	}
	files.Close()
	_ = conn.Send(wire.Call{Kind: wire.Done, Result: result}) // the caller may be gone
}

func areThreePipes(files wire.Files) bool {
	return len(files) == 3 && !slices.ContainsFunc(files, func(file *os.File) bool { return !wire.IsPipe(file) })
}

func (l *lender) dispatch(c *call) wire.Result {
	switch c.Kind {
	case wire.Connect:
		return l.connect(c)
	case wire.Sign:
		return l.sign(c)
	case wire.Command:
		return l.runCommand(c)
	}
	return wire.Failure("a lend cannot %q", c.Kind)
}

// refuse tells the borrower why not, and the user when the run ends.
func (l *lender) refuse(format string, args ...any) wire.Result {
	result := wire.Failure(format, args...)
	l.account.refused(result.Problem)
	return result
}

// notLent leaves the borrower to try by itself. Only if that fails has it been refused anything.
func (l *lender) notLent(c *call, format string, args ...any) wire.Result {
	if !c.Failed {
		return wire.Result{NotLent: true}
	}
	return l.refuse(format, args...)
}
