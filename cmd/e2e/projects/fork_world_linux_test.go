package projects

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/core/text/human"
)

// newFork is newForkWorld with a fork named agent.
func newFork(t *testing.T) *e2e.World {
	t.Helper()
	w := e2e.NewForkWorld(t)
	w.OK("create", e2e.LayerSpace, "--fork")
	return w
}

// withEachGuard runs a test on the overlay, on links with mounts, and on links with Landlock alone.
func withEachGuard(t *testing.T, test func(t *testing.T, w *e2e.World, hasMounts bool)) {
	t.Parallel()
	for _, guard := range []string{"overlay", "links", "links-landlock"} {
		t.Run(guard, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewForkWorld(t)
			backend, byLandlock := strings.CutSuffix(guard, "-landlock")
			w.Sh(fmt.Sprintf(`mkdir -m 700 ~/.quarters; echo 'backend = %q' >~/.quarters/defaults.toml`, backend))
			if byLandlock {
				w.Env = append(w.Env, "PATH="+e2e.RestrictedDir()+":"+e2e.WorldPath())
			}
			test(t, w, !byLandlock)
		})
	}
}

// fork runs an action of the fork command, which must succeed.
func fork(w *e2e.World, args ...string) string {
	w.T.Helper()
	return w.OK(append([]string{"fork", e2e.LayerSpace}, args...)...)
}

// forkFails runs one that must end with that status, and returns what it said.
func forkFails(w *e2e.World, code int, args ...string) string {
	w.T.Helper()
	return w.Exits(code, append([]string{"fork", e2e.LayerSpace}, args...)...).Stderr
}

// wantFork checks the subjects of a fork's commits, and then its rows: each as its sign and its path, with ? for a flag and (x) for a conflict.
func wantFork(w *e2e.World, want string) {
	w.T.Helper()
	var list struct {
		Project string
		Commits []struct{ Subject string }
		Changes []struct {
			Path, Change, Flag string
			Conflict           bool
		}
	}
	w.Decode(&list, "fork", e2e.LayerSpace)
	var words []string
	for _, commit := range list.Commits {
		words = append(words, "["+commit.Subject+"]")
	}
	for _, c := range list.Changes {
		word := map[string]string{"added": "+", "modified": "~", "deleted": "-"}[c.Change] + strings.TrimPrefix(c.Path, human.Tilde(list.Project, w.Home)+"/")
		if c.Flag != "" {
			word += "?"
		}
		if c.Conflict {
			word += "(x)"
		}
		words = append(words, word)
	}
	e2e.WantText(w.T, strings.Join(words, " "), want)
}
