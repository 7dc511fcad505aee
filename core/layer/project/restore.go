package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// Selection says what a restore is about.
type Selection struct {
	Choice
	Paths []string // none means all
	Merge bool     // keep the edits that were made since the run, where they do not overlap
	Hunks []int    // of one file
	// Seen holds the versions of rows that were on screen.
	Seen map[string]change.Version
}

// Result is what a restore did.
type Result struct {
	Restored []change.Row
	Left     []change.Row // each has the reason as its flag
	From     int          // the checkpoint that was read
	Saved    int          // the one that holds what was replaced
	// Regardless is the command that also takes back what was left for being perhaps someone else's, if anything was.
	Regardless string
}

// Restore takes changes back, all of them or none, after a checkpoint of its own.
func Restore(ctx context.Context, store space.Store, sp space.Space, sel Selection, report work.Progress) (Result, error) {
	l, release, err := openLeased(store, sp)
	if err != nil {
		return Result{}, err
	}
	defer release()
	p, err := read(ctx, l, sel.Choice)
	if err != nil {
		return Result{}, err
	}
	if p.Checkpoint.Number == 0 {
		return Result{}, fault.New(fault.NotFound, "%q has no checkpoint of a run that changed anything", sp.Name).
			WithHint("choose one with --from; see them with: quarters project %s log", sp.Name)
	}
	for path, version := range sel.Seen {
		if !slices.ContainsFunc(p.Rows, func(row change.Row) bool { return p.shows(row, path, version) }) {
			return Result{}, change.Stale(path)
		}
	}
	r := &restoring{Changes: p, layer: l, kind: checkpoint.Restore, report: report, result: Result{From: p.Checkpoint.Number}}
	if err := r.choose(ctx, sel); err != nil {
		return Result{}, p.Checkpoint.Damaged(sp, err)
	}
	err = r.carryOut(ctx)
	return r.result, err
}

// shows reports whether a row, or a file in it, is that version of that path.
func (p *Changes) shows(row change.Row, path string, version change.Version) bool {
	isIt := func(row change.Row) bool { return row.Path == path && row.Version == version }
	return isIt(row) || (disk.Within(path, row.Path) && slices.ContainsFunc(p.Files(row), isIt))
}

// Regardless is the command that takes those paths, or all, back to the checkpoint, whatever has happened since.
func (p *Changes) Regardless(paths []string) string {
	return fmt.Sprintf("%s --from %d", p.RestoreCommand(paths), p.Checkpoint.Number)
}

// RestoreCommand is the command that takes those paths back, or all.
func (p *Changes) RestoreCommand(paths []string) string {
	words := []string{"--all"}
	if len(paths) > 0 {
		words = nil
	}
	for _, path := range paths {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			words = append(words, "~/"+human.ShellWord(rest))
		} else {
			words = append(words, human.ShellWord(path))
		}
	}
	return fmt.Sprintf("quarters project %s restore %s", p.Space.Name, strings.Join(words, " "))
}

// IsBeyondMerging reports a conflict in which no merge can succeed, as when the user has committed on top of the run's commit.
func (p *Changes) IsBeyondMerging(row change.Row) bool {
	t, rel, found := p.find(row)
	return found && slices.ContainsFunc(t.Changes.WithGroups(t.Changes.Items.At(rel)), func(d pool.Difference) bool {
		return t.Changes.About(d.Path).Conflict && !t.Changes.MayMerge(d)
	})
}

// IsContested reports whether a row is a conflict, or may be someone else's. Regardless takes it back.
func (p *Changes) IsContested(row change.Row) bool {
	t, rel, found := p.find(row)
	if !found || p.Span == UntilNow {
		return false
	}
	return row.Conflict || slices.ContainsFunc(t.Changes.Items.At(rel), t.isDoubted)
}

func (t changedTree) isDoubted(d pool.Difference) bool {
	about := t.Changes.About(d.Path)
	return about.Doubt != "" && about.Obstacle == ""
}

