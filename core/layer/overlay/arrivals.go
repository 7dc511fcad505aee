package overlay

import (
	"context"
	"io"
	"math"
	"path/filepath"
	"strings"
	"time"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/overlayfs"
	"example.com/quarters/platform/watch"
)

// An overlay records no file before a run writes it. If the user then deletes theirs, the run's looks new, and
// one that was saved by rename bears no mark of the kernel's. So a supervisor looks at the home as each arrives.

// In a run's note, each of these is followed by a path and a NUL.
const (
	sawSomething = "+" // the home had something there
	sawNothing   = "-" // it had nothing, though the kernel marks the run's file as a copy
)

type arrivalWatch struct {
	upper    string
	home     *inventory.Survey
	since    int64
	note     io.Writer
	arrivals *watch.Dirs
	noted    map[string]bool
}

// WatchArrivals notes, until ctx ends, whether the home has each path that a run writes.
// Where it fails or falls behind, a scan goes by the kernel's marks alone.
func (o Backend) WatchArrivals(ctx context.Context, note io.Writer) {
	w := arrivalWatch{upper: o.Ledger.Space.Home(), home: o.Ledger.Survey(), since: o.Ledger.Since().UnixNano(), note: note, noted: map[string]bool{}}
	go func() { _ = w.follow(ctx) }()
}

func (w *arrivalWatch) follow(ctx context.Context) (err error) {
	for range watch.EarlyLooks {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(watch.EarlyPause):
			w.enter(".")
		}
	}
	if w.arrivals, err = watch.NewDirs(); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { w.arrivals.Close() })
	for news := (watch.News{Missed: true}); err == nil; news, err = w.arrivals.Next() {
		if news.Missed {
			w.enter(".")
		}
		for _, path := range news.Arrived {
			rel, _ := disk.Below(path, w.upper)
			w.look(rel, true)
		}
	}
	return err
}

// enter watches a directory, and looks at what has arrived there already.
func (w *arrivalWatch) enter(dir string) {
	path := filepath.Join(w.upper, dir)
	if w.arrivals != nil {
		_ = w.arrivals.Add(path) // the user may have run out of watches
	}
	entries, _ := disk.List(path)
	for _, entry := range entries {
		w.look(filepath.Join(dir, entry.Name()), false)
	}
}

func (w *arrivalWatch) look(rel string, justArrived bool) {
	if w.home.Of(rel).IsUncaught() || inventory.IsHeld(rel) {
		return
	}
	path := w.home.Real(rel)
	switch actual, err := disk.Lookup(path); {
	case actual != nil:
		w.write(sawSomething + rel)
		if actual.IsDir() {
			w.enter(rel)
		}
	case err == nil && overlayfs.CopiedUp(w.upper+"/"+rel) && (justArrived || !scan.LostAnEntry(path, w.since)):
		w.write(sawNothing + rel)
	}
}

func (w *arrivalWatch) write(observation string) {
	if !w.noted[observation] {
		_, err := io.WriteString(w.note, observation+"\x00")
		w.noted[observation] = err == nil
	}
}

// notedArrivals reads the notes of the runs that are not settled yet.
func notedArrivals(l *ledger.Ledger) map[string]bool {
	seen := map[string]bool{}
	notes, _ := disk.List(l.RunsDir())
	for _, note := range notes {
		text, _ := disk.Read(l.RunsDir()+"/"+note.Name(), math.MaxInt32) // its run may just have been settled
		whole := strings.Split(string(text), "\x00")
		for _, observation := range whole[:len(whole)-1] {
			seen[observation] = true
		}
	}
	return seen
}

// HomeHad goes by what a arrivalWatch saw, or else by the kernel's mark on a copy.
func (o Backend) HomeHad(e scan.Entry, since int64) bool {
	switch {
	case o.sighted()[sawSomething+e.Rel]:
		return true
	case o.sighted()[sawNothing+e.Rel] || !e.StoredFile():
		return false
	}
	// A file that was only renamed or linked bears the mark too, and has its old time.
	stamp := disk.StampOf(e.Stored)
	edited := (stamp.MTime > since || stamp.MTime == stamp.CTime) && disk.Raw(e.Stored).Nlink == 1
	return edited && overlayfs.CopiedUp(o.Ledger.Path(e.Rel)) && scan.LostAnEntry(e.Target(), since)
}
