package runs

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/core/space"
)

// Doings is where the keepers of a run say what it has done.
func (id ID) Doings(sp space.Space) record.Doings { return record.DoingsOf(sp, int(id)) }

// Record is what is known of a run that has not ended. Its changes are not counted.
func (id ID) Record(sp space.Space) (run record.Run, ok bool) {
	if run, ok = readNote(id.NotePath(sp)); ok {
		run.ID = int(id)
		id.Doings(sp).AddTo(&run)
	}
	return run, ok
}

// UnderWay lists the runs that have not ended, newest first.
func UnderWay(sp space.Space) (going []record.Run) {
	for _, id := range noted(sp) {
		if run, ok := id.Record(sp); ok {
			going = append(going, run)
		}
	}
	slices.SortFunc(going, newestFirst)
	return going
}

// Log lists a space's runs, newest first, with those that go on. It first closes the runs whose watchers were killed.
func Log(ctx context.Context, store space.Store, sp space.Space) ([]record.Run, error) {
	if sp.Kind != space.Layered {
		return nil, fault.New(fault.Unsupported, "%q is a clean space, and only a layered one keeps a record of its runs", sp.Name).
			WithHint("make a layered one with: quarters create NAME --layer")
	}
	// The record needs nothing of the layer's state, and may tell how that came to be damaged.
	if err := CatchUpOn(store, sp); err != nil && !fault.Is(err, fault.CorruptState) {
		return nil, err
	}
	// A run that ends in between is then read twice, rather than missed.
	going := UnderWay(sp)
	all := slices.Collect(record.Ended(sp))
	for _, run := range going {
		if !slices.ContainsFunc(all, run.Same) {
			run.Changes, _ = CountSoFar(ctx, store, sp, run) // else they stay uncounted
			all = append(all, run)
		}
	}
	slices.SortStableFunc(all, newestFirst)
	return all, nil
}

// Last returns the newest run that goes on, or else the last to have ended. It decodes no other line of the log.
func Last(sp space.Space) (run record.Run, found bool) {
	if going := UnderWay(sp); len(going) > 0 {
		return going[0], true
	}
	for run := range record.Ended(sp) {
		return run, true
	}
	return run, false
}

func newestFirst(a, b record.Run) int { return cmp.Compare(b.StartedUnixNS, a.StartedUnixNS) }

// ending is what is known of a run's end.
type ending struct {
	found      *scan.Result // the layer, skimmed
	changed    []checkpoint.Comparison
	exitStatus *int // nil if the run's watcher was killed; then its changes are not counted either
}

// addToLog does what it can. A run that cannot be put on record must still end.
func (e ending) addToLog(l *layer.Layer, id ID) {
	run, ok := id.Record(l.Space)
	if !ok {
		return
	}
	run.EndedUnixNS, run.ExitStatus = time.Now().UnixNano(), e.exitStatus
	if e.exitStatus != nil {
		run.Changes = countChanges(&run, e.found, e.changed)
	}
	// It may have rewritten a file that a skim does not list.
	run.LeftNothing = !slices.ContainsFunc(e.found.Entries, func(entry *scan.Entry) bool {
		return entry.Offered() && (entry.Unlisted > 0 || Wrote(&run, entry))
	})
	waiting := sync.OnceValues(func() (changeTimes, error) {
		found, err := l.Scan()
		if err != nil {
			return nil, err
		}
		return timesOf(found.Entries), nil
	})
	_ = record.Add(l.Space, run, func(old record.Run) bool {
		times, err := waiting()
		return err != nil || times.includeOneOf(old)
	})
}

func countChanges(run *record.Run, found *scan.Result, changed []checkpoint.Comparison) *record.Changes {
	var counts record.Changes
	for _, entry := range found.Entries {
		switch isDir := entry.StoredDir() || (entry.Stored == nil && entry.RealDir()); {
		case !Wrote(run, entry) || !entry.Offered():
		case isDir:
			counts.Home += entry.Unlisted
		default:
			counts.Home++
		}
	}
	for _, tree := range changed {
		counts.Project += tree.CountFiles()
	}
	return &counts
}

// CountSoFar counts the changes of a run that goes on. It costs as much as to list them, and writes nothing.
func CountSoFar(ctx context.Context, store space.Store, sp space.Space, run record.Run) (*record.Changes, error) {
	l, err := layer.OpenToRead(store, sp)
	if err != nil {
		return nil, err
	}
	found, err := l.ScanToRead()
	l.Close()
	x, homeErr := Checkpoints(l)
	all, listErr := checkpoint.All(sp)
	if err := cmp.Or(err, homeErr, listErr); err != nil {
		return nil, err
	}
	var traced checkpoint.Traced
	for c := range all {
		if c.PID == run.ID && StartsOpenRun(l, c) {
			traced, err = x.Trace(ctx, checkpoint.Query{Start: c})
			break
		}
	}
	if err != nil {
		return nil, err
	}
	return countChanges(&run, found, traced.Trees), nil
}
