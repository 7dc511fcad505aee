package netns

import (
	"errors"
	"net"
	"sync"
	"time"
)

// Relay carries one connection on over another, in both directions.
type Relay struct {
	Near, Far *net.TCPConn
	// Before, if it is set, runs before anything is sent from Near to Far. It may read and send the start of that itself.
	// If it fails, both connections are reset.
	Before func() error
	// Sent and Received, if they are set, hear of each piece just before it is passed on.
	Sent, Received func(bytes int)
	// DoneSending, if it is set, is called when all that Near had to say has gone to Far, or never will.
	DoneSending func()
}

// errNotTaken says that the side which was to receive is gone.
var errNotTaken = errors.New("the receiver is gone")

// Run returns when both directions have ended, and closes both connections.
func (r Relay) Run() {
	var receiving sync.WaitGroup
	receiving.Go(func() { passEnd(r.Near, r.Far, pump(r.Near, r.Far, r.Received)) })
	var err error
	if r.Before != nil {
		err = r.Before()
	}
	if err == nil {
		err = pump(r.Far, r.Near, r.Sent)
	}
	passEnd(r.Far, r.Near, err)
	if r.DoneSending != nil {
		r.DoneSending()
	}
	receiving.Wait()
	r.Near.Close()
	r.Far.Close()
}

// passEnd passes on how one direction has ended. The connections may be closed already.
func passEnd(to, from *net.TCPConn, failure error) {
	switch {
	case failure == nil:
		_ = to.CloseWrite()
	case errors.Is(failure, errNotTaken):
		// The receiver may have said why it left, as a server does that declines an upload. The other direction delivers that.
		const patience = 5 * time.Second
		_ = from.SetWriteDeadline(time.Now().Add(patience))
	default:
		// A failure must not look like the end of the data.
		Reset(from)
		Reset(to)
	}
}

// Reset closes a connection so that its other end gets an error at once.
func Reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0) // it may be closed already
	conn.Close()
}
