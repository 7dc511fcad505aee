package launch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/held"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space/hostenv"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// safeguard is what keeps one layered run from costing the user a file, or leaving one that runs code.
type safeguard struct {
	logins []string // that are carried both ways
	roots  []checkpoint.Root
	watch  *runs.Watch // nil until the run is about to start
}

// rootsOf lists the trees that a run can write to directly: the project first, and none that is inside another.
func rootsOf(cwd string, written, agents []string) (roots []checkpoint.Root) {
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
		inAnother := slices.ContainsFunc(agents, func(other string) bool { return other != dir && disk.Within(dir, other) })
		if root := (checkpoint.Root{Path: statefile.Name(dir), Role: checkpoint.Agent}); !inAnother && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// beginRun makes the run's checkpoint and its note, and marks its processes.
func (s *session) beginRun(l *layer.Layer, env hostenv.Env) (err error) {
	run := s.describe(l)
	watch := &runs.Watch{ID: runs.NextID(l), Interval: s.rules.Checkpoint.Interval(), Written: statefile.Names(s.written)}
	s.plan.Scratch, s.plan.Mark = s.scratchDir(), watch.ID.Mark(s.Space)
	env[hostenv.RunVar] = s.plan.Mark
	if watch.Note, err = runs.Begin(l, watch.ID, run); err != nil {
		return err
	}
	s.safe.watch = watch
	watch.NoteLogins(s.safe.logins)
	if len(s.safe.roots) == 0 {
		watch.Covers = held.NewCovers(l, s.plan.Covers())
		return nil
	}
	first, err := s.save(l, run)
	if err != nil {
		return fault.New(fault.Of(err).Kind, "no checkpoint could be made, so nothing was started: %w", err).
			WithHint("mend the cause; or set checkpoint_skip or checkpoint with: quarters edit %s", s.Space.Name)
	}
	watch.Checkpoint = first.Number
	s.noticeUnsaved(l, first)
	return nil
}

// save makes the run's first checkpoint, and plans to hold back what runs code in it.
func (s *session) save(l *layer.Layer, run runs.Run) (first checkpoint.Checkpoint, err error) {
	watch := s.safe.watch
	saving := checkpoint.Saving{Roots: s.safe.roots, Checkpoint: checkpoint.Checkpoint{
		Kind: checkpoint.Launch, Command: run.Command, Directory: run.Directory,
		Skip: s.rules.CheckpointSkip, Off: s.rules.Checkpoint.Off(),
	}}
	saving.Finish = func(c *checkpoint.Checkpoint) error {
		err := held.Plan(l, c.Trees, &s.plan)
		watch.Covers = held.NewCovers(l, s.plan.Covers())
		c.PID, c.Covered = int(watch.ID), watch.Covers.Intact()
		return err
	}
	err = s.working("Saving a checkpoint", func(ctx context.Context, report work.Progress) (err error) {
		saving.Progress = report
		first, err = runs.Save(ctx, l, saving)
		return err
	})
	return first, err
}

// cancelRun takes back what beginRun did, for a launch that has started nothing.
func (s *session) cancelRun(l *layer.Layer) error {
	watch := s.safe.watch
	if watch == nil {
		return nil
	}
	s.safe.watch = nil
	return watch.Cancel(l)
}

// noticeUnsaved names, when that is news, the files that the user would expect to be in the checkpoint.
func (s *session) noticeUnsaved(l *layer.Layer, first checkpoint.Checkpoint) {
	var names []string
	for _, t := range first.Trees {
		for _, note := range t.LeftOut {
			if note.Reason.IsUnexpected() {
				names = append(names, fmt.Sprintf("%s (%s)", human.Tilde(t.Abs(string(note.Path)), l.Survey().RealHome), note.Reason))
			}
		}
	}
	if len(names) > 0 && !first.Repeats && !first.Off {
		s.notice("Not in the checkpoint: %s.", human.List(names, 5))
	}
}
