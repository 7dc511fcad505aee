package checkpoint

import (
	"context"
	"path"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/gitdir"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// markGitFiles marks each work tree's .git file that has changed, since it names the repository whose hooks and config count.
func markGitFiles(c *threeway.Changes) {
	for _, d := range c.Items {
		if path.Base(d.Path) == ".git" && d.Was != nil && d.Now.IsLeaf() {
			about := c.Amend(d.Path)
			about.RunsCode, about.Notes = true, []string{"names the repository whose hooks and config git uses"}
		}
	}
}

// isStillThere reports whether the path is the file or directory that was covered.
func (c Covered) isStillThere() bool {
	info, _ := disk.Lookup(string(c.Path))
	if info == nil {
		return false
	}
	stamp := disk.StampOf(info)
	return stamp.Inode == c.Inode && (info.IsDir() || stamp.CTime == c.CTime)
}

// dropCovered drops the changes that the run cannot have made, since it had the layer's version of those paths.
// One that is gone altogether does come back.
func (t tracing) dropCovered(found Comparison, c *threeway.Changes) {
	covered := map[string]bool{}
	for _, each := range t.Start.Covered {
		rel, inside := disk.Below(string(each.Path), string(found.Path))
		// With no one watching, a cover may have been lost since it was last noted.
		if inside && found.Now.Has(rel) && (!t.unseen || each.isStillThere()) {
			covered[rel] = true
		}
	}
	c.Drop(func(d pool.Difference) bool { return pathtable.AtOrBelow(covered, d.Path) })
}

// runsCodeIn reports whether a path of a tree is a hook or a setting of git's or an agent's.
func (x Context) runsCodeIn(t Tree, path string) bool {
	if t.Role == Agent {
		return x.runsCode(t.Abs(path))
	}
	_, inner, inGit := t.GitDirOf(path)
	return inGit && gitdir.RunsCode(inner)
}

// withVouchedCode is the saved tree, with the hooks and settings that it had before any run that was under way then.
// A checkpoint from the middle of a run holds what that run planted, which must not come back as if it were the user's.
func (t tracing) withVouchedCode(ctx context.Context, l *comparing, found Comparison) threeway.Version {
	version := found.Version()
	earliest := t.earliestRunAt(t.Start, found.Root)
	isOfNoRun := t.Start.Kind == Restore || t.Start.Kind == Undo || t.Start.Kind == Upgrade
	if isOfNoRun || earliest == t.Start.Number {
		return version
	}
	isCode := func(d pool.Difference) bool {
		return t.runsCodeIn(found.Tree, d.Path) && (d.Was.IsLeaf() || d.Now.IsLeaf())
	}
	before, known := l.other(ctx, earliest)
	if !known {
		version.Differences = version.Differences.Only(func(d pool.Difference) bool { return !isCode(d) || d.Was == nil })
		return version
	}
	// What the earlier checkpoint has in a directory that the later one lacks has nowhere to go.
	vouched := before.Differences.Only(func(d pool.Difference) bool {
		parent, differs := found.Differences.Find(pathtable.Parent(d.Path))
		hasPlace := parent.Was.Is(disk.Directory) || (!differs && found.Now.Has(pathtable.Parent(d.Path)))
		return isCode(d) && (d.Was == nil || hasPlace)
	})
	version.Differences = version.Differences.Only(func(d pool.Difference) bool { return !isCode(d) }).With(vouched)
	version.Contents = twoContents{Contents: version.Contents, other: before.Contents, ofOther: vouched}
	return version
}

// earliestRunAt gives the first checkpoint of the earliest run in a tree that was under way when another checkpoint was made, or zero.
func (x Context) earliestRunAt(at Checkpoint, root Root) (number int) {
	all, _ := All(x.Space) // with none, nothing is vouched for
	for c := range all {
		wasUnderWay := c.Number <= at.Number && (c.EndedUnixNS == 0 || c.EndedUnixNS >= at.CreatedUnixNS)
		if c.Kind == Launch && wasUnderWay && c.Off == at.Off && c.Holds(string(root.Path)) {
			number = c.Number
		}
	}
	return number
}

// twoContents reads some paths from another version.
type twoContents struct {
	threeway.Contents
	other   threeway.Contents
	ofOther pool.Differences
}

func (c twoContents) of(e *tree.Entry) threeway.Contents {
	if e != nil && c.ofOther.Has(e.Path) {
		return c.other
	}
	return c.Contents
}

func (c twoContents) Size(e *tree.Entry) int64      { return c.of(e).Size(e) }
func (c twoContents) Sum(e *tree.Entry) pool.Digest { return c.of(e).Sum(e) }
func (c twoContents) Object(e *tree.Entry) string   { return c.of(e).Object(e) }

func (c twoContents) Read(ctx context.Context, e *tree.Entry, limit int64) ([]byte, error) {
	return c.of(e).Read(ctx, e, limit)
}

func (c twoContents) WriteFile(ctx context.Context, e *tree.Entry, path string) error {
	return c.of(e).WriteFile(ctx, e, path)
}
