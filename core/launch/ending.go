package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// settle puts the run on record when its launch returns, and words the closing lines. If programs stay, the keeper takes over.
func (s *session) settle(l *layer.Layer) (review.Aftermath, error) {
	watch, left := s.safe.watch, s.remaining()
	if err := l.Lock(); err != nil {
		return review.Aftermath{}, err
	}
	var after review.Aftermath
	settled, err := watch.Settle(l, left)
	if err == nil {
		after, err = review.Summarize(l, settled)
	}
	if lapse := watch.Lapse(); lapse != nil {
		after.Remarks = append(after.Remarks, fmt.Sprintf("The latest checkpoint during the run failed: %v.", lapse))
	}
	if line := project.Closing(context.Background(), l, settled.Checkpoint, settled.Changed); line != "" {
		after.Remarks = append(after.Remarks, line)
	}
	if len(left.Programs) > 0 {
		after.Remarks = append(after.Remarks, fmt.Sprintf("Still running: %s. The run lasts until that ends; to end it: quarters stop %s",
			human.List(left.Tops(), 5), s.Space.Name))
		err = errors.Join(err, s.keeper.TakeOver(s.Store, s.Space, watch, left.Programs))
	}
	return after, err
}

// remaining finds what the program has left running. What ends by itself within a moment, as git's upkeep does, is waited for.
func (s *session) remaining() (left runs.Remaining) {
	const moment, pause = 50 * time.Millisecond, 5 * time.Millisecond
	for deadline := time.Now().Add(moment); s.supervisor.Outlived(); time.Sleep(pause) {
		left = s.safe.watch.ID.Remaining(s.Space, proc.Children(os.Getpid()))
		if len(left.Programs) == 0 || time.Now().After(deadline) {
			return left
		}
	}
	return runs.Remaining{}
}
