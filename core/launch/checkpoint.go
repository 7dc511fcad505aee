package launch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/copies/pool"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/planted"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/settings"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// safeguard is what keeps one layered run from costing the user a file, or leaving one that runs code.
type safeguard struct {
	roots      []checkpoint.Root
	checkpoint checkpoint.Checkpoint // its number is zero if nothing passes through
	keeper     *runs.Keeper
}

// rootsOf lists the trees that a run can write to directly: the project first, and none that is inside another.
func rootsOf(cwd string, written []string, agents []settings.Share) (roots []checkpoint.Root) {
	for _, path := range written {
		root := checkpoint.Root{Path: statefile.Name(path), Role: checkpoint.Share}
		switch info, _ := disk.Lookup(path); {
		case slices.ContainsFunc(written, func(other string) bool { return other != path && disk.Within(path, other) }):
			continue
		case ledger.IsFile(info):
			root.Path, root.Only = statefile.Name(filepath.Dir(path)), statefile.Name(filepath.Base(path))
		case !ledger.IsDir(info) || disk.Within(path, "/dev"):
			continue
		case disk.Within(cwd, path):
			root.Role = checkpoint.Project
		}
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b checkpoint.Root) int { return strings.Compare(string(a.Role), string(b.Role)) })
	for _, dir := range agents {
		if root := (checkpoint.Root{Path: statefile.Name(dir.Path), Role: checkpoint.Agent}); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// save makes the run's checkpoint, and plans to hold back what runs code in it.
func (s *session) save(l *layer.Layer, run runs.Run) (err error) {
	var guard *planted.Guard
	if s.plan.Scratch = s.scratchDir(); len(s.safe.roots) == 0 {
		guard = planted.NewGuard(l, s.plan.Covers())
	} else {
		saving := checkpoint.Saving{Roots: s.safe.roots, Checkpoint: checkpoint.Checkpoint{
			Kind: checkpoint.Launch, Command: run.Command, Directory: run.Directory,
			Skip: s.rules.CheckpointSkip, Off: s.rules.Checkpoint.Off(),
		}}
		saving.Finish = func(c *checkpoint.Checkpoint) error {
			err := planted.Hold(l, c.Trees, &s.plan)
			guard = planted.NewGuard(l, s.plan.Covers())
			c.Covered = guard.Covered()
			return err
		}
		err = s.working("Saving a checkpoint", func(ctx context.Context, report work.Progress) (err error) {
			saving.Progress = report
			s.safe.checkpoint, err = runs.Save(ctx, l, saving)
			return err
		})
	}
	if err != nil {
		s.safe.checkpoint.Number = 0
		return fault.New(fault.Of(err).Kind, "no checkpoint could be made, so nothing was started: %w", err).
			WithHint("mend the cause; or set checkpoint_skip or checkpoint with: quarters edit %s", s.Space.Name)
	}
	s.noticeUnsaved(l)
	s.safe.keeper = &runs.Keeper{Checkpoint: s.safe.checkpoint.Number, Interval: s.rules.Checkpoint.Interval(), Guard: guard}
	return nil
}

// dropCheckpoint settles the checkpoint of a launch that started nothing.
func (s *session) dropCheckpoint() error {
	c := s.safe.checkpoint
	if s.safe.checkpoint.Number = 0; c.Number == 0 {
		return nil
	}
	return c.RecordIdle(s.Space)
}

// noticeUnsaved names, when that is news, the files that the user would expect to be in the checkpoint.
func (s *session) noticeUnsaved(l *layer.Layer) {
	var names []string
	for _, t := range s.safe.checkpoint.Trees {
		for _, note := range t.LeftOut {
			if note.Reason == pool.Unreadable || note.Reason == tree.Restless {
				names = append(names, fmt.Sprintf("%s (%s)", human.Tilde(t.Abs(string(note.Path)), l.Survey().RealHome), note.Reason))
			}
		}
	}
	if len(names) > 0 && !s.safe.checkpoint.Repeats && !s.safe.checkpoint.Off {
		s.notice("Not in the checkpoint: %s.", human.List(names, 5))
	}
}

// ending is the run, once its program has ended.
func (s *session) ending() runs.Ending {
	s.safe.checkpoint.Covered = s.safe.keeper.Guard.Covered()
	return runs.Ending{Checkpoint: s.safe.checkpoint, Covered: planted.StillCovered(s.safe.checkpoint.Covered), Outlived: s.supervisor.Outlived()}
}
