package gitparts

import (
	"context"
	"path"
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/platform/disk"
)

// MarkCode marks the items by which git can be made to run a command, and lists those that no other part stands for.
// Unless whole is set, a config counts only for its keys that are not known to be harmless.
func (all Repositories) MarkCode(ctx context.Context, c *threeway.Changes, whole bool) {
	var added pool.Differences
	harmless := map[string]bool{}
	for _, r := range all {
		for _, d := range c.Wanted.Differences.At(r.dir) {
			_, inner := all.of(d.Path)
			isChangedFile := d.Now.IsLeaf() && r.holds(d.Path) && c.InChange(d)
			mayRunCode := gitdir.RunsCode(inner) || gitdir.IsRebasePlan(inner)
			if !isChangedFile || !mayRunCode {
				continue
			}
			about := c.Amend(d.Path)
			about.Conflict = about.Conflict || c.Diverged(d.Path)
			note := r.whatItRuns(ctx, c, d, inner, whole)
			if note == "" {
				harmless[d.Path] = gitdir.IsConfig(inner) && !whole
				continue
			}
			about.RunsCode, about.Notes = true, []string{note}
			if _, w := r.partOf(inner); !w.own && gitdir.IsRebasePlan(inner) {
				about.Doubt = "belongs to another work tree"
			}
			added = append(added, d)
		}
	}
	c.Add(added)
	c.Drop(func(d pool.Difference) bool { return harmless[d.Path] })
}

// whatItRuns is empty for a change that git makes in the course of a day.
func (r *repository) whatItRuns(ctx context.Context, c *threeway.Changes, d pool.Difference, inner string, whole bool) string {
	wanted, _, now, err := c.Texts(ctx, d.Path)
	isText := err == nil && d.Now.Is(disk.Regular)
	switch {
	case gitdir.IsConfig(inner):
		format := codekeys.Git(gitdir.OfSubmodule(c.Abs(d.Path)))
		if whole && isText && !format.ChangesCode(wanted, now) {
			return ""
		}
		if !whole && !c.ByKeys(ctx, d, format) {
			return ""
		}
		return "has keys that can run code, or redirect a push"
	case gitdir.IsRebasePlan(inner):
		known := gitdir.RebaseCommands(wanted)
		if isText && !slices.ContainsFunc(gitdir.RebaseCommands(now), func(command string) bool { return !slices.Contains(known, command) }) {
			return ""
		}
		return "runs commands when the rebase goes on"
	case path.Base(inner) == "commondir":
		if isLinked := path.Base(path.Dir(path.Dir(inner))) == "worktrees"; isLinked && isText && string(now) == "../..\n" {
			return ""
		}
		return "makes git use another repository's hooks and config"
	}
	return "a hook, which git runs"
}
