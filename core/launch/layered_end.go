package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/proc"
)

// afterProgram puts the run on record when its launch returns, and words the closing lines. If programs stay, the keeper takes over.
func (r *layeredLaunch) afterProgram() (after review.Aftermath, used record.Network, err error) {
	watch, left := r.watch, r.remaining()
	if err := r.layer.Lock(); err != nil {
		return after, used, err
	}
	used, ofNetwork := r.closeNetwork(len(left.Programs) > 0)
	settled, err := watch.Settle(r.layer, left)
	if err == nil {
		after, err = review.Summarize(r.layer, settled)
	}
	after.Remarks = append(after.Remarks, ofNetwork...)
	if failure := watch.CheckpointFailure(); failure != nil {
		after.Remarks = append(after.Remarks, fmt.Sprintf("The latest checkpoint during the run failed: %v.", failure))
	}
	if line := project.Closing(context.Background(), r.layer, settled.Checkpoint, settled.Changed); line != "" {
		after.Remarks, after.ChangedProject = append(after.Remarks, line), true
	}
	if len(left.Programs) > 0 {
		after.Remarks = append(after.Remarks, fmt.Sprintf("Still running: %s. The run lasts until that ends; to end it: quarters stop %s",
			human.List(left.Tops(), 5), r.Space.Name))
		err = errors.Join(err, r.keeper.TakeOver(r.Store, r.Space, watch, r.terms(), left.Programs, r.limit.member))
	}
	return after, used, err
}

// remaining finds what the program has left running. What ends by itself within a moment, as git's upkeep does, is waited for.
func (r *layeredLaunch) remaining() (left runs.Remaining) {
	const moment, pause = 50 * time.Millisecond, 5 * time.Millisecond
	for deadline := time.Now().Add(moment); r.supervisor.Outlived(); time.Sleep(pause) {
		left = r.watch.ID.Remaining(r.Space, proc.Children(os.Getpid()))
		if len(left.Programs) == 0 || time.Now().After(deadline) {
			return left
		}
	}
	return runs.Remaining{}
}
