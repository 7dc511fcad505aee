package faults

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// forkFaultCases interrupt the making of a fork, an apply and its undo.
func forkFaultCases() []faultCase {
	after := func(lines ...string) func(*e2e.World) {
		return func(w *e2e.World) {
			w.Sh(smallProject)
			w.Dir = w.Home + "/code/app"
			for _, line := range lines {
				w.Sh("quarters " + line)
			}
		}
	}
	const create, work, apply = "create agent --fork", "exec agent -- sh -ec '" + wreckProject + "'", "fork agent apply notes main.go added"
	return []faultCase{
		{"fork-create", after(), strings.Fields(create)},
		{"fork-apply", after(create, work), strings.Fields(apply)},
		{"fork-undo", after(create, work, apply), strings.Fields("fork agent undo")},
	}
}

// addFork adds a fork's copy, and what an apply would bring.
func addFork(w *e2e.World, state e2e.HomeTree, name string) {
	w.AddTree(state, w.Home+"/.quarters/spaces/"+name+"/fork/copy")
	var diff struct{ Changes []map[string]any }
	w.Decode(&diff, "fork", name, "diff")
	for _, change := range diff.Changes {
		state[fmt.Sprint("fork ", change["path"])] = fmt.Sprint(change["change"], change["hunks"])
	}
}

// A commit's name holds the time, so two worlds cannot be compared byte for byte, as TestFaults does.
func TestAnInterruptedBranchIsWholeOrAbsent(t *testing.T) {
	t.Parallel()
	bring := func(t *testing.T, nth int, fault e2e.Mishap) (*e2e.World, []string) {
		w := e2e.NewWorld(t)
		w.Sh(smallProject)
		w.Dir = w.Home + "/code/app"
		w.Sh("git config user.name A; git config user.email a@example.test; git add .; git commit -qm first; quarters create agent --fork")
		w.In(e2e.LayerSpace, "echo new >main.go; git commit -qam second; echo added >added")
		_, calls := w.Injected(nth, fault, "fork", e2e.LayerSpace, "branch")
		return w, calls
	}
	const contents, whole = "git show agent:main.go agent:added", "new\nadded"
	_, calls := bring(t, 0, e2e.Mishap{})
	for i, call := range calls {
		for j, fault := range e2e.Mishaps {
			if !*everyFault && !inSample(i, j, len(calls)) {
				continue
			}
			t.Run(fmt.Sprintf("%s-at-%d-%s", fault.Name, i+1, call), func(t *testing.T) {
				w, _ := bring(t, i+1, fault)
				if w.Sh("git branch --list agent") != "" {
					e2e.WantText(t, w.Sh(contents), whole)
				}
				w.OK("fork", e2e.LayerSpace, "branch")
				e2e.WantText(t, w.Sh("git fsck --no-dangling; git status --short; "+contents), whole)
			})
		}
	}
}
