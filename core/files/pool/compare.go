package pool

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Difference is a path at which a tree is not what was saved. Times do not count.
type Difference struct {
	Path     string
	Was, Now *tree.Entry // nil if there was, or is, nothing
}

// Differences are in the order of a tree.List.
type Differences []Difference

func (all Differences) search(path string) (int, bool) {
	return slices.BinarySearchFunc(all, path, func(d Difference, path string) int { return tree.Compare(d.Path, path) })
}

// Find returns the difference at a path, if there is one.
func (all Differences) Find(path string) (Difference, bool) {
	if i, found := all.search(path); found {
		return all[i], true
	}
	return Difference{}, false
}

// Has reports whether there is a difference at a path.
func (all Differences) Has(path string) bool {
	_, found := all.search(path)
	return found
}

// At returns the differences at and below a path.
func (all Differences) At(path string) Differences {
	if path == "." {
		return all
	}
	first, _ := all.search(path)
	rest := all[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !disk.Within(rest[i].Path, path) })]
}

// Only returns those that pass a test, which it puts to each once. If all do, the result is the same slice.
func (all Differences) Only(keep func(Difference) bool) Differences {
	first := slices.IndexFunc(all, func(d Difference) bool { return !keep(d) })
	if first < 0 {
		return slices.Clip(all)
	}
	kept := slices.Clone(all[:first])
	for _, d := range all[first+1:] {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// With returns these and some more, which may be in any order. Where both have a path, the one in more counts.
func (all Differences) With(more Differences) Differences {
	if len(more) == 0 {
		return all
	}
	more = slices.Clone(more)
	slices.SortStableFunc(more, func(a, b Difference) int { return tree.Compare(a.Path, b.Path) })
	joined := make(Differences, 0, len(all)+len(more))
	for _, d := range slices.CompactFunc(more, func(a, b Difference) bool { return a.Path == b.Path }) {
		at, replaces := all.search(d.Path)
		joined = append(append(joined, all[:at]...), d)
		if replaces {
			at++
		}
		all = all[at:]
	}
	return append(joined, all...)
}

func between(was record, now *tree.Entry) Difference {
	return Difference{Path: cmp.Or(was.Entry, now).Path, Was: was.Entry, Now: now}
}

// Compare lists how a tree that has just been scanned differs from the saved one, parents first. It says
// nothing of what lies at or below a path in unknown: those that either look left out.
func (t Tree) Compare(ctx context.Context, root disk.Dir, now tree.List, unknown map[string]bool) (Differences, error) {
	found := make(Differences, 0, max(len(t.records), len(now)))
	var unsure []int
	for was, e := range pairs(slices.Values(t.records), now) {
		d := between(was, e)
		same, sure := t.alike(d)
		if (same && sure) || pathtable.AtOrBelow(unknown, d.Path) {
			continue
		}
		found = append(found, d)
		if !sure {
			unsure = append(unsure, len(found)-1)
		}
	}
	err := work.Range(ctx, work.DiskWorkers(), len(unsure), func(ctx context.Context, i int) error {
		if d := &found[unsure[i]]; t.sameContents(ctx, root, *d) {
			*d = Difference{}
		}
		return nil
	})
	return slices.DeleteFunc(found, func(d Difference) bool { return d.Path == "" }), cmp.Or(err, ctx.Err())
}

// alike compares all but the contents of files, and says whether that settles it.
func (t Tree) alike(d Difference) (same, sure bool) {
	switch was, now := d.Was, d.Now; {
	case was == nil || now == nil || was.Target != now.Target || was.Mode != now.Mode:
		return false, true
	case !now.Is(disk.Regular):
		return true, true
	case was.SameAs != "":
		was = t.file(was).Entry
		fallthrough
	default:
		if was.Size != now.Size {
			return false, true
		}
		return true, t.index.unchanged(was, now)
	}
}

// sameContents is false for a file that cannot be read, or that changes meanwhile.
func (t Tree) sameContents(ctx context.Context, root disk.Dir, d Difference) (same bool) {
	saved := t.file(d.Was)
	err := tree.Read(root, d.Now, func(source tree.Source) error {
		sum, err := sumOf(ctx, source, nil)
		same = sum == saved.contents && slices.Equal(source.Extents, saved.extents())
		return err
	})
	return same && err == nil
}
