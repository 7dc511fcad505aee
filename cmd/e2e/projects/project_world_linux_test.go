package projects

import (
	"regexp"
	"slices"
	"strings"

	"example.com/quarters/cmd/e2e"
)

// rows lists the project's changes, each as its sign and its path in the project, with ! for a mark, ? for a flag and (x) for a conflict.
func rows(w *e2e.World, args ...string) string {
	w.T.Helper()
	var list struct {
		Changes []struct {
			Path, Change, Flag string
			Conflict           bool
			Marked             bool `json:"runs_at_start"`
		}
	}
	w.Decode(&list, append([]string{"project", e2e.LayerSpace}, args...)...)
	var rows []string
	for _, c := range list.Changes {
		row := map[string]string{"added": "+", "modified": "~", "deleted": "-"}[c.Change] + strings.TrimPrefix(c.Path, "~/code/app/")
		for i, has := range []bool{c.Marked, c.Flag != "", c.Conflict} {
			if has {
				row += []string{"!", "?", "(x)"}[i]
			}
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

var regardless = regexp.MustCompile(`quarters project agent restore .*--from \d+`)

// goBackRegardless runs the command that some output gives for going back whatever has happened since.
func goBackRegardless(w *e2e.World, output string) {
	w.T.Helper()
	command := regardless.FindString(output)
	if command == "" {
		w.T.Fatalf("no command with --from is in:\n%s", output)
	}
	w.Sh(command)
}

type listedCheckpoint struct {
	Number int
	Kind   string
}

// checkpoints lists those of the working directory's project, oldest first.
func checkpoints(w *e2e.World) []listedCheckpoint {
	w.T.Helper()
	var log struct{ Checkpoints []listedCheckpoint }
	w.Decode(&log, "project", e2e.LayerSpace, "log")
	slices.SortFunc(log.Checkpoints, func(a, b listedCheckpoint) int { return a.Number - b.Number })
	return log.Checkpoints
}
