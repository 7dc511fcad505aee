package project

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/platform/disk"
)

// backUp makes the checkpoint that holds what is about to be replaced, and notes in it what that is.
func (r *restoring) backUp(ctx context.Context, onlyThat bool) (checkpoint.Checkpoint, error) {
	s := r.Checkpoint.Another(r.kind)
	s.From, s.Progress, s.Directory, s.OnlyRestored = r.Checkpoint.Number, r.report, statefile.Name(r.dir), onlyThat
	s.Command = statefile.Name("quarters project " + r.Space.Name + " " + string(r.kind))
	s.Takes, s.Replaced = r.whatItTakes(), map[checkpoint.Root]pool.Differences{}
	for i, t := range r.trees {
		s.Replaced[t.Root] = r.edits[i].Differences
		// A first try may have added to the pool, and pruned it.
		if !onlyThat {
			s.Objects = cmp.Or(s.Objects, t.Saved.Pool())
		}
		for _, top := range t.undoableTops(r.edits[i].Differences) {
			s.Restored = append(s.Restored, statefile.Name(t.Abs(top)))
		}
	}
	return runs.Save(ctx, r.layer, s)
}

// undoableTops sums up edits as the paths that an undo has to look at.
func (t changedTree) undoableTops(edits pool.Differences) (tops []string) {
	whole := ""
	for _, d := range edits {
		_, inner, inGit := t.GitDirOf(d.Path)
		switch {
		case whole == "." || (whole != "" && disk.Within(d.Path, whole)):
			continue
		case inGit && d.Now == nil && strings.Contains("/"+inner+"/", "/objects/") && t.Changes.About(d.Path).Group == "":
			continue // later commits may be built on an object that has come back
		case !d.Was.Is(disk.Directory) || !d.Now.Is(disk.Directory):
			whole = d.Path // a directory whose mode alone goes back does not stand for what is in it
		}
		tops = append(tops, d.Path)
		// A log that appears later would not fit the database that an undo brings back.
		if group := t.Changes.About(d.Path).Group; !inGit && group != "" {
			tops = append(tops, slices.DeleteFunc(sqlite.Files(group), edits.Has)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(tops)))
}

// onlyModeDiffers reports a file that has been made unreadable, and nothing else. To replace it loses nothing.
func onlyModeDiffers(d pool.Difference) bool {
	isSameFile := d.Was.Is(disk.Regular) && d.Now.Is(disk.Regular) && d.Was.Inode == d.Now.Inode
	return isSameFile && d.Was.Size == d.Now.Size && d.Was.Modified == d.Now.Modified
}

// lacking finds the paths that the backup has left out. It fails if it holds a file in another version than was compared.
func (r *restoring) lacking(backup checkpoint.Checkpoint, t changedTree, edits pool.Differences) (map[string]bool, error) {
	own := backup.Trees[slices.Index(backup.Roots(), t.Root)]
	unsaved := map[string]bool{}
	for _, note := range own.LeftOut {
		unsaved[string(note.Path)] = true
	}
	files := edits.Only(func(d pool.Difference) bool { return d.Now.Is(disk.Regular) && !pathtable.AtOrBelow(unsaved, d.Path) })
	for path := range unsaved {
		if d, edited := edits.Find(path); edited && onlyModeDiffers(d) {
			delete(unsaved, path)
		}
	}
	if len(files) == 0 {
		return unsaved, nil
	}
	held := make([]bool, len(files))
	next := 0
	err := r.x.EachEntry(backup, own, func(e *tree.Entry) {
		for next < len(files) && tree.Compare(files[next].Path, e.Path) < 0 {
			next++
		}
		if next < len(files) && files[next].Path == e.Path {
			held[next] = e.SameAs != "" || e.SameVersion(files[next].Now.Status)
		}
	})
	if i := slices.Index(held, false); err == nil && i >= 0 {
		err = fault.New(fault.Conflict, "%s changed just now, so nothing was changed", r.name(t.Abs(files[i].Path))).WithHint("try again")
	}
	return unsaved, err
}
