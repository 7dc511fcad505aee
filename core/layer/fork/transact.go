package fork

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/journal"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/rollback"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/history"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
)

// mostApplies is how many can be undone.
const mostApplies = 50

// completeEdits works out what brings the chosen items over, with the directories that they need.
func completeEdits(ctx context.Context, shown rollback.ThreeWay, chosen pool.Differences) (threeway.Edits, error) {
	edits, err := shown.Edits(ctx, chosen)
	if err != nil {
		return edits, err
	}
	doable, blocked := shown.Plain.Complete(edits.Differences, nil)
	if len(blocked) > 0 {
		return edits, fault.New(fault.Conflict, "%s is a directory with files that would be lost, so nothing was changed", shown.Abs(blocked[0].Path)).
			WithHint("move those away, or name the other paths")
	}
	edits.Differences = doable
	return edits, nil
}

// transact changes the real files, and with them the record, as one transaction.
func (f *opened) transact(ctx context.Context, l *layer.Layer, shown rollback.ThreeWay, edits threeway.Edits, next *state.Record, report work.Progress) error {
	var written []string
	for _, d := range edits.Differences {
		if d.Was.IsLeaf() || d.Now.IsLeaf() {
			written = append(written, shown.Abs(d.Path))
		}
	}
	if err := runs.TellOfWrites(l, written); err != nil {
		return err
	}
	if err := next.Propose(f.space); err != nil {
		return err
	}
	plan := journal.Plan{Home: shown.Root, Progress: report, Purpose: history.Purpose{Fork: true}}
	writer := shown.Plain
	writer.Texts = edits.Texts
	writer.AddLeanly(ctx, &plan, asArriving(edits.Differences))
	if err := history.Transact(ctx, l, plan); err != nil {
		return err
	}
	_ = state.Collect(f.space) // it only frees room, and the next one tries again
	return nil
}

// asArriving gives each file the time of now, so that builds notice it. The group and the attributes are those of the
// file that it replaces: what a run has set there is not the project's.
func asArriving(edits pool.Differences) pool.Differences {
	edits, now := slices.Clone(edits), disk.TimeOf(time.Now().UnixNano())
	for i, d := range edits {
		if d.Was == nil {
			continue
		}
		e := *d.Was
		e.Modified, e.Owner, e.Attributes = now, disk.Caller(), nil
		if d.Now != nil && d.Now.Mode.Type() == e.Mode.Type() {
			e.Owner, e.Attributes = d.Now.Owner, d.Now.Attributes
		}
		edits[i].Was = &e
	}
	return edits
}

// gainsOwnersRights reports a file that would become setuid or setgid.
func gainsOwnersRights(d pool.Difference) bool {
	return d.Was.Is(disk.Regular) && d.Was.Mode&disk.SetID != 0 && (d.Now == nil || d.Now.Mode != d.Was.Mode)
}

// recordApply saves what an apply replaces, what it writes, and the base that follows. It returns the record that is to hold afterwards.
func (c *Changes) recordApply(ctx context.Context, chosen pool.Differences, edits threeway.Edits) (*state.Record, error) {
	project, err := disk.OpenDir(c.Root)
	if err != nil {
		return nil, err
	}
	defer project.Close()
	copied, err := disk.OpenDir(c.copy.root)
	if err != nil {
		return nil, err
	}
	defer copied.Close()
	apply := state.Apply{AtUnixNS: time.Now().UnixNano(), Base: c.record.CurrentBase()}
	before, after, base := draft{}, draft{}, draftOf(&c.saved)
	for _, d := range edits.Differences {
		apply.Paths = append(apply.Paths, statefile.Name(d.Path))
		before.set(d.Path, pool.Piece{Entry: d.Now, Root: project})
		piece := pool.Piece{Entry: d.Was, Root: copied, Text: c.copy.texts[d.Path]}
		if merged, isMerged := edits.Texts[d.Path]; isMerged {
			piece.Text = merged
		}
		if gainsOwnersRights(d) {
			return nil, fault.New(fault.Conflict, "%s would run with your rights for anyone, so nothing was applied", c.name(d.Path)).
				WithHint("take its setuid and setgid bits away in the fork")
		}
		after.set(d.Path, piece)
	}
	next := *c.record
	for _, d := range chosen {
		if !c.About(d.Path).Virtual {
			base.set(d.Path, pool.Piece{Entry: d.Was, Root: copied, Text: c.copy.texts[d.Path]})
		}
		if top := statefile.Name(c.ignoredTop(d.Path)); top != "" && !slices.Contains(next.Ignored, top) {
			next.Ignored = append(slices.Clip(next.Ignored), top)
		}
	}
	sums, err := state.SaveTrees(ctx, c.Space, before.pieces(c.actual.entries), after.pieces(c.copy.entries), base.pieces(c.copy.entries))
	if err != nil {
		return nil, err
	}
	apply.Before, apply.After = sums[0], sums[1]
	next.Base, next.Rebased = c.record.CurrentBase(), nil
	next.Base.Tree = sums[2]
	next.Applies = append(slices.Clone(next.Applies[max(len(next.Applies)+1-mostApplies, 0):]), apply)
	return &next, nil
}

// draft is a tree that is being put together, by path.
type draft map[string]pool.Piece

func draftOf(saved *pool.Tree) draft {
	d := make(draft, len(saved.Entries))
	for _, e := range saved.Entries {
		d[e.Path] = pool.Piece{Entry: e, Saved: saved}
	}
	return d
}

// set takes the path out if the piece has no entry.
func (d draft) set(path string, piece pool.Piece) {
	if piece.Entry == nil {
		delete(d, path)
	} else {
		d[path] = piece
	}
}

// pieces lists the tree. What still has something in it is a directory: as the model has it, if that does.
func (d draft) pieces(model tree.List) []pool.Piece {
	dirs := map[string]bool{".": true}
	for path := range d {
		pathtable.AddParents(dirs, path)
	}
	for dir := range dirs {
		switch like := model.Find(dir); {
		case d[dir].Entry.Is(disk.Directory):
		case like.Is(disk.Directory):
			d[dir] = pool.Piece{Entry: like}
		default:
			d[dir] = pool.Piece{Entry: &tree.Entry{Path: dir, Status: disk.Status{Mode: disk.Directory | 0o755}}}
		}
	}
	return slices.SortedFunc(maps.Values(d), func(a, b pool.Piece) int { return tree.Compare(a.Entry.Path, b.Entry.Path) })
}
