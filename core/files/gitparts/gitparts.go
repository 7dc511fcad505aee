// Package gitparts takes a git directory through a three-way change by its parts, since it is shared with other work trees.
//
// Each branch and tag is an item. HEAD, the index and the branch that is checked out go together. Objects, stashes,
// reflog entries and other work trees' records only ever come back. Hooks, config and all else are ordinary files.
package gitparts

import (
	"context"
	"math"
	"path"
	"slices"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Options say whose change it is.
type Options struct {
	Host hostenv.Host
	// Tops are the real directories that the change was made in. Any other work tree is someone else's.
	Tops []string
	// NameCommits has a branch's notes name the commits that would leave it.
	NameCommits bool
}

// Repositories are those of one tree that both the wanted version and the directory have, inner ones first.
type Repositories []*repository

type repository struct {
	threeway.Tree
	Options
	dir       string // in the tree
	workTrees []workTree
	all       Repositories
}

// Open takes the paths of the wanted version's git directories.
func Open(ctx context.Context, t threeway.Tree, dirs []string, options Options) (all Repositories) {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(dirs))) {
		r := &repository{Tree: t, Options: options, dir: dir}
		if r.isThere() && len(t.Wanted.Differences.At(dir)) > 0 {
			r.findWorkTrees(ctx)
		}
		all = append(all, r)
	}
	for _, r := range all {
		r.all = all
	}
	// The submodules of someone else's work tree are theirs too.
	for _, r := range all {
		if slices.ContainsFunc(all, func(outer *repository) bool { return outer != r && outer.isInOthersEntry(r.dir) }) {
			for i := range r.workTrees {
				r.workTrees[i].own = false
			}
		}
	}
	return all
}

func (r *repository) isThere() bool { return r.Now.Find(r.dir).Is(disk.Directory) }

// of returns the innermost repository that holds a path, and the rest of the path.
func (all Repositories) of(path string) (r *repository, inner string) {
	for _, r := range all {
		switch {
		case path == r.dir:
			return r, ""
		case r.dir == ".":
			return r, path
		}
		if inner, inside := disk.Below(path, r.dir); inside {
			return r, inner
		}
	}
	return nil, ""
}

// IsPlain reports whether a path is compared and carried over as any file is. All of a repository that is gone is.
func (all Repositories) IsPlain(path string) bool {
	r, inner := all.of(path)
	if r == nil || !r.isThere() {
		return true
	}
	part, w := r.partOf(inner)
	switch part {
	case ordinary:
		return true
	case checkout, entry:
		return w.own
	}
	return false
}

// AddTo lists the parts of each repository.
func (all Repositories) AddTo(ctx context.Context, c *threeway.Changes) error {
	for _, r := range all {
		if len(r.Wanted.Differences.At(r.dir)) == 0 {
			continue
		}
		if !r.isThere() {
			c.Join(r.dir, c.Items.At(r.dir), r.Diverged(r.dir))
			continue
		}
		p := &parts{repository: r, changes: c}
		if err := p.list(ctx); err != nil {
			return err
		}
	}
	return nil
}

// parts is one repository as it is being listed.
type parts struct {
	*repository
	changes           *threeway.Changes
	wanted, base, now refs
	added             pool.Differences
	failure           error // the first in reading a version
}

func (p *parts) list(ctx context.Context) error {
	p.wanted, p.base, p.now = p.readRefs(ctx, p.Wanted), p.readRefs(ctx, p.Base), p.readRefs(ctx, threeway.Version{})
	p.listRefs(ctx)
	p.listStashes(ctx)
	p.listLogs(ctx)
	p.listObjects()
	p.listOthersEntries()
	p.listIndexes(ctx)
	p.changes.Add(p.added)
	p.joinCheckouts(ctx)
	p.changes.Compose(p.compose)
	return p.failure
}

func (p *parts) add(item pool.Difference, about threeway.About) {
	p.added = append(p.added, item)
	*p.changes.Amend(item.Path) = about
}

// compose adds the edits for the chosen parts. Whatever goes back may need any of the objects that are missing.
func (p *parts) compose(ctx context.Context, chosen pool.Differences, edits *threeway.Edits) error {
	isPart := func(d pool.Difference) bool {
		about := p.changes.About(d.Path)
		return p.holds(d.Path) && (about.Virtual || about.Group != "")
	}
	if !slices.ContainsFunc(chosen.At(p.dir), isPart) {
		return nil
	}
	isChosen := func(inner string) bool { return chosen.Has(p.path(inner)) }
	restored := p.composeRefs(isChosen, edits)
	p.composeLogs(ctx, restored, isChosen, edits)
	p.composeStashes(ctx, isChosen, edits)
	p.composeOthersEntries(isChosen, edits)
	edits.Take(p.missingObjects()...)
	return p.failure
}

func (r *repository) path(inner string) string { return path.Join(r.dir, inner) }

func (r *repository) holds(path string) bool {
	innermost, _ := r.all.of(path)
	return innermost == r
}

// differences lists, at and below an inner path, those from the wanted version that are of one part of this repository.
func (r *repository) differences(inner string, of part) pool.Differences {
	return r.Wanted.Differences.At(r.path(inner)).Only(func(d pool.Difference) bool {
		innermost, inner := r.all.of(d.Path)
		if innermost != r {
			return false
		}
		part, _ := r.partOf(inner)
		return part == of
	})
}

// read gives nothing for a file of the directory's that cannot be read, since git could not read it either.
func (p *parts) read(ctx context.Context, v threeway.Version, inner string) []byte {
	data, err := p.Read(ctx, v, p.path(inner), math.MaxInt32)
	if err != nil && p.failure == nil && v.Differences.Has(p.path(inner)) {
		p.failure = err
	}
	return data
}

func (r *repository) git(dir string) gitdir.Git {
	return gitdir.Git{Host: r.Host, Top: r.Abs(r.path(dir))}
}

func (r *repository) inner(e *tree.Entry) string {
	if r.dir == "." {
		return e.Path
	}
	return e.Path[len(r.dir)+1:]
}
