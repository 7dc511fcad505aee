package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/sqlite"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// Unsaved is a path that changed during a run, and that its checkpoint had left out.
type Unsaved struct {
	Path    statefile.Name `json:"path"` // the real one
	Reason  Reason         `json:"reason"`
	IsDir   bool           `json:"dir,omitempty"`
	Added   bool           `json:"added,omitempty"`
	Deleted bool           `json:"deleted,omitempty"`
}

// changedUnsaved looks at the change times of what a tree has left out, but for plain caches.
func (l *comparing) changedUnsaved(ctx context.Context, start Checkpoint, t Tree) (changed []Unsaved) {
	since, wasLeftOut := cmp.Or(start.BegunFileNS, start.CreatedUnixNS), t.leftOutPaths()
	notes := slices.Clone(t.LeftOut)
	for _, note := range l.leftOut() {
		if note.Reason == installed && !wasLeftOut[string(note.Path)] {
			notes = append(notes, note)
		}
	}
	for _, note := range notes {
		if note.Reason == cache || note.Reason == special || note.Reason == mounted {
			continue
		}
		found := Unsaved{Path: statefile.Name(t.Abs(string(note.Path))), Reason: note.Reason, Added: !wasLeftOut[string(note.Path)]}
		status, err := disk.WorkingDir().Lstat(string(found.Path))
		found.Deleted = disk.LeadsNowhere(err)
		found.IsDir = status.Mode.Type() == disk.Directory || (found.Deleted && note.Reason == installed)
		database, isLog := sqlite.DatabaseOf(string(note.Path))
		switch {
		case isLog && wasLeftOut[database]:
			// The database speaks for its logs.
		case found.Deleted:
			changed = append(changed, found)
		case t.Role == Agent:
			// Only what an agent's data loses is ever of note.
		case isWrittenSince(string(found.Path), since) || (found.IsDir && holdsChangeSince(ctx, string(found.Path), since)):
			changed = append(changed, found)
		}
	}
	return changed
}

// isWrittenSince looks at a file and, in case it is a database, at its write-ahead log.
func isWrittenSince(path string, since int64) bool {
	file, err := disk.WorkingDir().Lstat(path)
	if err != nil || file.Mode.Type() == disk.Directory {
		return false
	}
	log, err := disk.WorkingDir().Lstat(path + sqlite.WriteAheadLog)
	return hasChanged(file, since) || (err == nil && log.Size > 0 && hasChanged(log, since))
}

// Package managers link one file into many projects, and each new link alters its change time.
func hasChanged(s disk.Status, since int64) bool {
	if s.Mode.Type() == disk.Regular && s.Links > 1 {
		return s.Modified.NotBefore(since)
	}
	return s.Changed.NotBefore(since)
}

// innerCaches are what tools write inside a directory of packages when those are only used.
var innerCaches = []string{"__pycache__", ".cache", ".vite", ".vite-temp", ".vitest", ".tmp"}

var errChangeFound = errors.New("a change was found")

// holdsChangeSince stops at the first change that it finds. What cannot be read shows none.
func holdsChangeSince(ctx context.Context, top string, since int64) bool {
	root, err := disk.OpenDir(top)
	if err != nil {
		status, _ := disk.WorkingDir().Lstat(top)
		return status.Changed.NotBefore(since)
	}
	defer root.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// A directory's time tells of a deletion in it, unless a cache that has changed there accounts for it.
	var mu sync.Mutex
	changedDirs, explained := map[string]bool{}, map[string]bool{}
	if status, err := root.Stat(); err == nil && status.Changed.NotBefore(since) {
		changedDirs["."] = true
	}
	look := func(e *tree.Entry) string {
		isCache, isDir := slices.Contains(innerCaches, path.Base(e.Path)), e.Is(disk.Directory)
		if hasChanged(e.Status, since) {
			mu.Lock()
			switch {
			case isCache:
				explained[path.Dir(e.Path)] = true
			case isDir:
				changedDirs[e.Path] = true
			default:
				stop(errChangeFound)
			}
			mu.Unlock()
		}
		if isDir && !isCache {
			return ""
		}
		return tree.Forget
	}
	_, _ = tree.Scan(ctx, root, func(string) func(*tree.Entry) string { return look })
	for dir := range changedDirs {
		if !explained[dir] {
			return true
		}
	}
	return errors.Is(context.Cause(ctx), errChangeFound)
}
