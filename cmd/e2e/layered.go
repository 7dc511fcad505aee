package e2e

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
)

// LayerSpace is the name of the space in the layer tests.
const LayerSpace = "agent"

// Backends are those that this system has.
func Backends() []string {
	if runtime.GOOS == "linux" {
		return []string{"links", "overlay"}
	}
	return []string{"links"}
}

// OnEachBackend runs a test once for each backend, in a world with one layered space.
func OnEachBackend(t *testing.T, test func(t *testing.T, w *World, backend string)) {
	t.Parallel()
	for _, backend := range Backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			test(t, NewLayeredWorld(t, backend), backend)
		})
	}
}

// NewLayeredWorld is a world with the layered space, on one backend.
func NewLayeredWorld(t testing.TB, backend string) *World {
	t.Helper()
	w := NewWorld(t)
	w.OK("create", LayerSpace, "--layer")
	w.Write(".quarters/spaces/"+LayerSpace+"/settings.toml", fmt.Sprintf("backend = %q\n", backend))
	return w
}

// WaitingChange is a row of the home command.
type WaitingChange struct {
	Path, Change, Type, Flag string
	RunsAtStart              bool `json:"runs_at_start"`
	Conflict                 bool
	Entries                  int
}

// Waiting lists what waits in the layered space.
func (w *World) Waiting() []WaitingChange {
	w.T.Helper()
	var list struct{ Changes []WaitingChange }
	w.Decode(&list, "home", LayerSpace)
	return list.Changes
}

// WantWaiting compares what waits with rows such as "added .toolrc".
func (w *World) WantWaiting(want ...string) {
	w.T.Helper()
	var got []string
	for _, change := range w.Waiting() {
		got = append(got, change.Change+" "+change.Path)
	}
	if !slices.Equal(got, want) {
		w.T.Fatalf("these wait: %q\nwant: %q", got, want)
	}
}

// Review runs an action of the home command, which must succeed.
func (w *World) Review(args ...string) string {
	w.T.Helper()
	return w.OK(append([]string{"home", LayerSpace}, args...)...)
}

// LayeredWith is a world whose home has some files, and whose space "agent" has run a script.
func LayeredWith(t *testing.T, files map[string]string, script string) *World {
	t.Helper()
	t.Parallel()
	w := NewWorld(t)
	for name, text := range files {
		w.Write(name, text)
	}
	w.OK("create", "agent", "--layer")
	w.In("agent", "cd; "+script)
	return w
}

// WantInHome compares a file of the real home.
func (w *World) WantInHome(name, want string) {
	w.T.Helper()
	if got := w.Read(name); got != want {
		w.T.Fatalf("~/%s holds %q, want %q", name, got, want)
	}
}
