package e2e

import (
	"slices"
	"strings"
	"testing"
)

// LaunchMode is one way to run a program. The direct one is the reference for the others.
type LaunchMode struct {
	Name          string
	Create, flags []string
}

// LaunchModes are all the ways that the tests compare.
var LaunchModes = []LaunchMode{
	{Name: "direct"},
	{Name: "clean"},
	{Name: "confined", flags: []string{"--confine"}},
	{Name: "home-view", flags: []string{"--home-view"}},
	{Name: "overlay", Create: []string{"--layer"}, flags: []string{"--backend", "overlay"}},
	{Name: "links", Create: []string{"--layer"}, flags: []string{"--backend", "links"}},
	{Name: "confined-landlock", flags: []string{"--confine"}},
	{Name: "links-landlock", Create: []string{"--layer"}, flags: []string{"--backend", "links"}},
}

// ByLandlock tells whether quarters may not mount in this mode.
func (m LaunchMode) ByLandlock() bool { return strings.HasSuffix(m.Name, "-landlock") }

// Argv runs a command by this mode, in the space named s.
func (m LaunchMode) Argv(command ...string) []string {
	if m.Name == "direct" {
		return append([]string{"env"}, command...)
	}
	program := Binary
	if m.ByLandlock() {
		program = RestrictedDir() + "/quarters"
	}
	return slices.Concat([]string{program, "exec", "s"}, m.flags, []string{"--"}, command)
}

// InModes runs a test in the modes with those names, or in all that need no Landlock. $RUN in the world's shell starts a command so.
func InModes(t *testing.T, test func(t *testing.T, w *World, m LaunchMode), names ...string) {
	t.Parallel()
	for _, m := range LaunchModes {
		if (len(names) > 0 && !slices.Contains(names, m.Name)) || (len(names) == 0 && m.ByLandlock()) {
			continue
		}
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			newModeWorld := NewOrdinaryWorld
			if m.Name == "home-view" {
				newModeWorld = func(t *testing.T) *World { return NewGuestWorld(t) }
			}
			w := newModeWorld(t)
			w.OK(append([]string{"create", "s"}, m.Create...)...)
			w.Env = append(w.Env, "RUN="+strings.Join(m.Argv(), " "))
			test(t, w, m)
		})
	}
}

// Attempts prints each of its arguments that succeeds as a command.
const Attempts = `sh -c 'for attempt; do if (eval "$attempt") >/dev/null 2>&1; then echo "$attempt"; fi; done' - `
