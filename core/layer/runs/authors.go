package runs

import (
	"cmp"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/scan"
)

// Author is a run as a row of a review names it.
func Author(run record.Run) change.Author {
	return change.Author{Command: string(run.Command), Directory: string(run.Directory), Started: run.Started()}
}

// Wrote reports whether a run could have made a change: it was under way when that was made.
func Wrote(run *record.Run, e *scan.Entry) bool {
	times := e.Times()
	return slices.ContainsFunc(times[:], run.WasUnderWay)
}

// Known lists the runs that may have made those entries, in the order in which they began.
func Known(l *layer.Layer, entries []*scan.Entry) []record.Run {
	known, times := UnderWay(l.Space), timesOf(entries)
	for run := range record.Authors(l.Space) {
		if len(times) == 0 || run.EndedUnixNS < times[0] {
			break
		}
		if times.includeOneOf(run) {
			known = append(known, run)
		}
	}
	slices.SortStableFunc(known, func(a, b record.Run) int { return cmp.Compare(a.StartedUnixNS, b.StartedUnixNS) })
	return known
}

// changeTimes are those of some entries, in order.
type changeTimes []int64

func timesOf(entries []*scan.Entry) (times changeTimes) {
	for _, e := range entries {
		for _, at := range e.Times() {
			// Files that were written together often have one time.
			if len(times) == 0 || at != times[len(times)-1] {
				times = append(times, at)
			}
		}
	}
	slices.Sort(times)
	return times
}

func (times changeTimes) includeOneOf(run record.Run) bool {
	first, _ := slices.BinarySearch(times, run.StartedUnixNS)
	return first < len(times) && run.WasUnderWay(times[first])
}
