package e2e

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/core/text/human"
)

// ADaysWork makes ~/code/app, with each kind of work that git alone cannot bring back.
const ADaysWork = `cd; git config --global user.name A; git config --global user.email a@example.com
	git init -q -b main --template= code/app; cd code/app; mkdir notes .git/hooks
	printf '.env\n*.iso\nnode_modules\n' >.gitignore; echo 'read me' >README; echo 'package main' >main.go
	git add .; git commit -qm first; git branch wip; echo stashed >>README; git stash -q
	echo '// unsaved' >>main.go; echo PORT=8080 >.env; chmod 600 .env; echo idea >notes/idea; ln -s idea notes/link`

// InProjects runs a test on each backend as an ordinary user, who has a layered space and works in ~/code/app.
func InProjects(t *testing.T, test func(t *testing.T, w *World, backend string)) {
	Need(t, "git")
	t.Parallel()
	for _, backend := range Backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := NewOrdinaryWorld(t)
			w.Sh(ADaysWork + "; quarters create agent --layer")
			w.Dir = w.Home + "/code/app"
			w.Set(`backend = "` + backend + `"`)
			test(t, w, backend)
		})
	}
}

// Set adds a line to the layered space's settings.
func (w *World) Set(line string) {
	w.T.Helper()
	w.Sh("cat >>~/.quarters/spaces/" + LayerSpace + "/settings.toml <<'END'\n" + line + "\nEND")
}

// Project runs an action of the project command, which must succeed.
func (w *World) Project(args ...string) string {
	w.T.Helper()
	return w.OK(append([]string{"project", LayerSpace}, args...)...)
}

// Said runs a shell script in the layered space, which must succeed, and returns what quarters said about it.
func (w *World) Said(script string) string {
	w.T.Helper()
	return w.Exits(0, "exec", LayerSpace, "--", "sh", "-ec", script).Stderr
}

// GitState is all that a repository's user would miss. Objects and reflog entries that a run has added stay for good.
const GitState = `git for-each-ref; git stash list; git symbolic-ref -q HEAD || git rev-parse HEAD; git ls-files --stage; git fsck --no-dangling --no-progress`

// FilesIn is the part of the real home at or below some paths. Of a git directory it has the hooks, the config, and what git says.
func (w *World) FilesIn(dirs ...string) HomeTree {
	files := HomeTree{}
	for _, dir := range dirs {
		w.AddTree(files, w.Home+"/"+dir)
	}
	for _, name := range slices.Collect(maps.Keys(files)) {
		if top, isTop := strings.CutSuffix(name, "/.git"); isTop {
			files[name+" says"] = w.Sh("cd '" + filepath.Dir(w.Home) + top + "'; { " + GitState + "; } 2>&1 || true")
		}
		if strings.Contains(name, "/.git/") && !strings.Contains(name, "/hooks/") && path.Base(name) != "config" {
			delete(files, name)
		}
	}
	return files
}

// aProjectToFork adds to ADaysWork a long file and installed packages.
const aProjectToFork = ADaysWork + `; seq 30 >long; git add long; git commit -qm long
	mkdir -p node_modules/dep; echo installed >node_modules/dep/index.js`

// NewForkWorld has an ordinary user in ~/code/app, with no space yet.
func NewForkWorld(t *testing.T) *World {
	t.Helper()
	Need(t, "git")
	w := NewOrdinaryWorld(t)
	w.Sh(aProjectToFork)
	w.Dir = w.Home + "/code/app"
	return w
}

// InFork runs a script in a fork by the quarters on the world's PATH. It must succeed, and what quarters says is among its output.
func (w *World) InFork(name, script string) string {
	w.T.Helper()
	return w.Sh("quarters exec " + name + " -- sh -ec " + human.ShellWord(RefusedFunction+script) + " 2>&1")
}

// KeeperIDs lists the side processes that have the world's home.
func (w *World) KeeperIDs() (pids []int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		arguments, _ := os.ReadFile(process + "/cmdline")
		variables, _ := os.ReadFile(process + "/environ")
		if bytes.HasSuffix(arguments, []byte("\x00__keep\x00")) && bytes.Contains(variables, []byte("HOME="+w.Home+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			pids = append(pids, pid)
		}
	}
	return pids
}

// InProject moves the world into a new repository in its home.
func (w *World) InProject(prepare string) {
	w.T.Helper()
	w.Sh("mkdir -p ~/code/app")
	w.Dir = w.Home + "/code/app"
	w.Sh("git init -q\n" + prepare + "\n" + CommitAll)
}

// CommitAll commits the whole work tree, whether or not the home has an author.
const CommitAll = "git add -A; git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m work"
