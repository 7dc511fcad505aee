package project

import (
	"cmp"
	"context"
	"math"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// beyondGit counts the files whose earlier version is not the one in the commit that was checked out.
func (t changedTree) beyondGit(ctx context.Context, p *Changes, files pool.Differences) (count int) {
	earlier := files.Only(func(d pool.Difference) bool { return d.Was.IsLeaf() })
	if len(earlier) == 0 {
		return 0
	}
	blobs := gitdir.Git{Host: p.x.Host, Top: string(t.Path)}.Blobs(ctx, p.headAtStart(ctx, string(t.Path)))
	isCommitted := func(d pool.Difference) bool {
		if blobs[d.Path] == "" || t.Changes.About(d.Path).Virtual {
			return false
		}
		data, err := t.Saved.Read(ctx, d.Was, linediff.MaxBytes)
		return err == nil && gitdir.IsBlob(blobs[d.Path], data)
	}
	for _, committed := range work.Map(earlier, isCommitted) {
		if !committed {
			count++
		}
	}
	return count
}

// headAtStart names the commit that a work tree had checked out when the run began.
func (p *Changes) headAtStart(ctx context.Context, top string) string {
	link, linked := gitdir.Follow(top)
	if !linked {
		link = gitdir.Link{Dir: top + "/.git", Common: top + "/.git"}
	}
	head := p.readAtStart(ctx, link.Dir+"/HEAD")
	id := strings.TrimSpace(string(head))
	if branch := gitdir.BranchOf(head); branch != "" {
		loose := strings.TrimSpace(string(p.readAtStart(ctx, link.Common+"/"+branch)))
		id = cmp.Or(loose, gitdir.ParsePackedRefs(p.readAtStart(ctx, link.Common+"/packed-refs")).ID(branch))
	}
	return cmp.Or(id, "HEAD")
}

// readAtStart gives nothing for a file that was not there, or cannot be read. One that is in no changed tree is as it was.
func (p *Changes) readAtStart(ctx context.Context, path string) []byte {
	for _, t := range p.trees {
		if rel, inside := disk.Below(path, string(t.Path)); inside {
			data, _ := t.Changes.Read(ctx, t.Changes.Wanted, rel, math.MaxInt32)
			return data
		}
	}
	data, _ := disk.Read(path, math.MaxInt32)
	return data
}
