package checkpoint

import (
	"context"
	"slices"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/gitparts"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
)

// Reach says how far from a checkpoint the changes go that are to be found.
type Reach int

// The reaches.
const (
	// ToItsEnd is up to the run's end, as its record has it. A run whose record has none counts as going on.
	ToItsEnd Reach = iota
	// ToUnseenEnd is for a run that has lost its watcher, and whose record does not say so yet.
	ToUnseenEnd
	// ToNow is all that has changed since, whoever did it.
	ToNow
)

// Query asks what has changed.
type Query struct {
	Start Checkpoint
	Reach Reach
	// NameCommits has a branch's notes name the commits that would leave it.
	NameCommits bool
}

// Traced is the answer.
type Traced struct {
	Trees   []Comparison // those with changes
	Unsaved []Unsaved
}

// Matters reports whether the run did more than what an agent does to its own files all day.
func (t Traced) Matters() bool {
	return len(t.Unsaved) > 0 || slices.ContainsFunc(t.Trees, Comparison.Matters)
}

// Trace finds what a run has changed, and what is still so.
func (x Context) Trace(ctx context.Context, q Query) (traced Traced, err error) {
	t := x.newTracing(q)
	looksAtUnsaved := !t.whole && q.Start.EndNumber == 0
	err = x.eachTree(ctx, q.Start, func(l *comparing, found Comparison) error {
		if looksAtUnsaved {
			traced.Unsaved = append(traced.Unsaved, l.changedUnsaved(ctx, q.Start, found.Tree)...)
		}
		if len(found.Differences) == 0 {
			return nil
		}
		if err := t.trace(ctx, l, &found); err != nil {
			return q.Start.Damaged(x.Space, err)
		}
		if len(found.Changes.Items)+len(found.Traffic) > 0 {
			traced.Trees = append(traced.Trees, found)
		}
		return nil
	})
	if !t.whole && !looksAtUnsaved {
		traced.Unsaved = q.Start.Unsaved
	}
	return traced, err
}

// tracing is a Trace under way.
type tracing struct {
	Context
	Query
	whole  bool // everything since the start counts
	unseen bool // nothing saw the run end
}

func (x Context) newTracing(q Query) tracing {
	return tracing{Context: x, Query: q, whole: q.Reach == ToNow || q.Start.HasNoEnd(), unseen: q.Start.EndUnknown || q.Reach == ToUnseenEnd}
}

// trace fills in the changes of one tree.
func (t tracing) trace(ctx context.Context, l *comparing, found *Comparison) (err error) {
	three := threeway.Tree{Root: string(found.Path), Now: found.Now, Wanted: found.Version()}
	// Nothing of anyone's is left to lose in a project that is gone.
	isGone := found.Role == Project && len(found.Now) == 0
	t.whole = t.whole || isGone
	if t.whole {
		three.Wanted = t.withVouchedCode(ctx, l, *found)
	} else if t.Start.EndNumber != 0 {
		var known bool
		three.Base, known = l.other(ctx, t.Start.EndNumber)
		t.unseen = !known
	}
	found.Changes, found.Traffic, err = t.changes(ctx, *found, three)
	if err != nil {
		return err
	}
	if !isGone && t.Reach != ToNow {
		t.dropTakenBack(ctx, found)
	}
	t.doubtMovedUnsaved(*found)
	if t.whole {
		return ctx.Err()
	}
	return t.doubt(ctx, l, found)
}

// changes lists what leads from a base back to the start.
func (t tracing) changes(ctx context.Context, found Comparison, three threeway.Tree) (c *threeway.Changes, traffic pool.Differences, err error) {
	if found.Role == Agent {
		c, traffic = t.agentsChanges(ctx, found, three)
		return c, traffic, nil
	}
	options := gitparts.Options{Host: t.Host, NameCommits: t.NameCommits}
	for _, root := range t.Start.Roots() {
		options.Tops = append(options.Tops, string(root.Path))
	}
	repositories := gitparts.Open(ctx, three, statefile.Paths(found.GitDirs), options)
	c = threeway.New(three, repositories.IsPlain)
	repositories.MarkCode(ctx, c, t.whole)
	if err := repositories.AddTo(ctx, c); err != nil {
		return nil, nil, err
	}
	markGitFiles(c)
	c.LeaveOpen(c.JoinDatabases())
	if t.whole {
		c.DropDoubts()
	}
	for _, dir := range gitparts.JoinNew(c) {
		if t.Reach == ToNow {
			c.Amend(dir).Doubt = "is a repository, whose commits would go with it"
		}
	}
	t.dropCovered(found, c)
	if t.Start.Off {
		// Of a git directory, such a checkpoint holds too little to bring anything back.
		c.Drop(func(d pool.Difference) bool {
			_, _, inGit := found.GitDirOf(d.Path)
			return !c.About(d.Path).RunsCode && (inGit || d.Now == nil)
		})
	}
	return c, nil, nil
}
