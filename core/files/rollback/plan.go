package rollback

import (
	"cmp"
	"context"
	"os"

	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
)

// Complete makes a choice among the differences whole: what comes back needs its directories. It
// takes out, and returns second, what cannot be done without losing a path that is unknown or unsaved.
func (c Changes) Complete(chosen pool.Differences, unsaved map[string]bool) (doable, left pool.Differences) {
	holding := c.dirsThatMustStay(chosen, unsaved)
	blocked := map[string]bool{}
	doable = chosen.With(c.missingDirs(chosen)).Only(func(d pool.Difference) bool {
		switch {
		case blocked[pathtable.Parent(d.Path)] || (!isDir(d.Now) && pathtable.AtOrBelow(unsaved, d.Path)):
			blocked[d.Path] = true
			left = append(left, d)
		case !isDir(d.Now) || isDir(d.Was) || !holding[d.Path]:
			return true
		case d.Was != nil:
			left = append(left, d)
		}
		return false
	})
	return doable, left
}

// missingDirs lists the directories that were not chosen, and that something which comes back needs.
func (c Changes) missingDirs(chosen pool.Differences) (missing pool.Differences) {
	needed := map[string]bool{}
	for _, d := range chosen {
		if d.Was != nil {
			needed["."] = true
			pathtable.AddParents(needed, d.Path)
		}
	}
	for dir := range needed {
		if d, differs := c.All.Find(dir); differs && isDir(d.Was) && !isDir(d.Now) && !chosen.Has(dir) {
			missing = append(missing, d)
		}
	}
	return missing
}

// dirsThatMustStay finds those that hold something which is not to be deleted.
func (c Changes) dirsThatMustStay(chosen pool.Differences, unsaved map[string]bool) map[string]bool {
	holding := map[string]bool{}
	for _, paths := range []map[string]bool{c.Unknown, unsaved} {
		for path := range paths {
			pathtable.AddParents(holding, path)
		}
	}
	for _, d := range c.All {
		if d.Now != nil && !chosen.Has(d.Path) {
			pathtable.AddParents(holding, d.Path)
		}
	}
	return holding
}

// AddTo adds to a transaction one step for each difference, as Complete gave them.
// The transaction fails if one of their paths has changed since it was compared.
func (c Changes) AddTo(ctx context.Context, plan *journal.Plan, doable pool.Differences) {
	first, write := len(plan.Steps), plan.Write
	plan.Write = func(i int, path string) error {
		if i < first {
			return write(i, path)
		}
		return c.write(ctx, doable[i-first], path)
	}
	if plan.Links == nil {
		plan.Links = map[int]string{}
	}
	linked, written := hardLinked(doable), map[string]string{}
	for i, d := range doable {
		plan.Steps = append(plan.Steps, journal.Back(c.Abs(d.Path), d.Was, d.Now))
		if _, composed := c.Texts[d.Path]; !linked[d.Path] || composed {
			continue
		}
		file := cmp.Or(d.Was.SameAs, d.Path)
		if earlier, found := written[file]; found {
			plan.Links[first+i] = earlier
		} else {
			written[file] = c.Abs(d.Path)
		}
	}
}

// AddLeanly is AddTo with no steps for the files in a directory that comes back, which ride with that directory.
func (c Changes) AddLeanly(ctx context.Context, plan *journal.Plan, doable pool.Differences) {
	linked, newDirs := hardLinked(doable), map[string]bool{}
	var stepped pool.Differences
	riding := make([]int32, 0, len(doable))
	for i, d := range doable {
		if d.Was.IsLeaf() && newDirs[pathtable.Parent(d.Path)] && !linked[d.Path] {
			riding = append(riding, int32(i))
			continue
		}
		stepped = append(stepped, d)
		if isDir(d.Was) && !isDir(d.Now) {
			newDirs[d.Path] = true
		}
	}
	c.AddTo(ctx, plan, stepped)
	earlier := plan.Riders
	plan.Riders.Count += len(riding)
	plan.Riders.At = func(i int) journal.Rider {
		if i < earlier.Count {
			return earlier.At(i)
		}
		d := doable[riding[i-earlier.Count]]
		step := journal.Back(c.Abs(d.Path), d.Was, nil)
		return journal.Rider{Path: string(step.Path), Node: step.To, Write: func(path string) error { return c.write(ctx, d, path) }}
	}
}

// hardLinked finds the files that come back as one of several names of a file.
func hardLinked(some pool.Differences) map[string]bool {
	linked := map[string]bool{}
	for _, d := range some {
		if isFile(d.Was) && d.Was.SameAs != "" {
			linked[d.Path] = true
			if first, found := some.Find(d.Was.SameAs); found && isFile(first.Was) {
				linked[first.Path] = true
			}
		}
	}
	return linked
}

func (c Changes) write(ctx context.Context, d pool.Difference, path string) error {
	if text, composed := c.Texts[d.Path]; composed {
		return os.WriteFile(path, text, 0o600)
	}
	return c.Saved.WriteFile(ctx, d.Was, path)
}
