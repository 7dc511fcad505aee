// Package status keeps the status of a whole store current, for a caller that
// asks several times a second. While nothing happens, a look costs the same
// few system calls however many spaces and processes there are.
package status

import (
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/platform/work"
)

const (
	// perLook is how many spaces get a glance in turn, besides those in use or on screen.
	perLook = 32
	// No glance shows a write to the real home, or one deep in a layer. Those are read again after
	// a rest of so many times what the last reading took, which bounds the CPU used.
	restOfRunning = 150
	restOfAll     = 1000
	// A layer that is seen to be written to rests only this much, which matters once it is large.
	restOfWritten = 8
)

// Snapshot is the store at one look. It never changes.
type Snapshot struct {
	Spaces    []Space          // in order of name
	Saved     map[string]Saved // by space, for those that have checkpoints
	ForkNames []string         // of the sound forks, in order
	Revision  int              // grows whenever the rest differs
}

// Find returns the index of a space.
func (s Snapshot) Find(name string) (int, bool) {
	return slices.BinarySearchFunc(s.Spaces, name, func(s Space, name string) int { return strings.Compare(s.Name, name) })
}

// Interest says what a look must not miss.
type Interest struct {
	Shown  []string // spaces that get a glance at every look
	Again  string   // a space to read afresh
	Layers bool     // read every layered space afresh, as the real home has changed
	All    bool     // read every space afresh
}

// Watcher may be used from any goroutine.
type Watcher struct {
	store space.Store

	mu                             sync.Mutex
	last                           Snapshot
	busy                           []string
	dir, bindings                  trace
	spaces                         map[string]known
	activity                       activity
	turn                           int
	writtenDue, runningDue, allDue time.Time
}

// New watches a store, which need not exist yet.
func New(store space.Store) *Watcher {
	return &Watcher{store: store, activity: activity{spaces: map[string]spaceRuns{}, reread: map[string]bool{}}}
}

// Look reads what seems to have changed.
func (w *Watcher) Look(interest Interest) (Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	start := time.Now()
	all, running := interest.All || start.After(w.allDue), start.After(w.runningDue)
	bindings := traceOf(binding.Dir(w.store))
	all = all || !bindings.same(w.bindings)
	stale := map[string]bool{}
	if interest.Again != "" {
		stale[interest.Again] = true
	}
	for _, name := range w.busy {
		if k := w.spaces[name]; runsLayered(k.status) && (running || (start.After(w.writtenDue) && k.writes.happened())) {
			stale[name] = true
		}
	}
	for _, name := range slices.Concat(w.busy, interest.Shown, w.nextInTurn()) {
		if k, ok := w.spaces[name]; ok && !stale[name] && moved(k.status, k.trace) {
			stale[name] = true
		}
	}
	dir := traceOf(w.store.SpacesDir())
	if !all && !interest.Layers && len(stale) == 0 && dir.same(w.dir) {
		return w.last, nil
	}
	isStale := func(name string) bool {
		return all || stale[name] || (interest.Layers && w.spaces[name].status.Kind == space.Layered)
	}
	if err := w.read(isStale); err != nil {
		w.allDue = time.Time{}
		return w.last, err
	}
	w.dir, w.bindings = dir, bindings
	if took := time.Since(start); all {
		w.allDue = start.Add(max(restOfAll*took, 2*time.Second))
	} else if running {
		w.runningDue = start.Add(min(restOfRunning*took, 10*time.Second))
	} else {
		w.writtenDue = start.Add(min(restOfWritten*took, 10*time.Second))
	}
	return w.last, nil
}

func (w *Watcher) nextInTurn() (names []string) {
	for range min(perLook, len(w.last.Spaces)) {
		w.turn = (w.turn + 1) % len(w.last.Spaces)
		names = append(names, w.last.Spaces[w.turn].Name)
	}
	return names
}

// read lists the store, and reads the spaces that are stale or new.
func (w *Watcher) read(stale func(name string) bool) error {
	names, err := w.store.Names()
	if err != nil {
		return err
	}
	next := make(map[string]known, len(names))
	var again []string
	for _, name := range names {
		if was, ok := w.spaces[name]; ok && !stale(name) {
			next[name] = was
		} else {
			again = append(again, name)
		}
	}
	listed := slices.DeleteFunc(work.Map(again, func(name string) space.Listed {
		found, _ := w.store.Find(name)
		return found
	}), func(l space.Listed) bool { return l.Name == "" }) // it has gone meanwhile
	traces := work.Map(listed, func(l space.Listed) trace { return traceOfSpace(l.Space) })
	written := map[string]writes{}
	for _, l := range listed {
		if was := w.spaces[l.Name].status; runsLayered(was) {
			written[l.Name] = watchWrites(was)
		}
	}
	statuses, err := Inspect(w.store, listed)
	if err != nil {
		return err
	}
	changed := w.spaces == nil
	for i, status := range statuses {
		now := deepen(status, w.spaces[status.Name])
		now.trace, changed = traces[i], changed || !now.sameAs(w.spaces[status.Name])
		now.writes = written[status.Name]
		next[status.Name], w.activity.reread[status.Name] = now, true
	}
	w.spaces = next
	if changed || len(next) != len(w.last.Spaces) {
		w.publish(names)
	}
	return nil
}

func (w *Watcher) publish(names []string) {
	w.last, w.busy = Snapshot{Revision: w.last.Revision + 1, Saved: map[string]Saved{}}, nil
	for _, name := range names {
		k, ok := w.spaces[name]
		if !ok {
			continue
		}
		w.last.Spaces = append(w.last.Spaces, k.status)
		if k.saved != (Saved{}) {
			w.last.Saved[name] = k.saved
		}
		if k.status.Fork && k.status.Damage == nil {
			w.last.ForkNames = append(w.last.ForkNames, name)
		}
		if inUse(k.status) {
			w.busy = append(w.busy, name)
		}
	}
}
