package review

import (
	"io/fs"
	"reflect"
	"sync"

	"example.com/quarters/core/layer/history"
	"example.com/quarters/platform/disk"
)

// fileID is the same for all names of one file.
type fileID struct{ device, inode uint64 }

// sharedID identifies a regular file that has more than one name.
func sharedID(info fs.FileInfo) (id fileID, shared bool) {
	if info == nil || !info.Mode().IsRegular() {
		return id, false
	}
	if file := disk.BriefOf(info); file.Links > 1 {
		return fileID{file.Device, file.Stamp.Inode}, true
	}
	return id, false
}

// perFile does a piece of work once for all names of a file. Calls may be concurrent.
type perFile[T any] struct{ results sync.Map }

func (p *perFile[T]) once(info fs.FileInfo, work func() (T, error)) (T, error) {
	id, shared := sharedID(info)
	if !shared {
		return work()
	}
	first, _ := p.results.LoadOrStore(id, sync.OnceValues(work))
	return first.(func() (T, error))()
}

// copier copies files, and makes the copies of one file's names links to each other.
type copier struct{ perFile[string] }

func (c *copier) copy(from string, info fs.FileInfo, to string) error {
	first, err := c.once(info, func() (string, error) { return to, disk.CopyFile(from, to) })
	if err != nil || first == to || disk.Link(first, to) == nil {
		return err
	}
	return disk.CopyFile(from, to) // a file can have only so many names
}

// hardLinks finds the writes that are further names of a file, and gives each the real path of an earlier name.
func (a applier) hardLinks(writes []*write) map[int]string {
	links, first := map[int]string{}, map[fileID]*write{}
	unchanged := a.unchangedNames()
	for i, w := range writes {
		id, shared := sharedID(w.Stored)
		switch earlier := first[id]; {
		case !shared || w.unmasked != nil:
		case earlier == nil:
			first[id] = w
			if path := unchanged[id]; path != "" && a.isCopyOf(w, path) {
				links[i] = path
			}
		case reflect.DeepEqual(earlier.step.To, w.step.To):
			links[i] = earlier.Target()
		}
	}
	return links
}

// unchangedNames gives the real path of each file to which a run has only added names.
func (a applier) unchangedNames() map[fileID]string {
	paths := map[fileID]string{}
	for rel, info := range a.found.Relinked {
		id, _ := sharedID(info)
		paths[id] = a.home.Real(rel)
	}
	return paths
}

func (a applier) isCopyOf(w *write, path string) bool {
	if actual, _ := disk.Lookup(path); actual == nil || actual.Mode() != w.step.To.Mode || path == w.Target() {
		return false
	}
	same, _ := disk.SameContents(a.layer.Ledger.Path(w.Rel), path)
	return same
}

// oldLinks is hardLinks for an undo. The kept copies of one file's names are links themselves.
func oldLinks(dir string, list []history.Reversal) map[int]string {
	links, first := map[int]string{}, map[fileID]history.Reversal{}
	for i, step := range list {
		if !step.From.IsFile() {
			continue
		}
		kept, _ := disk.Lookup(history.OldPath(dir, step.Number))
		id, shared := sharedID(kept)
		// A tool that saves space may have linked the copies of files that were only alike.
		if earlier, found := first[id]; found && earlier.Seen.Inode == step.Seen.Inode {
			links[i] = string(earlier.Path)
		} else if shared {
			first[id] = step
		}
	}
	return links
}
