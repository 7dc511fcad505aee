package project

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
)

// Undo takes the last restore back, unless the user has changed its paths since.
func Undo(ctx context.Context, store space.Store, sp space.Space, dir string, report work.Progress) (Result, error) {
	l, release, err := openLeased(store, sp)
	if err != nil {
		return Result{}, err
	}
	defer release()
	all, err := Listed(sp, dir)
	if err != nil {
		return Result{}, err
	}
	last := slices.IndexFunc(all, checkpoint.Checkpoint.CanBeUndone)
	if last < 0 {
		return Result{}, fault.New(fault.NotFound, "nothing has been restored from %q", sp.Name).
			WithHint("see the checkpoints with: quarters project %s log", sp.Name)
	}
	p, err := sinceRestore(ctx, l, all[last])
	if err != nil {
		return Result{}, err
	}
	p.dir = dir
	r := &restoring{Changes: p, layer: l, kind: checkpoint.Undo, report: report, result: Result{From: p.Checkpoint.Number}}
	if err := r.chooseRestored(ctx, all[:last]); err != nil {
		return Result{}, err
	}
	if len(p.trees) == 0 {
		return r.result, checkpoint.MarkUndone(sp, p.Checkpoint.Number)
	}
	err = r.carryOut(ctx)
	return r.result, err
}

// sinceRestore compares a restore's own checkpoint with the paths that it wrote, file by file.
func sinceRestore(ctx context.Context, l *layer.Layer, backup checkpoint.Checkpoint) (*Changes, error) {
	x, err := runs.Checkpoints(l)
	if err != nil {
		return nil, err
	}
	changed, err := x.Compare(ctx, backup)
	if err != nil {
		return nil, err
	}
	var traced checkpoint.Traced
	tops := pathtable.SetOf(statefile.Paths(backup.Restored))
	for _, found := range changed {
		replacedWhole := map[string]bool{}
		for _, d := range found.Differences {
			if tops[found.Abs(d.Path)] && (d.Was == nil || d.Now == nil || d.Was.Mode.Type() != d.Now.Mode.Type()) {
				replacedWhole[d.Path] = true
			}
		}
		three := threeway.Tree{Root: string(found.Path), Now: found.Now, Wanted: found.Version()}
		found.Changes = threeway.New(three, func(path string) bool { return tops[found.Abs(path)] || pathtable.AtOrBelow(replacedWhole, path) })
		found.Changes.LeaveOpen(found.Changes.JoinDatabases())
		if len(found.Changes.Items) > 0 {
			traced.Trees = append(traced.Trees, found)
		}
	}
	return arrange(l, x, backup, traced), nil
}

// chooseRestored chooses all that the restore wrote, unless something else has touched it since.
func (r *restoring) chooseRestored(ctx context.Context, later []checkpoint.Checkpoint) error {
	var newer []string
	for _, t := range r.trees {
		for _, d := range t.Changes.Items {
			about := t.Changes.About(d.Path)
			if about.InUse {
				return fault.New(fault.SpaceActive, "%s %s, so nothing was undone", r.name(t.Abs(about.Group)), about.Obstacle).
					WithHint("try again when that has closed it")
			}
			if d.Now.IsLeaf() && !about.Virtual && r.touchedSince(d.Now, later) && !r.stagesTheSame(ctx, t, d) {
				newer = append(newer, r.name(t.Abs(d.Path)))
			}
		}
		r.chosen = append(r.chosen, t.Changes.Items)
	}
	if len(newer) > 0 {
		return fault.New(fault.Conflict, "you have changed %s since the restore, so nothing was undone", human.List(newer, 5)).
			WithHint("to go back all the same: %s", r.Regardless(nil))
	}
	return nil
}

// touchedSince is false for what the restore wrote, and for what the undo of a later one did.
func (p *Changes) touchedSince(e *tree.Entry, later []checkpoint.Checkpoint) bool {
	changed, modified, restored := e.Changed.Nanoseconds(), e.Modified.Nanoseconds(), p.Checkpoint.EndedUnixNS
	return changed > restored && !slices.ContainsFunc(later, func(c checkpoint.Checkpoint) bool {
		return c.Undone && modified < restored && changed <= c.EndedUnixNS
	})
}

func (t changedTree) isGitIndex(d pool.Difference) bool {
	_, _, inGit := t.GitDirOf(d.Path)
	return inGit && path.Base(d.Path) == "index"
}

func (p *Changes) staged(ctx context.Context, index string) string {
	return gitdir.Git{Host: p.x.Host, Top: filepath.Dir(index)}.Staged(ctx, index)
}

// stagesTheSame reports an index of git's that has only been rewritten, as it is whenever git is asked something.
func (p *Changes) stagesTheSame(ctx context.Context, t changedTree, d pool.Difference) bool {
	if !t.isGitIndex(d) {
		return false
	}
	written := p.Checkpoint.Staged[statefile.Name(t.Abs(d.Path))]
	return written == "" || written == p.staged(ctx, t.Abs(d.Path))
}

// noteIndexes records what each index that a restore has written stages, so that its undo can tell whether that has changed.
func (r *restoring) noteIndexes(ctx context.Context) {
	staged := map[statefile.Name]string{}
	for i, t := range r.trees {
		for _, d := range r.edits[i].Differences {
			if r.kind == checkpoint.Restore && d.Was != nil && t.isGitIndex(d) {
				staged[statefile.Name(t.Abs(d.Path))] = r.staged(ctx, t.Abs(d.Path))
			}
		}
	}
	if len(staged) == 0 {
		return
	}
	if backup := checkpoint.Load(r.Space, r.result.Saved); backup.Damage == nil {
		backup.Staged = staged
		_ = backup.Rewrite(r.Space) // without it, an undo only trusts the index more
	}
}
