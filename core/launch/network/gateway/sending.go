package gateway

import (
	"sync"
	"time"
)

// A program may write and exit at once. What it wrote must still be sent, and be on its record.

// beginSending returns the function to call when all that the program wrote has been passed on.
func (c *call) beginSending() (done func()) {
	add := func(n int32) {
		c.sending.Add(n)
		if len(c.callers) == 1 {
			c.callers[0].sending.Add(n)
		}
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// AwaitRun is for a run whose programs have ended. It returns when its connections have nothing left to send, or patience runs out.
func (g *Gateway) AwaitRun(run *Run, patience time.Duration) { g.await(run.sending.Load, patience) }

// AwaitAll is AwaitRun for every connection.
func (g *Gateway) AwaitAll(patience time.Duration) { g.await(g.sending.Load, patience) }

func (g *Gateway) await(sending func() int32, patience time.Duration) {
	g.namespace.CatchUp()
	for deadline := time.Now().Add(patience); sending() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}
