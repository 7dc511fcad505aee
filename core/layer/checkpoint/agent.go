package checkpoint

import (
	"bytes"
	"context"
	"path"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/codekeys"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// Matters reports whether a traced tree shows more than what an agent does to its own files all day.
func (c Comparison) Matters() bool {
	return slices.ContainsFunc(c.Changes.Items, func(d pool.Difference) bool {
		return c.Role != Agent || c.Changes.About(d.Path).RunsCode || c.isMissed(d)
	})
}

// Losses are the changes of an agent's data that can be taken back: its deleted files, and those that were cut short or overwritten.
func (c Comparison) Losses() pool.Differences {
	return c.Changes.Items.Only(func(d pool.Difference) bool { return !c.Changes.About(d.Path).RunsCode })
}

// Missed are the losses of files that an agent would not have deleted itself.
func (c Comparison) Missed() pool.Differences { return c.Losses().Only(c.isMissed) }

func (c Comparison) isMissed(d pool.Difference) bool {
	_, isLog := sqlite.DatabaseOf(d.Path)
	// Claude Code clears its lists of things to do by itself.
	isPassing := isLog || path.Ext(d.Path) == ".lock" || path.Base(path.Dir(c.Abs(d.Path))) == "todos"
	return d.Was.IsLeaf() && !isPassing && !c.traitsOf(c.Abs(d.Path)).Has(assets.Scratch|assets.Remade|assets.Runtime)
}

// agentsChanges lists the losses among an agent's data, and the files that can run code. All else stays, since logins rotate.
func (t tracing) agentsChanges(ctx context.Context, found Comparison, three threeway.Tree) (c *threeway.Changes, traffic pool.Differences) {
	c = threeway.New(three, func(string) bool { return true })
	t.dropCovered(found, c)
	for _, d := range c.Items {
		if t.gainsCode(ctx, c, d) {
			about := c.Amend(d.Path)
			about.RunsCode, about.Notes = true, []string{"is not known as data, so the agent may run it or act on it"}
			if !t.whole {
				about.Doubt = "may be your own, or that of an agent on the host"
			}
		}
	}
	if !t.Start.Off {
		traffic = c.Items.Only(func(d pool.Difference) bool { return !c.About(d.Path).RunsCode })
	}
	databases := c.JoinDatabases()
	c.Drop(func(d pool.Difference) bool {
		about := c.About(d.Path)
		if about.Group != "" {
			d, _ = c.Wanted.Differences.Find(about.Group) // a log comes back only with its database
		}
		return !about.RunsCode && !isLoss(ctx, c, d)
	})
	if !t.whole {
		// Unlike a deletion, this is what an agent on the host does to its memory now and then.
		doubtAll(c, ".", "may have been rewritten by an agent on the host", func(d pool.Difference) bool {
			return isMemory(c.Abs(d.Path)) && d.Now.IsLeaf() && d.Now.Size > 0
		})
	}
	c.LeaveOpen(slices.DeleteFunc(databases, func(database string) bool { return !c.Items.Has(database) }))
	return c, traffic
}

// gainsCode reports a new or changed file that can run code. In a settings file, the item is narrowed to the keys that can.
func (x Context) gainsCode(ctx context.Context, c *threeway.Changes, d pool.Difference) bool {
	traits := x.Traits(c.Abs(d.Path))
	if !d.Now.IsLeaf() || !traits.Has(assets.AgentCode) {
		return false
	}
	format := codekeys.OfAgent(c.Abs(d.Path), traits)
	return format == nil || c.ByKeys(ctx, d, format)
}

// isLoss tells a file that is gone, has lost its end or has been overwritten, from a login that was rotated. A transcript only ever grows.
func isLoss(ctx context.Context, c *threeway.Changes, d pool.Difference) bool {
	switch {
	case d.Was == nil || d.Now == nil:
		return d.Was != nil
	case !d.Was.Is(disk.Regular) || !d.Now.Is(disk.Regular):
		return false
	case !isMemory(c.Abs(d.Path)) && d.Now.Size >= c.Wanted.Contents.Size(d.Was):
		return false
	case d.Now.Size == 0 || path.Ext(d.Path) == ".jsonl":
		return true
	}
	before, err := c.Read(ctx, c.Wanted, d.Path, linediff.MaxBytes)
	after, readErr := c.Read(ctx, threeway.Version{}, d.Path, linediff.MaxBytes)
	if err != nil || readErr != nil || len(before) == 0 {
		return false
	}
	return bytes.HasPrefix(before, after) || (isMemory(c.Abs(d.Path)) && !linediff.KeepsMost(before, after))
}

// isMemory reports notes that an agent builds up over many sessions. A plan is written anew in each.
func isMemory(file string) bool {
	return path.Ext(file) == ".md" && path.Base(path.Dir(file)) != "plans"
}
