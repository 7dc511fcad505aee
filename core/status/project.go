package status

import (
	"context"
	"slices"
	"time"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/space"
)

// A running space's project is compared again after a rest of so many times what the last comparison took.
const restOfProject = 50

// Saved differs whenever a space's checkpoints do, and when its runs begin or end.
type Saved struct {
	changed int64
	running bool
}

func savedOf(s Space) Saved {
	if s.Kind != space.Layered || s.Damage != nil {
		return Saved{}
	}
	changed := traceOf(checkpoint.Dir(s.Space)).changed
	return Saved{changed, changed != 0 && inUse(s)}
}

// Project is what a run has changed in a space's project, at one moment. It never changes.
type Project struct {
	Changes *project.Changes // nil if there are no rows
	Rows    []change.Row
	Bytes   int64 // that all of the space's checkpoints take
	Err     error
	At      time.Time // when the comparison began

	saved Saved
	took  time.Duration
}

// CompareProject scans the project around a directory, or else the space's latest. It holds no lock meanwhile.
func CompareProject(ctx context.Context, store space.Store, sp space.Space, dir string, saved Saved) *Project {
	p := &Project{At: time.Now(), Bytes: checkpoint.Used(sp), saved: saved}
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
func (p *Project) Due(now Saved) bool {
	return now != p.saved || (now.running && time.Since(p.At) > max(restOfProject*p.took, time.Second/2))
}
