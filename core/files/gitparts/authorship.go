package gitparts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/text/human"
)

// authorship holds the signs of which work tree has moved a ref, from what each has done since the wanted version.
type authorship struct {
	*parts
	ownBranches  map[string]bool
	ownCommits   map[string]bool     // made in the work trees of the change
	checkedOutIn map[string]workTree // by branch, for the other work trees
	visited      map[string]bool     // the commits that those have moved to
	peeled       map[string]string   // the commit of each tag
}

func (p *parts) findAuthorship(ctx context.Context, pending []string) authorship {
	a := authorship{
		parts: p, ownBranches: map[string]bool{}, ownCommits: map[string]bool{},
		checkedOutIn: map[string]workTree{}, visited: map[string]bool{},
	}
	if len(pending) == 0 {
		return a
	}
	for _, w := range p.workTrees {
		if w.own {
			a.noteOwn(ctx, w)
		} else {
			a.noteOther(ctx, w)
		}
	}
	var tags []string
	for _, name := range pending {
		if strings.HasPrefix(name, "refs/tags/") && len(p.others()) > 0 {
			tags = append(tags, p.now.ids[name])
		}
	}
	if len(tags) > 0 {
		a.peeled = p.git("").Peel(ctx, tags)
	}
	return a
}

// gained lists the entries that a reflog has gained since the wanted version.
func (p *parts) gained(ctx context.Context, name string) gitdir.Reflog {
	return slices.Concat(p.log(ctx, p.Base, name), p.log(ctx, threeway.Version{}, name)).Without(p.log(ctx, p.Wanted, name))
}

func (a authorship) noteOwn(ctx context.Context, w workTree) {
	for _, branch := range slices.Concat(a.branchesOf(ctx, a.Wanted, w), a.branchesOf(ctx, a.Base, w)) {
		a.ownBranches[branch] = true
	}
	for _, e := range a.gained(ctx, w.file("logs/HEAD")) {
		if e.IsCommit() {
			a.ownCommits[e.New] = true
		}
	}
}

func (a authorship) noteOther(ctx context.Context, w workTree) {
	for _, branch := range a.branchesOf(ctx, threeway.Version{}, w) {
		a.checkedOutIn[branch] = w
	}
	for _, e := range a.gained(ctx, w.file("logs/HEAD")) {
		a.visited[e.New] = true
	}
}

// judge notes why a ref may be another work tree's. It reports false if it certainly is, and so is no part of the change.
func (a authorship) judge(ctx context.Context, name string, about *threeway.About) bool {
	wanted, now := a.wanted.ids[name], a.now.ids[name]
	if !gitdir.IsID(now) {
		return true // no one wants it lost or garbled
	}
	commit := now
	if peeled := a.peeled[now]; peeled != "" {
		commit = peeled
	}
	if w, elsewhere := a.checkedOutIn[name]; elsewhere {
		top := human.Tilde(w.top, a.Host.Home())
		about.Obstacle = fmt.Sprintf("is checked out in %s; to move it back, run there: git reset --soft %s", top, short(wanted))
		wasThere := slices.Contains(a.branchesOf(ctx, a.Base, w), name)
		movedThere := wasThere && a.log(ctx, threeway.Version{}, w.file("logs/HEAD")).Last() == now
		// The run can reach that work tree's records too, so a move that may have cost commits is never passed over.
		mayHaveLost := slices.ContainsFunc(a.gained(ctx, "logs/"+name), func(e gitdir.LogEntry) bool { return !e.KeepsWork() })
		return wanted != "" && (!movedThere || mayHaveLost)
	}
	if a.ownBranches[name] {
		return true
	}
	// Git does not record where a branch or a tag was made, so only one at a commit that was made here is known to be from here.
	unclaimed := wanted == "" && len(a.others()) > 0 && !a.ownCommits[commit]
	committedElsewhere := slices.ContainsFunc(a.gained(ctx, "logs/"+name), func(e gitdir.LogEntry) bool { return e.IsCommit() && !a.ownCommits[e.New] })
	if committedElsewhere || a.visited[commit] || unclaimed {
		about.Doubt = "may have been made in another work tree"
	}
	return true
}
