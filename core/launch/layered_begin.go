package launch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/held"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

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

// beginRun writes the run's note. From here on, a launch that fails must cancel the run.
func (r *layeredLaunch) beginRun() (err error) {
	watch := &runs.Watch{ID: runs.NextID(r.layer), Interval: r.rules.Checkpoint.Interval()}
	if watch.Note, err = runs.Begin(r.layer, watch.ID, r.describe()); err != nil {
		return err
	}
	r.watch = watch
	return nil
}

// saveAndCover marks the run's processes, saves what passes through, and holds back what runs code there.
func (r *layeredLaunch) saveAndCover(env hostenv.Env) error {
	watch := r.watch
	watch.Written = statefile.Names(r.written)
	r.fence.Scratch, r.fence.Mark = r.fence.ScratchDir(), watch.ID.Mark(r.Space)
	env[hostenv.RunVar] = r.fence.Mark
	watch.NoteLogins(r.logins)
	if len(r.saved) == 0 {
		watch.Covers = held.NewCovers(r.layer, r.fence.Covers())
		return nil
	}
	first, err := r.save(r.describe())
	if err != nil {
		return fault.New(fault.Of(err).Kind, "no checkpoint could be made, so nothing was started: %w", err).
			WithHint("mend the cause; or set checkpoint_skip or checkpoint with: quarters edit %s", r.Space.Name)
	}
	watch.Checkpoint = first.Number
	r.noticeUnsaved(first)
	return nil
}

// save makes the run's first checkpoint, and plans to hold back what runs code in it.
func (r *layeredLaunch) save(run record.Run) (first checkpoint.Checkpoint, err error) {
	watch := r.watch
	saving := checkpoint.Saving{Roots: r.saved, Checkpoint: checkpoint.Checkpoint{
		Kind: checkpoint.Launch, Command: run.Command, Directory: run.Directory,
		Skip: r.rules.CheckpointSkip, Off: r.rules.Checkpoint.Off(), Unreached: statefile.Names(r.behindShutDoors()),
	}}
	saving.Finish = func(c *checkpoint.Checkpoint) error {
		err := held.Plan(r.layer, c.Trees, &r.fence.Plan)
		watch.Covers = held.NewCovers(r.layer, r.fence.Covers())
		c.PID, c.Covered = int(watch.ID), watch.Covers.Intact()
		return err
	}
	err = r.working("Saving a checkpoint", func(ctx context.Context, report work.Progress) (err error) {
		saving.Progress = report
		first, err = runs.Save(ctx, r.layer, saving)
		return err
	})
	return first, err
}

// cancelRun takes back what beginRun did, for a launch that has started nothing.
func (r *layeredLaunch) cancelRun() error {
	watch := r.watch
	if watch == nil {
		return nil
	}
	r.watch = nil
	r.limit.cancel()
	return watch.Cancel(r.layer)
}

// noticeUnsaved names, when that is news, the files that the user would expect to be in the checkpoint.
func (r *layeredLaunch) noticeUnsaved(first checkpoint.Checkpoint) {
	var names []string
	for _, t := range first.Trees {
		for _, note := range t.LeftOut {
			if note.Reason.IsUnexpected() {
				names = append(names, fmt.Sprintf("%s (%s)", human.Tilde(t.Abs(string(note.Path)), r.layer.Ledger.Survey().RealHome), note.Reason))
			}
		}
	}
	if len(names) > 0 && !first.Repeats && !first.Off {
		r.notices.add("Not in the checkpoint: %s.", human.List(names, 5))
	}
}

// describe names the run for its notes and checkpoints.
func (r *layeredLaunch) describe() record.Run {
	const longest = 2000
	cwd, _ := r.place.Dir(r.layer.Ledger.Survey().RealHome) // planning says what is wrong with it
	line := filepath.Base(cmp.Or(r.Shell, r.Space.DefaultShell))
	if len(r.Command) > 0 {
		// It is stored, and shown beside each change.
		line = human.CommandLine(secret.RedactCommand(r.Command))
	}
	return record.Run{Command: statefile.Name(line[:min(len(line), longest)]), Directory: statefile.Name(cwd), Limited: r.rules.LimitsNetwork()}
}
