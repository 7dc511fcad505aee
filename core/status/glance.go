package status

import (
	"slices"
	"time"

	"example.com/quarters/core/layer"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/lease"
	"example.com/quarters/platform/disk"
)

// Two changes within so short a time can get the same one from the file system.
const clockGrain = 20 * time.Millisecond

func inUse(s Space) bool { return s.Held || len(s.Holders) > 0 }

// moved reports whether something has happened in a space, without a look at the whole process table.
func moved(s Space, was trace) bool {
	supervised := slices.DeleteFunc(slices.Clone(s.Holders), func(h holders.Holder) bool { return h.Detached })
	same := holders.Holder.Equal
	if s.Kind == space.Layered {
		// An agent starts programs all the time, and each would cost a scan of the layer.
		same = func(a, b holders.Holder) bool { return a.Process == b.Process }
	}
	return !traceOfSpace(s.Space).same(was) ||
		!slices.EqualFunc(supervised, holders.Census{}.Of(s.Space), same) || // an empty census still reads the roster
		slices.ContainsFunc(s.Holders, func(h holders.Holder) bool { return !h.Alive() }) ||
		(len(supervised) == 0 && s.Held && !lease.Held(s.Space))
}

// trace is the latest time at which any of some directories changed.
type trace struct {
	changed int64
	// young says that a second change could still get the same time.
	young bool
}

func (t trace) same(was trace) bool { return t.changed == was.changed && !was.young }

func traceOfSpace(sp space.Space) trace {
	if sp.Kind != space.Layered {
		return traceOf(sp.Root)
	}
	paths := append(layer.Traces(sp), checkpoint.Dir(sp))
	if sp.Fork {
		paths = append(paths, state.Trace(sp))
	}
	return traceOf(paths...)
}

func traceOf(paths ...string) (t trace) {
	for _, path := range paths {
		if info, _ := disk.Lookup(path); info != nil {
			t.changed = max(t.changed, disk.StampOf(info).CTime)
		}
	}
	t.young = time.Since(time.Unix(0, t.changed)).Abs() < clockGrain
	return t
}
