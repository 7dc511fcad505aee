package checkpoint

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/space"
)

// RecordReturn saves the trees at the moment when a launch returns and programs of its run stay.
// The user is back at work from then on, so what changes later may be theirs. It returns what has changed so far.
func (x Context) RecordReturn(ctx context.Context, start *Checkpoint) ([]Comparison, error) {
	changed, err := x.Compare(ctx, *start)
	if err != nil {
		return nil, err
	}
	returned, err := x.Save(ctx, start.Another(Return))
	if err != nil {
		return changed, err
	}
	start.ReturnNumber = returned.Number
	return changed, start.Rewrite(x.Space)
}

// RecordEnd saves the trees at the moment when a run's last program has ended, and returns what the run changed.
func (x Context) RecordEnd(ctx context.Context, start *Checkpoint) ([]Comparison, error) {
	changed, err := x.Compare(ctx, *start)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(changed, Comparison.Matters) {
		return changed, start.RecordIdle(x.Space)
	}
	end, err := x.Save(ctx, start.Another(End))
	if err != nil {
		return changed, err
	}
	start.EndNumber, start.EndedUnixNS = end.Number, time.Now().UnixNano()
	return changed, start.Rewrite(x.Space)
}

// RecordUnknownEnd closes the record of a run that ended while nothing watched it.
func (c *Checkpoint) RecordUnknownEnd(sp space.Space) error {
	c.EndUnknown, c.EndedUnixNS = true, time.Now().UnixNano()
	return c.Rewrite(sp)
}

// RecordIdle closes the record of a run that changed nothing. It is deleted if an earlier checkpoint holds the same.
func (c *Checkpoint) RecordIdle(sp space.Space) error {
	if c.Repeats {
		return os.Remove(recordPath(sp, c.Number))
	}
	c.Idle, c.EndedUnixNS = true, time.Now().UnixNano()
	return c.Rewrite(sp)
}
