// Package held keeps a run from leaving, in a git directory that passes through, a hook or a setting that
// runs code on the host later. Wherever there are mounts, the run has the layer's copies of those in
// their place, so its changes wait for review. What no mount can cover is marked among the project's changes.
package held

import (
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/sandbox"
)

// Plan covers the hooks and config of the git directories in a checkpoint's trees.
func Plan(l *layer.Layer, trees []checkpoint.Tree, plan *sandbox.Plan) error {
	if plan.Empty() || !l.Choice().CanHoldBack() {
		return nil
	}
	gitDirs := writableGitDirs(trees, plan.Policy)
	if err := l.ShowGitDirsToo(gitDirs); err != nil {
		return err
	}
	for _, gitDir := range gitDirs {
		holdable := l.Ledger.HeldBack().Places(statefile.Name(inventory.HeldPlace(gitDir)))
		for _, name := range gitdir.Covered {
			path := gitDir + "/" + name
			if err := cover(l, path, slices.Contains(holdable, inventory.HeldPlace(path)), plan); err != nil {
				return err
			}
		}
	}
	return l.Ledger.Save()
}

func writableGitDirs(trees []checkpoint.Tree, policy sandbox.Policy) (dirs []string) {
	for _, t := range trees {
		for _, dir := range t.GitDirs {
			if path := t.Abs(string(dir)); letsThrough(policy, path) {
				dirs = append(dirs, path)
			}
		}
	}
	return dirs
}

// cover plans for one path. If the layer has no version of it to show, it is read-only.
func cover(l *layer.Layer, path string, holdable bool, plan *sandbox.Plan) error {
	actual, _ := disk.Lookup(path)
	if (!ledger.IsDir(actual) && !ledger.IsFile(actual)) || !letsThrough(plan.Policy, path) {
		return nil
	}
	rel := inventory.HeldPlace(path)
	stored, _ := disk.Lookup(l.Ledger.Path(rel))
	if !holdable || (stored != nil && stored.Mode().Type() != actual.Mode().Type()) {
		plan.Policy.NoWrite = append(plan.Policy.NoWrite, path)
		return nil
	}
	if _, recorded := l.Ledger.Records()[rel]; !actual.IsDir() && stored == nil && !recorded {
		if err := l.Ledger.Rebase(rel, path); err != nil {
			return err
		}
	}
	if !actual.IsDir() {
		l.Ledger.HeldBack().Mark(rel)
	}
	plan.Held = append(plan.Held, sandbox.Held{Path: path, Version: l.SeenAt(rel), IsDir: actual.IsDir()})
	return nil
}

// letsThrough reports whether the most specific entry of a policy lets a path be written.
func letsThrough(policy sandbox.Policy, path string) bool {
	nearest := func(paths []string) (longest int) {
		for _, dir := range paths {
			if disk.Within(path, dir) {
				longest = max(longest, len(dir))
			}
		}
		return longest
	}
	return nearest(policy.Write) > max(nearest(policy.NoWrite), nearest(policy.NoAccess))
}
