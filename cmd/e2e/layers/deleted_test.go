package layers

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// duringARun has the user act in the real home between a run's edits and its end.
func duringARun(w *e2e.World, edits, users string) {
	w.T.Helper()
	run := w.Command(e2e.Binary, "exec", e2e.LayerSpace, "--", "sh", "-ec", `(cd; `+edits+`); : >edited; cat >/dev/null`)
	run.Stderr = os.Stderr
	input, err := run.StdinPipe()
	e2e.Must(w.T, err)
	e2e.Must(w.T, run.Start())
	w.Sh(`until [ -e edited ]; do kill -0 ` + strconv.Itoa(run.Process.Pid) + `; sleep 0.01; done; rm edited; cd; ` + users)
	e2e.Must(w.T, input.Close())
	e2e.Must(w.T, run.Wait())
}

func wantConflicts(w *e2e.World, want ...string) {
	w.T.Helper()
	var got []string
	for _, change := range w.Waiting() {
		if change.Conflict {
			got = append(got, change.Path)
		}
	}
	if !slices.Equal(got, want) {
		w.T.Fatalf("in conflict: %q\nwant: %q\nof: %v", got, want, w.Waiting())
	}
}

func TestAFileDeletedWhileARunEditsItIsAConflict(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		for _, name := range []string{".top", ".config/app/edited", ".config/app/moved", ".config/app/other", ".config/gone/file", "dotfiles/rc"} {
			w.Write(name, "old\n")
		}
		w.Sh(`cd; touch -t 200001010000 .config/app/moved; ln -s ../dotfiles/rc .config/rc`)
		duringARun(w,
			`echo run >>.top; cd .config; echo run >>gone/file; echo run >t; mv t rc; cd app; echo run >>edited; echo run >new; mv moved renamed`,
			`rm -r .top .config/app/edited .config/app/other .config/gone dotfiles/rc`)
		for range 2 {
			wantConflicts(w, "~/.config/app/edited", "~/.config/gone", "~/.config/rc", "~/.top")
			e2e.WantMentions(t, w.Exits(9, "home", e2e.LayerSpace, "apply", "--all").Stderr, "~/.top")
			w.In(e2e.LayerSpace, "true")
		}
		w.Review("discard", ".top", ".config/app/edited", ".config/gone", ".config/rc")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(`cd; find .top .config -type f 2>/dev/null | sort`), ".config/app/new\n.config/app/renamed")
	})
}
