package reviewview

import (
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/status"
)

// target is a path in a space's home, project or copy of that. A heading has no path.
type target struct {
	space, path string
	from        int // the checkpoint that a project is compared with; zero for the home, or one of those below
}

// What a target has in place of a checkpoint.
const (
	unreadable = -1 // a project that could not be compared
	forked     = -2 // a fork's copy
)

// side says where a change is.
type side int

const (
	inHome    side = iota // it waits in the layer
	inFork                // it waits in a fork's copy
	inProject             // it is in the real project already
)

func (t target) side() side {
	switch t.from {
	case 0:
		return inHome
	case forked:
		return inFork
	}
	return inProject
}

// beside is the target of another path in the same home or project.
func (t target) beside(path string) target { return target{t.space, path, t.from} }

// row is one line of the queue.
type row struct {
	shown
	review  *review.Review  // which change belongs to
	project *status.Project // instead of review
	fork    *status.Fork    // likewise
	commit  *fork.Commit    // of that fork, instead of a change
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
	return r.change != nil || r.headingID() == other.headingID()
}

// headingID tells apart the rows of one home or fork that have no path.
func (r row) headingID() string {
	switch {
	case r.run != nil:
		return r.run.id
	case r.commit != nil:
		return r.commit.ID
	}
	return ""
}

// top is the project that a row's path is in, unless that is in the home.
func (r row) top() string {
	if r.fork != nil {
		return r.fork.Changes.Project()
	}
	return r.project.Changes.Project()
}

// isTree is false for a project's git directory, which goes back whole or not at all.
func (r row) isTree() bool {
	return r.change != nil && r.change.Entries > 0 && !r.inside && (r.project == nil || !strings.HasSuffix(r.path, ".git"))
}
