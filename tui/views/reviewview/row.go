package reviewview

import (
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/status"
)

// target is a path in a space's home or project. A heading has no path.
type target struct {
	space, path string
	from        int // the checkpoint that a project is compared with; zero for the home
}

// unreadable stands for the checkpoint of a project that could not be compared.
const unreadable = -1

// side says where a change is: waiting in the layer, or already made in the project.
type side bool

const (
	inHome    side = false
	inProject side = true
)

func (t target) side() side { return t.from != 0 }

// beside is the target of another path in the same home or project.
func (t target) beside(path string) target { return target{t.space, path, t.from} }

// row is one line of the queue.
type row struct {
	shown
	review  *review.Review  // which change belongs to
	project *status.Project // instead of review
	change  *change.Row     // nil in a heading
	run     *run            // that a row of the home is listed under
	inside  bool            // of an opened tree
}

// shown identifies what a row shows: it changes whenever that does.
type shown struct {
	target
	version change.Version
}

// isSame reports whether two rows, of two listings, stand for one thing.
func (r row) isSame(other row) bool {
	if r.target != other.target || r.inside != other.inside {
		return false
	}
	isRunsHeading := r.change == nil && r.run != nil && other.run != nil
	return !isRunsHeading || r.run.id == other.run.id
}

// isTree is false for a project's git directory, which goes back whole or not at all.
func (r row) isTree() bool {
	return r.change != nil && r.change.Entries > 0 && !r.inside && (r.project == nil || !strings.HasSuffix(r.path, ".git"))
}
