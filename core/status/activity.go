package status

import (
	"cmp"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/space"
)

// mostRuns is how many of each space's ended runs an Activity lists.
const mostRuns = 50

// Activity is the runs of all spaces, at one look. It never changes.
type Activity struct {
	Runs     []Run                     // those that go on, and then the rest, each newest first
	Ports    map[string][]network.Port // by space
	Revision int                       // grows whenever the rest differs
}

// Run is one of them.
type Run struct {
	record.Run
	Space space.Space
	// Open lists its refusals that are worth the user's attention: no rule has lifted them since.
	Open []record.Host
}

// spaceRuns is one space's part of an Activity.
type spaceRuns struct {
	going, ended []record.Run
	log          trace
	stored       []netrule.Rule // in its settings
	ports        []network.Port
}

// activity is a Watcher's memory of the runs.
type activity struct {
	last   Activity
	spaces map[string]spaceRuns
	reread map[string]bool // the spaces that the Watcher has read since
}

// Activity brings the runs up to date with the last Look. It reads only the spaces that are in use, or that the look has read.
func (w *Watcher) Activity() Activity {
	w.mu.Lock()
	defer w.mu.Unlock()
	a, changed := &w.activity, false
	due := slices.Concat(w.busy, slices.Collect(maps.Keys(a.reread)))
	for name := range a.spaces {
		if _, exists := w.spaces[name]; !exists {
			delete(a.spaces, name)
			changed = true
		}
	}
	for _, name := range due {
		if s := w.spaces[name].status; s.Kind == space.Layered {
			was := a.spaces[name]
			now := readRuns(s.Space, was, a.reread[name])
			a.spaces[name], changed = now, changed || !reflect.DeepEqual(now, was)
		}
	}
	clear(a.reread)
	if changed {
		a.publish(w.spaces)
	}
	return a.last
}

func readRuns(sp space.Space, was spaceRuns, afresh bool) spaceRuns {
	now := was
	now.going, now.ports = runs.UnderWay(sp), nil
	if slices.ContainsFunc(now.going, func(run record.Run) bool { return run.Limited }) {
		now.ports = network.Ports(sp)
	}
	// The log is read second, so that a run which ends in between is not missed.
	if now.log = traceOf(record.LogPath(sp)); !now.log.same(was.log) {
		now.ended = nil
		for run := range record.Ended(sp) {
			if now.ended = append(now.ended, run); len(now.ended) == mostRuns {
				break
			}
		}
	}
	now.going = slices.DeleteFunc(now.going, func(run record.Run) bool { return slices.ContainsFunc(now.ended, run.Same) })
	if afresh {
		stored, _ := settings.Load(sp.SettingsPath()) // doctor and each launch say what is wrong with them
		now.stored = stored.Network
	}
	return now
}

func (a *activity) publish(spaces map[string]known) {
	a.last = Activity{Revision: a.last.Revision + 1, Ports: map[string][]network.Port{}}
	for name, s := range a.spaces {
		a.last.Ports[name] = s.ports
		// What a run would be allowed now.
		rules := s.stored
		if len(s.going) > 0 {
			rules = s.going[0].Rules
		}
		grants := netrule.Meanings{}.Expand(rules)
		for _, run := range slices.Concat(s.going, s.ended) {
			open := slices.DeleteFunc(run.Refused(), func(host record.Host) bool { return host.IsLiftedBy(grants) })
			a.last.Runs = append(a.last.Runs, Run{Run: run, Space: spaces[name].status.Space, Open: open})
		}
	}
	slices.SortFunc(a.last.Runs, func(x, y Run) int {
		// The end of one that goes on is zero.
		return cmp.Or(cmp.Compare(min(x.EndedUnixNS, 1), min(y.EndedUnixNS, 1)), cmp.Compare(y.StartedUnixNS, x.StartedUnixNS), cmp.Compare(x.Space.Name, y.Space.Name))
	})
}

// RefusedSince counts the hosts of which a refusal is open and later than a time, once for each space.
func (a Activity) RefusedSince(seen time.Time) int {
	type refusal struct {
		space  string
		target netrule.Target
	}
	refusals := map[refusal]bool{}
	for _, run := range a.Runs {
		for _, host := range run.Open {
			if host.Last().After(seen) {
				refusals[refusal{run.Space.Name, host.Target}] = true
			}
		}
	}
	return len(refusals)
}

func seenPath(store space.Store) string { return store.Root + "/activity-seen" }

// Seen returns when the user last looked at the refusals. It is zero if they never have.
func Seen(store space.Store) time.Time {
	info, err := os.Stat(seenPath(store))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// MarkSeen notes that time for later managers too.
func MarkSeen(store space.Store, at time.Time) error {
	return cmp.Or(os.WriteFile(seenPath(store), nil, 0o600), os.Chtimes(seenPath(store), at, at))
}
