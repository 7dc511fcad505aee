package gitparts

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// listIndexes lists the index of each work tree that the change was made in, if it stages something else.
func (p *parts) listIndexes(ctx context.Context) {
	for _, w := range p.workTrees {
		d, differs := p.Wanted.Differences.Find(p.path(w.file("index")))
		if !w.own || !differs || !p.InChange(d) {
			continue
		}
		waitForWanted := work.Start(func() string { return p.staged(ctx, p.Wanted, w) })
		now := p.staged(ctx, threeway.Version{}, w)
		wanted, base := waitForWanted(), now
		if p.Base.Differences.Has(d.Path) {
			base = p.staged(ctx, p.Base, w)
		}
		same := func(a, b string) bool { return a != "" && a == b }
		if !same(wanted, now) && !same(wanted, base) {
			conflict := p.Diverged(d.Path) && !same(base, now)
			p.add(d, threeway.About{Opaque: true, Conflict: conflict, Notes: []string{"what is staged"}})
		}
	}
}

// staged is empty for an index that is missing or cannot be read.
func (p *parts) staged(ctx context.Context, v threeway.Version, w workTree) string {
	name := p.path(w.file("index"))
	e, file := p.Entry(v, name), p.Abs(name)
	if !e.Is(disk.Regular) {
		return ""
	}
	if v.Differences.Has(name) {
		file = v.Contents.Object(e)
	}
	return p.git(w.dir).Staged(ctx, file)
}

// joinCheckouts ties HEAD and the index to their branch. One without the others would show changes that no one made.
func (p *parts) joinCheckouts(ctx context.Context) {
	for _, w := range p.workTrees {
		if !w.own {
			continue
		}
		wantedHead, nowHead := p.read(ctx, p.Wanted, w.file("HEAD")), p.read(ctx, threeway.Version{}, w.file("HEAD"))
		wantedBranch, nowBranch := gitdir.BranchOf(wantedHead), gitdir.BranchOf(nowHead)
		members := p.changes.Items.At(p.dir).Only(func(d pool.Difference) bool {
			r, inner := p.all.of(d.Path)
			part, whose := p.partOf(inner)
			isOwn := (part == checkout || part == index) && whose.dir == w.dir
			isItsBranch := part == ref && (inner == wantedBranch || inner == nowBranch)
			return r == p.repository && (isOwn || isItsBranch)
		})
		// The branch alone can go back while another is checked out.
		movedOn := !bytes.Equal(p.read(ctx, p.Base, w.file("HEAD")), nowHead) || p.base.ids[nowBranch] != p.now.ids[nowBranch]
		needsCheckout := slices.ContainsFunc(members, func(d pool.Difference) bool { return d.Path != p.path(wantedBranch) })
		p.changes.Join(p.path(w.file("HEAD")), members, movedOn && needsCheckout)
		for _, d := range members {
			p.describeCheckout(d, w, wantedHead, nowHead)
		}
	}
}

func (p *parts) describeCheckout(d pool.Difference, w workTree, wantedHead, nowHead []byte) {
	about := p.changes.Amend(d.Path)
	switch {
	case d.Path == p.path(w.file("HEAD")) && d.Was != nil && d.Now != nil:
		about.Opaque, about.Notes = true, []string{"was at " + headInWords(wantedHead) + ", and is at " + headInWords(nowHead)}
	case path.Base(path.Dir(d.Path)) == "reftable":
		about.Notes = []string{"its reftable has changed, so branches or stashes may have too"}
		if len(p.others()) > 0 {
			about.Doubt = "holds the branches of other work trees too"
		}
	}
}

func headInWords(head []byte) string {
	return cmp.Or(strings.TrimPrefix(gitdir.BranchOf(head), "refs/heads/"), short(strings.TrimSpace(string(head))))
}
