package status

import (
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// mostWatched bounds what a glance at a running layer costs. What lies deeper waits for the timer.
const mostWatched = 2000

var knownPaths = sync.OnceValue(pathtable.New)

// writes notices that programs have written to a layer, for much less than reading it costs.
type writes struct {
	paths []string
	trace trace
}

// watchWrites finds the files and directories whose change can make a new row.
// A cache makes none, and a new tree has its row already.
func watchWrites(s Space) (w writes) {
	rowed := map[string]bool{}
	for _, c := range s.Waiting() {
		rowed[c.Path] = c.Action == change.Added
	}
	start := time.Now()
	// What cannot be listed, or is too much to, is left to the timer.
	_ = disk.Walk(s.Home(), mostWatched, func(rel string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() == fs.ModeSymlink || knownPaths().Of(rel).IsNoise() {
			return fs.SkipDir
		}
		w.paths = append(w.paths, filepath.Join(s.Home(), rel))
		if rowed["~/"+rel] {
			return fs.SkipDir
		}
		return nil
	})
	// A directory that changed during the walk may hold more than was listed.
	w.trace = traceOf(w.paths...)
	w.trace.young = w.trace.young || w.trace.changed > start.Add(-clockGrain).UnixNano()
	return w
}

func (w writes) happened() bool { return len(w.paths) == 0 || !traceOf(w.paths...).same(w.trace) }

func runsLayered(s Space) bool { return s.Kind == space.Layered && inUse(s) }