// choose decides which items go back.
func (r *restoring) choose(ctx context.Context, sel Selection) error {
	tops, err := r.topsOf(sel.Paths)
	if err != nil {
		return err
	}
	r.takes = &checkpoint.TakenBack{Run: r.Checkpoint.Number}
	for top := range tops {
		r.takes.Paths = append(r.takes.Paths, statefile.Name(top))
	}
	if err := r.leaveUnsaved(tops); err != nil {
		return err
	}
	var conflicts []string
	remedy := "name the other paths"
	for _, t := range r.trees {
		named := func(rel string) bool {
			isAgentsData := t.Role == checkpoint.Agent && !t.Changes.About(rel).RunsCode
			return tops[t.Abs(rel)] || (isAgentsData && tops[string(t.Path)])
		}
		sifted, err := t.shown.Sift(ctx, t.below(t.Changes.Items, tops), rollback.Sifting{Named: named, Merge: sel.Merge})
		if err != nil {
			return r.explain(err, sel)
		}
		conflicts = append(conflicts, sifted.Conflicts...)
		if sifted.MayMerge {
			remedy = "keep the later edits with --merge, or name the other paths"
		}
		r.chosen = append(r.chosen, sifted.Chosen)
		r.noteChoice(t, sifted, tops, sel)
	}
	switch {
	case len(sel.Hunks) > 0:
		return r.pickHunks(ctx, sel, conflicts)
	case len(conflicts) > 0:
		return fault.New(fault.Conflict, "%s changed both during the run and since, so nothing was restored", human.List(conflicts, 5)).
			WithHint("%s; to go back whatever has happened since: %s", remedy, r.Regardless(sel.Paths))
	}
	return nil
}

// noteChoice records the rows that are left, and the items that only their group has brought into the choice.
func (r *restoring) noteChoice(t changedTree, sifted rollback.Sifted, tops map[string]bool, sel Selection) {
	for _, group := range sifted.Left {
		r.leave(t, group, "")
		if r.Span != UntilNow && slices.ContainsFunc(group, t.isDoubted) {
			r.result.Regardless = r.Regardless(sel.Paths)
		}
	}
	// What lies in a directory that cannot be entered shows only once that has its mode back.
	for path := range t.Unknown {
		if t.Saved.Find(path) != nil && !t.Unknown[pathtable.Parent(path)] {
			r.takes.Except = append(r.takes.Except, statefile.Name(t.Abs(path)))
		}
	}
	for _, dir := range t.shutDirs(sifted.Chosen) {
		const flag = "could not be entered, so what is in it was not compared; now that it can be, restore again"
		r.result.Left = append(r.result.Left, change.Row{Path: r.name(t.Abs(dir)), Action: change.Modified, Type: change.Dir, Flag: flag})
	}
	if tops["/"] {
		return
	}
	asked := t.below(sifted.Chosen, tops)
	for _, d := range sifted.Chosen {
		if !asked.Has(d.Path) {
			r.takes.Paths = append(r.takes.Paths, statefile.Name(t.Abs(d.Path)))
		}
	}
}

// leaveUnsaved reports the rows that no checkpoint holds. To name one is an error.
func (r *restoring) leaveUnsaved(tops map[string]bool) error {
	for _, row := range r.unsavedBelow(tops) {
		if !tops["/"] && !r.holdsItemsBelow(tops) {
			return fault.New(fault.NotFound, "%s %s", row.Path, row.Flag).WithHint("install or make it again")
		}
		r.result.Left = append(r.result.Left, row)
	}
	return nil
}

func (p *Changes) holdsItemsBelow(tops map[string]bool) bool {
	return slices.ContainsFunc(p.trees, func(t changedTree) bool { return len(t.below(t.Changes.Items, tops)) > 0 })
}

func (r *restoring) explain(err error, sel Selection) error {
	if refused, ok := errors.AsType[rollback.RefusedError](err); ok {
		if refused.InUse {
			return fault.New(fault.SpaceActive, "%w, so nothing was restored", refused).WithHint("try again when that has closed it")
		}
		return fault.New(fault.Conflict, "%w", refused).WithHint("nothing was restored")
	}
	if unmerged, ok := errors.AsType[rollback.UnmergedError](err); ok && !errors.Is(err, pool.ErrAltered) {
		return fault.New(fault.Conflict, "%s cannot be merged, so nothing was restored: %w", unmerged.Path, unmerged.Cause).
			WithHint("name the other paths, or compare the sides with: quarters project %s diff; to go back whatever has happened since: %s", r.Space.Name, r.Regardless(sel.Paths))
	}
	return err
}
