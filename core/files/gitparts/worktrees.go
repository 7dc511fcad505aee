package gitparts

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// workTree is one that a repository has, or had.
type workTree struct {
	dir string // of its own records, in the repository; empty for the main one
	top string // its real path
	own bool   // the change was made in it
}

func (w workTree) file(name string) string { return path.Join(w.dir, name) }

func (r *repository) findWorkTrees(ctx context.Context) {
	main := workTree{top: filepath.Dir(r.Abs(r.dir)), own: true}
	for _, v := range []threeway.Version{r.Wanted, r.Base, {}} {
		for _, e := range r.Below(v, r.path("worktrees")) {
			dir := pathtable.Parent(r.inner(e))
			isKnown := slices.ContainsFunc(r.workTrees, func(w workTree) bool { return w.dir == dir })
			if path.Base(e.Path) != "gitdir" || pathtable.Parent(dir) != "worktrees" || isKnown {
				continue
			}
			text, _ := r.Read(ctx, v, e.Path, disk.LongestPath) // a work tree that cannot be found is no one's
			top := filepath.Dir(strings.TrimSpace(string(text)))
			if !filepath.IsAbs(top) {
				top = filepath.Join(r.Abs(r.path(dir)), top)
			}
			w := workTree{dir: dir, top: top, own: slices.Contains(r.Tops, top)}
			// A repository that is a tree by itself is there only for the linked work tree.
			r.workTrees = append(r.workTrees, w)
			if w.own && r.dir == "." {
				main.own = false
			}
		}
	}
	r.workTrees = append(r.workTrees, main)
}

func (r *repository) others() []workTree {
	return slices.DeleteFunc(slices.Clone(r.workTrees), func(w workTree) bool { return w.own })
}

func (r *repository) isInOthersEntry(path string) bool {
	return slices.ContainsFunc(r.others(), func(w workTree) bool { return disk.Within(path, r.path(w.file("modules"))) })
}

// branchesOf lists the branch that a work tree has checked out, and the one that it is rebasing.
func (p *parts) branchesOf(ctx context.Context, v threeway.Version, w workTree) []string {
	rebased := p.read(ctx, v, w.file("rebase-merge/head-name"))
	return []string{gitdir.BranchOf(p.read(ctx, v, w.file("HEAD"))), strings.TrimSpace(string(rebased))}
}

// listOthersEntries lists the other work trees that have lost the records without which git cannot be used in them.
func (p *parts) listOthersEntries() {
	for _, w := range p.others() {
		broken := slices.ContainsFunc([]string{"HEAD", "index", "gitdir", "commondir"}, func(name string) bool {
			d, differs := p.Wanted.Differences.Find(p.path(w.file(name)))
			return differs && d.Now == nil && !p.Diverged(d.Path)
		})
		if broken && p.stillExists(w) {
			about := threeway.About{Virtual: true, Loss: true, Notes: []string{"work tree " + filepath.Base(w.top) + " lost"}}
			p.add(threeway.Virtual(p.path(w.file("HEAD")), disk.Regular, true, false), about)
		}
	}
}

// stillExists is false for a work tree that was removed along with its records, unless it can come back too.
func (p *parts) stillExists(w workTree) bool {
	rel, inside := disk.Below(w.top+"/.git", p.Root)
	return w.dir == "" || disk.Exists(w.top+"/.git") || (inside && p.Entry(p.Wanted, rel) != nil)
}

func (p *parts) composeOthersEntries(isChosen func(string) bool, edits *threeway.Edits) {
	for _, w := range p.others() {
		if !isChosen(w.file("HEAD")) {
			continue
		}
		for _, part := range []part{checkout, index, entry, reflog} {
			edits.Take(p.differences(w.dir, part).Only(func(d pool.Difference) bool {
				_, inner := p.all.of(d.Path)
				_, whose := p.partOf(inner)
				isShared := part == reflog && w.dir == "" && inner != "logs/HEAD"
				return d.Now == nil && whose.dir == w.dir && !isShared
			})...)
		}
	}
}
