// Package planted keeps a run from leaving behind, in what passes through, a file that runs code
// on the host later: a git hook, a command in git's config, an agent's hooks or instructions.
//
// On the overlay such a file is covered by the layer's version, and so waits for review. One that no
// mount could cover is found by the checkpoint when the run ends, and moved to review. Where that
// cannot be done either, it is listed as in effect until the user reverts or accepts it.
package planted

import (
	"context"
	"path"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/copies/pool"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space/statefile"
	"example.com/quarters/platform/disk"
)

// Planted is a file that runs code, and that has changed since a checkpoint.
type Planted struct {
	pool.Difference
	In     *checkpoint.Comparison
	format codekeys.Format
	remade bool
}

// Path is the real one.
func (p Planted) Path() string { return p.In.Abs(p.Difference.Path) }

// Find picks the planted files from what has changed, but for those at or below the paths that a run could not reach.
func Find(ctx context.Context, x checkpoint.Context, changed []checkpoint.Comparison, covered map[string]bool) (found []Planted) {
	for i := range changed {
		for _, d := range changed[i].Differences {
			p := Planted{Difference: d, In: &changed[i]}
			if (isLeaf(d.Was) || isLeaf(d.Now)) && !pathtable.AtOrBelow(covered, p.Path()) && p.classify(x) && p.matters(ctx) {
				found = append(found, p)
			}
		}
	}
	return found
}

func isLeaf(e *tree.Entry) bool { return e != nil && !e.Is(disk.Directory) }

// classify reports whether the path is one that runs code.
func (p *Planted) classify(x checkpoint.Context) bool {
	if p.In.Role == checkpoint.Agent {
		traits := x.Traits(p.Path())
		p.format, p.remade = codekeys.OfAgent(p.Path(), traits), traits.Has(assets.Remade)
		return traits.Has(assets.AgentCode)
	}
	dir, inner, inGit := p.In.GitDirOf(p.Difference.Path)
	switch {
	case !inGit || !isLeaf(p.Now):
		return false
	case inner == "":
		return p.Was != nil && isLeaf(p.Was) // a work tree's .git file names its repository
	case !slices.Contains(p.In.GitDirs, statefile.Name(dir)):
		return false // a new repository is the run's own, and is marked among the project's changes
	}
	p.format = gitFormat(p.Path(), inner)
	return gitdir.RunsCode(inner)
}

func gitFormat(path, inner string) codekeys.Format {
	if gitdir.IsConfig(inner) {
		return codekeys.Git(gitdir.OfSubmodule(path))
	}
	return nil
}

// matters is false for a change that git or an agent makes in the course of a day.
func (p Planted) matters(ctx context.Context) bool {
	linkedTree := path.Base(p.Path()) == "commondir" && path.Base(path.Dir(path.Dir(p.Path()))) == "worktrees"
	if p.format == nil && !linkedTree {
		return true
	}
	before, after, ok := p.texts(ctx)
	if linkedTree {
		return !ok || string(after) != "../..\n"
	}
	return !ok || p.format.ChangesCode(before, after)
}

// texts reads both sides, and reports whether each is a file, or nothing.
func (p Planted) texts(ctx context.Context) (before, after []byte, ok bool) {
	var err, readErr error
	for _, e := range []*tree.Entry{p.Was, p.Now} {
		if e != nil && !e.Is(disk.Regular) {
			return nil, nil, false
		}
	}
	if before, err = p.In.Saved.Read(ctx, p.Was, ledger.MaxAgentBytes); p.Now != nil {
		after, readErr = disk.Read(p.Path(), ledger.MaxAgentBytes)
	}
	return before, after, err == nil && readErr == nil
}

// Paths lists the real paths of some planted files, but for the excepted ones and what an agent has made anew.
func Paths(found, except []Planted) (paths []string) {
	for _, p := range found {
		if (!p.remade || p.Was != nil) && !slices.ContainsFunc(except, func(other Planted) bool { return other.Path() == p.Path() }) {
			paths = append(paths, p.Path())
		}
	}
	return paths
}
