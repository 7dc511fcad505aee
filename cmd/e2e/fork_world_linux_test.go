package e2e

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/core/text/human"
)

// aProjectToFork adds to aDaysWork a long file and installed packages.
const aProjectToFork = aDaysWork + `; seq 30 >long; git add long; git commit -qm long
	mkdir -p node_modules/dep; echo installed >node_modules/dep/index.js`

// newForkWorld has an ordinary user in ~/code/app, with no space yet.
func newForkWorld(t *testing.T) *world {
	t.Helper()
	need(t, "git")
	w := newOrdinaryWorld(t)
	w.sh(aProjectToFork)
	w.dir = w.home + "/code/app"
	return w
}

// newFork is newForkWorld with a fork named agent.
func newFork(t *testing.T) *world {
	t.Helper()
	w := newForkWorld(t)
	w.ok("create", layerSpace, "--fork")
	return w
}

// withEachGuard runs a test on the overlay, on links with mounts, and on links with Landlock alone.
func withEachGuard(t *testing.T, test func(t *testing.T, w *world, hasMounts bool)) {
	t.Parallel()
	for _, guard := range []string{"overlay", "links", "links-landlock"} {
		t.Run(guard, func(t *testing.T) {
			t.Parallel()
			w := newForkWorld(t)
			backend, byLandlock := strings.CutSuffix(guard, "-landlock")
			w.sh(fmt.Sprintf(`mkdir -m 700 ~/.quarters; echo 'backend = %q' >~/.quarters/defaults.toml`, backend))
			if byLandlock {
				w.env = append(w.env, "PATH="+restrictedDir()+":"+worldPath())
			}
			test(t, w, !byLandlock)
		})
	}
}

// inFork runs a script in a fork by the quarters on the world's PATH. It must succeed, and what quarters says is among its output.
func (w *world) inFork(name, script string) string {
	w.t.Helper()
	return w.sh("quarters exec " + name + " -- sh -ec " + human.ShellWord(refusedFunction+script) + " 2>&1")
}

// fork runs an action of the fork command, which must succeed.
func (w *world) fork(args ...string) string {
	w.t.Helper()
	return w.ok(append([]string{"fork", layerSpace}, args...)...)
}

// forkFails runs one that must end with that status, and returns what it said.
func (w *world) forkFails(code int, args ...string) string {
	w.t.Helper()
	return w.exits(code, append([]string{"fork", layerSpace}, args...)...).stderr
}

// wantFork checks the subjects of a fork's commits, and then its rows: each as its sign and its path, with ? for a flag and (x) for a conflict.
func (w *world) wantFork(want string) {
	w.t.Helper()
	var list struct {
		Project string
		Commits []struct{ Subject string }
		Changes []struct {
			Path, Change, Flag string
			Conflict           bool
		}
	}
	w.decode(&list, "fork", layerSpace)
	var words []string
	for _, commit := range list.Commits {
		words = append(words, "["+commit.Subject+"]")
	}
	for _, c := range list.Changes {
		word := map[string]string{"added": "+", "modified": "~", "deleted": "-"}[c.Change] + strings.TrimPrefix(c.Path, human.Tilde(list.Project, w.home)+"/")
		if c.Flag != "" {
			word += "?"
		}
		if c.Conflict {
			word += "(x)"
		}
		words = append(words, word)
	}
	wantText(w.t, strings.Join(words, " "), want)
}

// forkFaultCases interrupt the making of a fork, an apply and its undo.
func forkFaultCases() []faultCase {
	after := func(lines ...string) func(*world) {
		return func(w *world) {
			w.sh(smallProject)
			w.dir = w.home + "/code/app"
			for _, line := range lines {
				w.sh("quarters " + line)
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
func (w *world) addFork(state homeTree, name string) {
	w.addTree(state, w.home+"/.quarters/spaces/"+name+"/fork/copy")
	var diff struct{ Changes []map[string]any }
	w.decode(&diff, "fork", name, "diff")
	for _, change := range diff.Changes {
		state[fmt.Sprint("fork ", change["path"])] = fmt.Sprint(change["change"], change["hunks"])
	}
}

// A commit's name holds the time, so two worlds cannot be compared byte for byte, as TestFaults does.
func TestAnInterruptedBranchIsWholeOrAbsent(t *testing.T) {
	t.Parallel()
	bring := func(t *testing.T, nth int, fault mishap) (*world, []string) {
		w := newWorld(t)
		w.sh(smallProject)
		w.dir = w.home + "/code/app"
		w.sh("git config user.name A; git config user.email a@example.test; git add .; git commit -qm first; quarters create agent --fork")
		w.in(layerSpace, "echo new >main.go; git commit -qam second; echo added >added")
		_, calls := w.injected(nth, fault, "fork", layerSpace, "branch")
		return w, calls
	}
	const contents, whole = "git show agent:main.go agent:added", "new\nadded"
	_, calls := bring(t, 0, mishap{})
	for i, call := range calls {
		for j, fault := range mishaps {
			if !*everyFault && !inSample(i, j, len(calls)) {
				continue
			}
			t.Run(fmt.Sprintf("%s-at-%d-%s", fault.name, i+1, call), func(t *testing.T) {
				w, _ := bring(t, i+1, fault)
				if w.sh("git branch --list agent") != "" {
					wantText(t, w.sh(contents), whole)
				}
				w.ok("fork", layerSpace, "branch")
				wantText(t, w.sh("git fsck --no-dangling; git status --short; "+contents), whole)
			})
		}
	}
}
