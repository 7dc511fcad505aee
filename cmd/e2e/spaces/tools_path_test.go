package spaces

import (
	"os"
	"os/exec"
	"strings"

	"example.com/quarters/cmd/e2e"
)

// withStub puts a script in front of the world's PATH.
func withStub(w *e2e.World, name, script string) {
	w.T.Helper()
	dir := e2e.ShortTempDir(w.T)
	e2e.Must(w.T, os.WriteFile(dir+"/"+name, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	w.Env = append(w.Env, "PATH="+dir+":"+strings.TrimSpace(w.Sh(`echo "$PATH"`)))
}

// withOnly leaves the world's PATH with the named programs and a few basic ones.
func withOnly(w *e2e.World, programs ...string) {
	w.T.Helper()
	e2e.Need(w.T, programs...)
	dir := e2e.ShortTempDir(w.T)
	for _, name := range append(programs, "sh", "awk", "cut", "sed", "mkdir", "env") {
		path, err := exec.LookPath(name)
		e2e.Must(w.T, err)
		e2e.Must(w.T, os.Symlink(path, dir+"/"+name))
	}
	w.Env = append(w.Env, "PATH="+dir)
}
