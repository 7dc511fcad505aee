package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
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
	after := func(busy bool, edits string, then ...string) func(*world) {
		return func(w *world) {
			w.sh(smallProject + "; quarters create agent --layer")
			w.dir = w.home + "/code/app"
			w.set(`backend = "` + backend + `"`)
			if busy {
				wantText(w.t, w.shellIn(layerSpace).ask("("+edits+") && echo done"), "done")
			} else if edits != "" {
				w.in(layerSpace, edits)
			}
			for _, line := range then {
				w.sh("quarters " + line)
			}
		}
	}
	run := func(script string) []string { return []string{"exec", layerSpace, "--", "sh", "-ec", script} }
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
func (w *world) addProject(state homeTree) {
	var diff struct{ Changes []map[string]any }
	w.decode(&diff, "project", layerSpace, "diff")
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
	for _, backend := range backends() {
		for _, busy := range []bool{true, false} {
			t.Run(fmt.Sprint(backend, "-", busy), func(t *testing.T) {
				merge := func(nth int) (w *world, shell *running, calls []string) {
					w = newLayeredWorld(t, backend)
					w.write(".zshrc", "export API_TOKEN=SECRET-0123456789\na\nb\nc\n")
					shell = w.shellIn(layerSpace)
					shell.ask("echo run >>~/.zshrc; echo")
					w.write(".zshrc", "mine\n"+w.read(".zshrc"))
					_, calls = w.injected(nth, mishaps[0], "home", layerSpace, "apply", "--all", "--merge")
					return w, shell, calls
				}
				_, _, calls := merge(0)
				slices.Reverse(calls)
				w, shell, _ := merge(len(calls) - slices.Index(calls, "renameat2"))
				wantMentions(t, w.read(".zshrc"), "mine", "run")
				wantText(t, shell.ask("grep -c mine ~/.zshrc"), "0")
				if !busy {
					shell.end()
				}

				w.review("undo")
				wantMentions(t, w.exits(9, "home", layerSpace, "apply", "--all").stderr, "you have changed ~/.zshrc")
				w.review("apply", "--all", "--merge")
				wantText(t, w.read(".zshrc"), "mine\nexport API_TOKEN=SECRET-0123456789\na\nb\nc\nrun")
			})
		}
	}
}
