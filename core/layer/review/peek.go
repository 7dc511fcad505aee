package review

import (
	"context"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/planted"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
)

// Peek is Open for a command that only looks, such as status. It finishes nothing, and writes no
// agent state back. It reads no new file; Search does.
func Peek(store space.Store, sp space.Space) (*Review, []AgentEdit, error) {
	l, err := layer.OpenToRead(store, sp)
	if err != nil {
		return nil, nil, err
	}
	defer l.Close()
	found, err := l.ScanToRead()
	if err != nil {
		return nil, nil, err
	}
	r, err := from(l, found)
	if err != nil {
		return nil, nil, err
	}
	edits, err := peekAtEdits(l, r)
	r.InEffect = len(edits)
	r, err = r.arranged(err)
	return r, edits, err
}

// peekAtEdits includes the edits of a run that ended unseen, which are in effect though not yet on record.
func peekAtEdits(l *layer.Layer, r *Review) ([]AgentEdit, error) {
	activity, err := l.Activity()
	abandoned := activity.Unsettled && !activity.Busy
	if err != nil || r.InEffect == 0 && !abandoned {
		return nil, err
	}
	var unreported []planted.Planted
	if abandoned {
		if unreported, err = runs.Unreported(l); err != nil {
			return nil, err
		}
	}
	edits, err := planted.Edits(context.Background(), l, unreported)
	if err != nil {
		return nil, err
	}
	return describeEdits(l, edits, nil)
}
