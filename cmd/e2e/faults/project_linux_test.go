package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// The repository is made by hand, so that it has the same bytes in every world.
const (
	smallProject = `cd; mkdir -p .config/app .claude code/app/notes; echo old >.config/app/conf; echo old >.config/gone; echo 'export API_TOKEN=SECRET-0123456789' >.zshrc
		cd code/app; mkdir -p .git/objects .git/refs/heads .git/hooks; echo 'ref: refs/heads/main' >.git/HEAD
		printf '[core]\n\trepositoryformatversion = 0\n' >.git/config; echo old >main.go; echo idea >notes/idea`
	wreckProject = `rm -r notes; echo new >main.go; echo added >added`
	editHome     = `cd; echo new >.config/app/conf; rm .config/gone; mkdir .new; echo new >.new/file; echo 'alias a=b' >>.zshrc`
)

// projectFaultCases interrupt checkpoints, restores, and review while a program runs.
func projectFaultCases(backend string) []faultCase {
	after := func(busy bool, edits string, then ...string) func(*e2e.World) {
		return func(w *e2e.World) {
			w.Sh(smallProject + "; quarters create agent --layer")
			w.Dir = w.Home + "/code/app"
			w.Set(`backend = "` + backend + `"`)
			if busy {
				e2e.WantText(w.T, w.ShellIn(e2e.LayerSpace).Ask("("+edits+") && echo done"), "done")
			} else if edits != "" {
				w.In(e2e.LayerSpace, edits)
			}
			for _, line := range then {
				w.Sh("quarters " + line)
			}
		}
	}
	run := func(script string) []string { return []string{"exec", e2e.LayerSpace, "--", "sh", "-ec", script} }
	return []faultCase{
		{"checkpoint", after(false, ""), run(wreckProject)},
		{"project-restore", after(false, wreckProject), strings.Fields("project agent restore --all")},
		{"project-undo", after(false, wreckProject, "project agent restore --all"), strings.Fields("project agent undo")},
		{"busy-apply", after(true, editHome), strings.Fields("home agent apply --all")},
		{"busy-undo", after(true, editHome, "home agent apply --all"), strings.Fields("home agent undo")},
		{"busy-discard", after(true, editHome), strings.Fields("home agent discard --all")},
	}
}

// addProject adds what a restore would take back. The diff reads the checkpoint's contents.
func addProject(w *e2e.World, state e2e.HomeTree) {
	var diff struct{ Changes []map[string]any }
	w.Decode(&diff, "project", e2e.LayerSpace, "diff")
	for _, change := range diff.Changes {
		if name := fmt.Sprint(change["path"]); strings.HasPrefix(name, "~/code/") {
			state["project "+name] = fmt.Sprint(change["change"], change["hunks"])
		}
	}
}

// goesByPaths reports a command that is all or nothing only for each path: beside running programs, a discard cannot be more.
func (c faultCase) goesByPaths() bool { return strings.HasPrefix(c.name, "busy-discard") }

// Running programs are shown a merge after the home has it. A kill, or a write of theirs, can come between.
func TestUndoingAMergeThatTheLayerNeverGotKeepsTheConflict(t *testing.T) {
	t.Parallel()
	for _, backend := range e2e.Backends() {
		for _, busy := range []bool{true, false} {
			t.Run(fmt.Sprint(backend, "-", busy), func(t *testing.T) {
				merge := func(nth int) (w *e2e.World, shell *e2e.Running, calls []string) {
					w = e2e.NewLayeredWorld(t, backend)
					w.Write(".zshrc", "export API_TOKEN=SECRET-0123456789\na\nb\nc\n")
					shell = w.ShellIn(e2e.LayerSpace)
					shell.Ask("echo run >>~/.zshrc; echo")
					w.Write(".zshrc", "mine\n"+w.Read(".zshrc"))
					_, calls = w.Injected(nth, e2e.Mishaps[0], "home", e2e.LayerSpace, "apply", "--all", "--merge")
					return w, shell, calls
				}
				_, _, calls := merge(0)
				slices.Reverse(calls)
				w, shell, _ := merge(len(calls) - slices.Index(calls, "renameat2"))
				e2e.WantMentions(t, w.Read(".zshrc"), "mine", "run")
				e2e.WantText(t, shell.Ask("grep -c mine ~/.zshrc"), "0")
				if !busy {
					shell.End()
				}

				w.Review("undo")
				e2e.WantMentions(t, w.Exits(9, "home", e2e.LayerSpace, "apply", "--all").Stderr, "you have changed ~/.zshrc")
				w.Review("apply", "--all", "--merge")
				e2e.WantText(t, w.Read(".zshrc"), "mine\nexport API_TOKEN=SECRET-0123456789\na\nb\nc\nrun")
			})
		}
	}
}
