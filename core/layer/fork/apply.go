package fork

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Selection says what an apply is about.
type Selection struct {
	Choice
	Hunks []int // of one file
	// Seen holds the versions of rows that were on screen.
	Seen map[string]change.Version
}

// Result is what an apply or an undo did.
type Result struct {
	Done []change.Row
	Left []change.Row // each has the reason as its flag
}

// Apply brings files to the real work tree, all of them or none. It merges them with the user's edits where the two do not touch.
func Apply(ctx context.Context, store space.Store, sp space.Space, sel Selection, report work.Progress) (result Result, err error) {
	f, l, release, err := openToChange(ctx, store, sp)
	if err != nil {
		return result, err
	}
	defer release()
	// A program may write to a file while it is being read. Nothing has been changed then.
	const tries = 3
	for range tries {
		if result, err = f.apply(ctx, l, sel, report); !errors.Is(err, tree.ErrChanged) {
			break
		}
	}
	return result, state.Damaged(sp, err)
}

func (f *opened) apply(ctx context.Context, l *layer.Layer, sel Selection, report work.Progress) (result Result, err error) {
	c, err := f.changes(ctx, sel.Choice)
	if err != nil {
		return result, err
	}
	if err := c.checkSeen(sel.Seen); err != nil {
		return result, err
	}
	chosen, left, err := c.choose(sel.Choice)
	if err != nil {
		return result, err
	}
	result.Left = c.rows(left, true)
	// From here on, any write to those files shows in their times, so each read of one gives the same or fails.
	state.AwaitRest(wantedEntries(chosen))
	if len(sel.Hunks) > 0 {
		if chosen, err = c.pickHunks(ctx, chosen, sel); err != nil {
			return Result{}, err
		}
	}
	result.Done = c.rows(chosen, true)
	if len(chosen) == 0 {
		return result, nil
	}
	if err := c.mergeAll(ctx, chosen); err != nil {
		return Result{}, err
	}
	edits, err := completeEdits(ctx, c.ThreeWay, chosen)
	if err != nil {
		return Result{}, err
	}
	next, err := c.recordApply(ctx, chosen, edits)
	if err != nil {
		return Result{}, err
	}
	return result, f.transact(ctx, l, c.ThreeWay, edits, next, report)
}

func wantedEntries(some pool.Differences) (entries tree.List) {
	for _, d := range some {
		entries = append(entries, wantedEntry(d))
	}
	return entries
}

func (c *Changes) checkSeen(seen map[string]change.Version) error {
	if len(seen) == 0 {
		return nil
	}
	current := map[string]change.Version{}
	for _, row := range slices.Concat(c.rows(c.Items, false), c.Rows) {
		current[row.Path] = row.Version
	}
	for path, version := range seen {
		if current[path] != version {
			return change.Stale(path)
		}
	}
	return nil
}

// choose parts the items that a choice covers into those to bring and those that are flagged.
func (c *Changes) choose(choice Choice) (chosen, left pool.Differences, err error) {
	tops, err := c.tops(choice)
	if err != nil {
		return nil, nil, err
	}
	named := pathtable.SetOf(tops)
	holdsLeft := map[string]bool{}
	for _, d := range c.below(tops) {
		about := c.About(d.Path)
		switch {
		case about.Obstacle != "" && named[d.Path]:
			kind := map[bool]fault.Kind{true: fault.SpaceActive, false: fault.Conflict}[about.InUse]
			return nil, nil, fault.New(kind, "%s %s, so nothing was applied", c.name(d.Path), about.Obstacle).WithHint("mend that, and try again")
		case about.Obstacle != "" || c.isHeldBack(d.Path, named):
			left = append(left, d)
			pathtable.AddParents(holdsLeft, d.Path)
		default:
			chosen = append(chosen, d)
		}
	}
	// A directory comes or goes for the sake of what is left only once that does.
	needed := map[string]bool{}
	for _, d := range chosen {
		if !holdsLeft[d.Path] {
			pathtable.AddParents(needed, d.Path)
		}
	}
	return chosen.Only(func(d pool.Difference) bool { return !holdsLeft[d.Path] || needed[d.Path] }), left, nil
}

// pickHunks has the comparison take the fork's version of one file to be the base with only some of its hunks.
func (c *Changes) pickHunks(ctx context.Context, chosen pool.Differences, sel Selection) (pool.Differences, error) {
	if len(chosen) != 1 || len(sel.Paths) != 1 {
		return nil, fault.New(fault.InvalidInput, "hunks are numbered within one file").WithHint("give one file with --hunk")
	}
	path := chosen[0].Path
	text, partly, err := c.TextWithHunks(ctx, chosen[0], sel.Hunks, c.masker)
	if err != nil || !partly {
		return chosen, project.ExplainHunks(err, c.name(path), "apply", "quarters fork "+c.Space.Name)
	}
	entries := slices.Clone(c.copy.entries)
	at := slices.Index(entries, wantedEntry(chosen[0]))
	entries[at] = withText(entries[at], text)
	c.copy.texts[path] = text
	c.ThreeWay = c.carryChanges(c.comparison, entries)
	if err := c.findMerges(ctx); err != nil {
		return nil, err
	}
	if chosen = c.Items.At(path); len(chosen) == 0 {
		return nil, fault.New(fault.NotFound, "%s has those hunks already", c.name(path)).WithHint("see the rest with: quarters fork %s diff", c.Space.Name)
	}
	return chosen, nil
}

// withText is an entry like e for other contents. Its times are those of no file, so it is always compared in full.
func withText(e *tree.Entry, text []byte) *tree.Entry {
	return &tree.Entry{Path: e.Path, Status: disk.Status{Mode: e.Mode, Owner: e.Owner, Size: int64(len(text))}}
}

func (c *Changes) mergeAll(ctx context.Context, chosen pool.Differences) error {
	var conflicts []string
	for _, d := range chosen {
		if about := c.About(d.Path); !about.Conflict || about.Attendant {
			continue
		}
		err := c.Merge(ctx, d)
		overlap, overlaps := errors.AsType[threeway.OverlapError](err)
		switch {
		case overlaps:
			conflicts = append(conflicts, fmt.Sprintf("%s (line %d)", c.name(d.Path), overlap.Line))
		case errors.Is(err, threeway.ErrNotText):
			conflicts = append(conflicts, c.name(d.Path))
		case err != nil:
			return err
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	return fault.New(fault.Conflict, "both you and the fork have changed %s, so nothing was applied", human.List(conflicts, 5)).
		WithHint("name the other paths; or commit yours, and have the fork rebase after git fetch host; or merge its branch: quarters fork %s branch", c.Space.Name)
}
