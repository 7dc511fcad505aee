package lender

import (
	"fmt"
	"slices"
	"sync"

	"example.com/quarters/core/launch/lend/push"
	"example.com/quarters/core/text/human"
)

// account is what was pushed and refused during a launch.
type account struct {
	mu       sync.Mutex
	done     []string
	refusals []string
	untold   int // refusals past the limit
}

func (a *account) add(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(a.done, text) {
		a.done = append(a.done, text)
	}
}

func (a *account) refused(reason string) {
	const most = 20
	a.mu.Lock()
	defer a.mu.Unlock()
	switch text := "Refused: " + reason; {
	case slices.Contains(a.refusals, text):
	case len(a.refusals) < most:
		a.refusals = append(a.refusals, text)
	default:
		a.untold++
	}
}

// pushed words what became of one request's pushes. Each that drops commits gets a line
// of its own with the old commit in full, since that is what it takes to fetch them again.
func (a *account) pushed(pushes []push.Push) {
	const mostNamed = 10
	var made, unanswered []string
	var remote string
	for _, p := range pushes {
		remote = p.Remote
		switch {
		case p.Refusal != nil:
			a.refused(fmt.Sprintf("the push of %s to %s: %s", p.Name(), remote, p.Refusal))
		case p.Outcome == push.Made && p.Kind == push.Force:
			a.add("Force-pushed %s to %s. It was at %s.", p.Name(), remote, p.Old)
		case p.Outcome == push.Made && p.Kind == push.Delete:
			a.add("Deleted %s on %s. It was at %s.", p.Name(), remote, p.Old)
		case p.Outcome == push.Made:
			made = append(made, p.Name())
		case p.Outcome == push.Unanswered && p.Kind.DropsCommits():
			a.add("Asked %s to %s %s, and got no answer. It was at %s.", remote, p.Kind.Verb(), p.Name(), p.Old)
		case p.Outcome == push.Unanswered:
			unanswered = append(unanswered, p.Name())
		}
	}
	if len(made) > 0 {
		a.add("Pushed %s to %s.", human.List(made, mostNamed), remote)
	}
	if len(unanswered) > 0 {
		a.add("Sent %s to %s, which did not answer.", human.List(unanswered, mostNamed), remote)
	}
}

func (a *account) remarks() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	remarks := slices.Concat(a.done, a.refusals)
	if a.untold > 0 {
		remarks = append(remarks, fmt.Sprintf("Refused %s more.", human.Count(a.untold, "time")))
	}
	return remarks
}
