package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/quarters/core/space"
)

// RecordReturn saves the trees at the moment when a launch returns and programs of its run stay.
// The user is back at work from then on, so what changes later may be theirs. It returns what has changed so far.
func (x Context) RecordReturn(ctx context.Context, start *Checkpoint) ([]Comparison, error) {
	traced, err := x.Trace(ctx, Query{Start: *start})
	if err != nil {
		return nil, err
	}
	start.Unsaved = traced.Unsaved
	returned, err := x.Save(ctx, traced.toSave(start, Return))
	if err != nil {
		return traced.Trees, err
	}
	start.ReturnNumber = returned.Number
	return traced.Trees, start.Rewrite(x.Space)
}

// RecordEnd saves the trees at the moment when a run's last program has ended, and returns what the run changed.
func (x Context) RecordEnd(ctx context.Context, start *Checkpoint) ([]Comparison, error) {
	traced, err := x.Trace(ctx, Query{Start: *start})
	if err != nil {
		return nil, err
	}
	start.Unsaved = traced.Unsaved
	// A run that was taken back while it lasted is still the last one, or the next restore would go for the one before.
	if !traced.Matters() && len(start.TakenBack) == 0 {
		return traced.Trees, start.RecordIdle(x.Space)
	}
	end, err := x.Save(ctx, traced.toSave(start, End))
	if err != nil {
		return traced.Trees, err
	}
	start.EndNumber, start.EndedUnixNS = end.Number, time.Now().UnixNano()
	return traced.Trees, start.Rewrite(x.Space)
}

// toSave asks for the next checkpoint of a run that has just been traced.
func (t Traced) toSave(start *Checkpoint, kind Kind) Saving {
	s := start.Another(kind)
	for _, found := range t.Trees {
		s.Objects = cmp.Or(s.Objects, found.Saved.Pool())
	}
	return s
}

// RecordUnknownEnd closes the record of a run that ended while nothing watched it.
func (c *Checkpoint) RecordUnknownEnd(sp space.Space) error {
	c.EndUnknown, c.EndedUnixNS = true, time.Now().UnixNano()
	return c.Rewrite(sp)
}

// RecordIdle closes the record of a run that changed nothing. It is deleted if an earlier checkpoint holds the same.
func (c *Checkpoint) RecordIdle(sp space.Space) (err error) {
	if c.ReturnNumber != 0 && Load(sp, c.ReturnNumber).Repeats {
		err = remove(sp, c.ReturnNumber)
		c.ReturnNumber = 0
	}
	if c.Repeats && c.ReturnNumber == 0 {
		return errors.Join(err, remove(sp, c.Number))
	}
	c.Idle, c.EndedUnixNS = true, time.Now().UnixNano()
	return errors.Join(err, c.Rewrite(sp))
}
