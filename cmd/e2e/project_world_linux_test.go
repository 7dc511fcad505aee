package e2e

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// aDaysWork makes ~/code/app, with each kind of work that git alone cannot bring back.
const aDaysWork = `cd; git config --global user.name A; git config --global user.email a@example.com
	git init -q -b main --template= code/app; cd code/app; mkdir notes .git/hooks
	printf '.env\n*.iso\nnode_modules\n' >.gitignore; echo 'read me' >README; echo 'package main' >main.go
	git add .; git commit -qm first; git branch wip; echo stashed >>README; git stash -q
	echo '// unsaved' >>main.go; echo PORT=8080 >.env; chmod 600 .env; echo idea >notes/idea; ln -s idea notes/link`

// inProjects runs a test on each backend as an ordinary user, who has a layered space and works in ~/code/app.
func inProjects(t *testing.T, test func(t *testing.T, w *world, backend string)) {
	need(t, "git")
	t.Parallel()
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := newOrdinaryWorld(t)
			w.sh(aDaysWork + "; quarters create agent --layer")
			w.dir = w.home + "/code/app"
			w.set(`backend = "` + backend + `"`)
			test(t, w, backend)
		})
	}
}

// set adds a line to the layered space's settings.
func (w *world) set(line string) {
	w.t.Helper()
	w.sh("cat >>~/.quarters/spaces/" + layerSpace + "/settings.toml <<'END'\n" + line + "\nEND")
}

// project runs an action of the project command, which must succeed.
func (w *world) project(args ...string) string {
	w.t.Helper()
	return w.ok(append([]string{"project", layerSpace}, args...)...)
}

// said runs a shell script in the layered space, which must succeed, and returns what quarters said about it.
func (w *world) said(script string) string {
	w.t.Helper()
	return w.exits(0, "exec", layerSpace, "--", "sh", "-ec", script).stderr
}

// gitState is all that a repository's user would miss. Objects and reflog entries that a run has added stay for good.
const gitState = `git for-each-ref; git stash list; git symbolic-ref -q HEAD || git rev-parse HEAD; git ls-files --stage; git fsck --no-dangling --no-progress`

// filesIn is the part of the real home at or below some paths. Of a git directory it has the hooks, the config, and what git says.
func (w *world) filesIn(dirs ...string) homeTree {
	files := homeTree{}
	for _, dir := range dirs {
		w.addTree(files, w.home+"/"+dir)
	}
	for _, name := range slices.Collect(maps.Keys(files)) {
		if top, isTop := strings.CutSuffix(name, "/.git"); isTop {
			files[name+" says"] = w.sh("cd '" + filepath.Dir(w.home) + top + "'; { " + gitState + "; } 2>&1 || true")
		}
		if strings.Contains(name, "/.git/") && !strings.Contains(name, "/hooks/") && path.Base(name) != "config" {
			delete(files, name)
		}
	}
	return files
}

// rows lists the project's changes, each as its sign and its path in the project, with ! for a mark, ? for a flag and (x) for a conflict.
func (w *world) rows(args ...string) string {
	w.t.Helper()
	var list struct {
		Changes []struct {
			Path, Change, Flag string
			Conflict           bool
			Marked             bool `json:"runs_at_start"`
		}
	}
	w.decode(&list, append([]string{"project", layerSpace}, args...)...)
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
func (w *world) goBackRegardless(output string) {
	w.t.Helper()
	command := regardless.FindString(output)
	if command == "" {
		w.t.Fatalf("no command with --from is in:\n%s", output)
	}
	w.sh(command)
}

type listedCheckpoint struct {
	Number int
	Kind   string
}

// checkpoints lists those of the working directory's project, oldest first.
func (w *world) checkpoints() []listedCheckpoint {
	w.t.Helper()
	var log struct{ Checkpoints []listedCheckpoint }
	w.decode(&log, "project", layerSpace, "log")
	slices.SortFunc(log.Checkpoints, func(a, b listedCheckpoint) int { return a.Number - b.Number })
	return log.Checkpoints
}
