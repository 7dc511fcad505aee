package status

import (
	"context"
	"slices"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/fork/state"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
)

// Pace is how often a running space's project is compared: after a rest of so many times what the last comparison took.
type Pace int

// The paces.
const (
	Closely   Pace = 50  // while its diffs are on screen
	AtLeisure Pace = 250 // while only its figures are
)

// Saved differs whenever a space's checkpoints or a fork's record do, and when its runs begin or end.
type Saved struct {
	changed int64
	running bool
}

func savedOf(s Space) Saved {
	if s.Kind != space.Layered || s.Damage != nil {
		return Saved{}
	}
	changed := traceOf(checkpoint.Dir(s.Space)).changed
	if s.Fork {
		changed = max(changed, traceOf(state.Trace(s.Space)).changed)
	}
	return Saved{changed, changed != 0 && inUse(s)}
}

// Project is what a run has changed in a space's project, at one moment. It never changes.
type Project struct {
	Changes *project.Changes // nil if there are no rows
	Rows    []change.Row
	Bytes   int64 // that all of the space's checkpoints take
	Err     error
	Comparison
}

// Comparison says when a project or a fork was scanned, and so when to do that again.
type Comparison struct {
	At    time.Time // when it began
	saved Saved
	took  time.Duration
}

// CompareProject scans the project around a directory, or else the space's latest. It holds no lock meanwhile.
func CompareProject(ctx context.Context, store space.Store, sp space.Space, dir string, saved Saved) *Project {
	p := &Project{Bytes: checkpoint.Used(sp), Comparison: Comparison{At: time.Now(), saved: saved}}
	changes, err := project.Glance(ctx, store, sp, project.Choice{Dir: dir})
	p.Err = err
	if err == nil {
		p.Rows = slices.DeleteFunc(slices.Clone(changes.Rows), func(row change.Row) bool { return !changes.Matters(row) })
	}
	if len(p.Rows) > 0 {
		p.Changes = changes
	}
	p.took = time.Since(p.At)
	return p
}

// Due reports whether to compare again. With nothing running, only a new checkpoint is a reason.
func (c Comparison) Due(now Saved, pace Pace) bool {
	const quickest = 10 * time.Millisecond // a quicker one rests as long as this would
	return now != c.saved || (now.running && time.Since(c.At) > time.Duration(pace)*max(c.took, quickest))
}
