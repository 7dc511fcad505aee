package spaces

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

const furnishWithTools = `cd
git config --global user.name Work
git config --global core.excludesFile "$HOME/ignored"; echo '*.tmp' > ignored
command -p ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519
gpg -q --batch --passphrase '' --quick-generate-key work@example.com ed25519 2>/dev/null
python3 -m venv venv
mkdir src; echo 'import sys; print(sys.prefix)' > src/mine.py
echo "$HOME/src" > "$(echo venv/lib/*/site-packages)/mine.pth"
npm install -g --offline --silent --no-audit --no-update-notifier "$1/greet.tgz"
cd "$1/app"; GOPROXY="file://$1/proxy" GONOSUMDB=* GOFLAGS=-mod=mod GOSUMDB=off go mod download example.com/dep; cd
python3 -c '
import os, sqlite3
db = sqlite3.connect("app.db", isolation_level=None)
db.executescript("pragma journal_mode=wal; create table t(x); insert into t values (42);")
os._exit(0)'
test -s app.db-wal`

const useTools = `cd
case $QUARTERS_SPACE in
*template*) test -z "$(git config user.name)" ;;
*) test "$(git config user.name)" = Work ;;
esac
test "$(git config core.excludesFile)" = "$HOME/ignored"
venv/bin/pip --version | grep -F "$HOME/venv/"
test "$(. venv/bin/activate; python -c 'import mine')" = "$HOME/venv"
test "$(greet)" = hello
(cd "$1/app"; GOPROXY=off go mod verify; GOPROXY=off go list -m -f '{{.Dir}}' example.com/dep | grep -F "$HOME/go/pkg/mod/")
test -s app.db-wal
test "$(sqlite3 app.db 'select x from t')" = 42
test -f .ssh/config
`

const useKeys = `command -p ssh-keygen -y -f ~/.ssh/id_ed25519
echo text | gpg -q --batch --sign | gpg -q --batch --verify`

const findNoKeys = `test ! -e .ssh/id_ed25519
test -z "$(gpg -q --list-secret-keys)"`

func writeOfflinePackages(w copyWorld) {
	for name, text := range map[string]string{
		"package/package.json":                `{"name":"greet","version":"1.0.0","bin":{"greet":"greet.js"}}`,
		"package/greet.js":                    "#!/usr/bin/env node\nconsole.log('hello')\n",
		"app/go.mod":                          "module app\ngo 1.21\nrequire example.com/dep v1.0.0\n",
		"proxy/example.com/dep/@v/v1.0.0.mod": "module example.com/dep\n", "proxy/example.com/dep/@v/v1.0.0.info": `{"Version":"v1.0.0"}`,
	} {
		e2e.Must(w.T, os.MkdirAll(filepath.Dir(w.Dir+"/"+name), 0o700))
		e2e.Must(w.T, os.WriteFile(w.Dir+"/"+name, []byte(text), 0o700))
	}
	w.Sh("tar -czf greet.tgz package")
	file, err := os.Create(w.Dir + "/proxy/example.com/dep/@v/v1.0.0.zip")
	e2e.Must(w.T, err)
	defer file.Close()
	module := zip.NewWriter(file)
	source, err := module.Create("example.com/dep@v1.0.0/dep.go")
	e2e.Must(w.T, err)
	_, err = source.Write([]byte("package dep\n"))
	e2e.Must(w.T, err)
	e2e.Must(w.T, module.Close())
}

func TestToolsWorkInEveryCopy(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git", "ssh-keygen", "gpg", "python3", "npm", "node", "go", "sqlite3", "tar")
	w := newCopyWorld(t)
	writeOfflinePackages(w)
	use := func(space, script string) {
		w.OK("exec", space, "--", "sh", "-exc", script, "sh", w.Dir)
	}
	use("src", furnishWithTools)
	whole, bare := w.everyCopy(), w.everyBareCopy()
	w.OK("snapshot", "create", "src", "working")

	// With the source's path gone, whatever still uses it fails.
	w.OK("rename", "src", "renamed")
	for _, name := range append(whole, "renamed") {
		use(name, useTools+useKeys)
	}
	for _, name := range bare {
		use(name, useTools+findNoKeys)
	}
	for _, name := range []string{"venv", "go", ".local", ".ssh", ".gitconfig"} {
		e2e.Must(t, disk.RemoveTree(w.homeOf("renamed")+"/"+name))
	}
	w.OK("snapshot", "restore", "renamed", "working")
	use("renamed", useTools+useKeys)
}
