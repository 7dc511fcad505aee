package runs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"slices"
	"time"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/scan"
	"example.com/quarters/platform/disk"
)

// Run is one launch into a layer.
type Run struct {
	Command       statefile.Name `json:"command"`
	Directory     statefile.Name `json:"directory"`
	StartedUnixNS int64          `json:"started_unix_ns"`
	EndedUnixNS   int64          `json:"ended_unix_ns,omitempty"` // zero while it goes on
}

// Started is when the run began.
func (r Run) Started() time.Time { return time.Unix(0, r.StartedUnixNS) }

// Author is the run as a row of a review names it.
func (r Run) Author() change.Author {
	return change.Author{Command: string(r.Command), Directory: string(r.Directory), Started: r.Started()}
}

// Wrote reports whether the run could have made a change: it was under way when that was made.
func (r Run) Wrote(e *scan.Entry) bool {
	times := e.Times()
	return slices.ContainsFunc(times[:], func(at int64) bool { return at >= r.StartedUnixNS && (r.EndedUnixNS == 0 || at <= r.EndedUnixNS) })
}

// The log has one line for each run that left changes. It only puts names to rows, so it is never synced, and a bad line is passed over.
func logPath(l *layer.Layer) string { return l.Ledger.Dir() + "/ended.jsonl" }

// Known lists the runs that may have made what waits, in the order in which they began.
func Known(l *layer.Layer) []Run {
	known := ended(l)
	for _, id := range noted(l.Space) {
		if run, ok := readNote(id.NotePath(l.Space)); ok {
			known = append(known, run)
		}
	}
	slices.SortStableFunc(known, func(a, b Run) int { return cmp.Compare(a.StartedUnixNS, b.StartedUnixNS) })
	return known
}

func ended(l *layer.Layer) (all []Run) {
	log, _ := disk.Read(logPath(l), math.MaxInt32)
	for line := range bytes.Lines(log) {
		var run Run
		if json.Unmarshal(line, &run) == nil {
			all = append(all, run)
		}
	}
	return all
}

// remember adds a run to the log. Once in so many, those that nothing waits of are dropped.
func remember(l *layer.Layer, run Run) {
	const betweenTidyings = 100
	all := append(ended(l), run)
	if len(all)%betweenTidyings == 0 {
		if found, err := l.Scan(); err == nil {
			all = slices.DeleteFunc(all, func(old Run) bool { return !slices.ContainsFunc(found.Entries, old.Wrote) })
		}
	}
	var log bytes.Buffer
	for _, run := range all {
		_ = json.NewEncoder(&log).Encode(run) // a buffer takes all
	}
	if os.WriteFile(logPath(l)+".new", log.Bytes(), 0o600) == nil {
		_ = os.Rename(logPath(l)+".new", logPath(l))
	}
}
