package layers

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

// The kernel marks none of these edits as a copy of the user's file, and does mark the renamed one.
func TestADeletionConflictsWithEditsThatLeaveNoMark(t *testing.T) {
	for name, start := range map[string]string{"at once": "", "later": "sleep 0.1; "} {
		t.Run(name, func(t *testing.T) {
			e2e.OnEachBackend(t, func(_ *testing.T, w *e2e.World, backend string) {
				for _, name := range []string{".top", ".config/a/deep/saved", ".config/a/deep/moved", ".config/a/deep/other", ".config/a/twice"} {
					w.Write(name, "old\n")
				}
				w.Sh(`cd ~/.config/a; ln twice again; ln -s twice link`)
				witnessed := ""
				if backend == "overlay" {
					witnessed = `for place in +.top +.config/a/deep/saved +.config/a/twice +.config/a/link -.config/a/deep/renamed; do
						timeout 60 sh -c 'until grep -qsF -e "$0" .quarters/spaces/*/layer/runs/*; do sleep 0.01; done' $place; done; `
				}
				duringARun(w,
					start+`save() { echo run >$1.tmp; mv $1.tmp $1; }; save .top; cd .config/a; save deep/saved; save deep/new
						echo run >>twice; ln -sf again link; mv deep/moved deep/renamed; echo run >>deep/renamed`,
					witnessed+`rm .top .config/a/deep/saved .config/a/deep/other .config/a/twice .config/a/link`)
				wantConflicts(w, "~/.config/a/deep/saved", "~/.config/a/link", "~/.config/a/twice", "~/.top")
			})
		})
	}
}
