package projects

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// toolWork is a day's work with one tool. Its packages are files in the project, so it needs no network.
type toolWork struct {
	needs   []string
	prepare string // on the host, before the first commit
	work    string // installs package $1, builds and runs; it prints "from $1"
}

const nodePackages = `for name in one two three; do
		mkdir -p pack/package; echo "{\"name\":\"$name\",\"version\":\"1.0.0\"}" >pack/package/package.json
		echo "console.log('from $name')" >pack/package/index.js; tar -czf $name.tgz -C pack package; done
	rm -r pack; echo '{"name":"app","scripts":{"build":"mkdir -p dist; cp main.js dist/"}}' >package.json
	echo 'require(process.argv[2])' >main.js; printf 'node_modules\ndist\n' >.gitignore`

const wheels = e2e.PackWheels + `
	printf '.venv\n__pycache__\n' >.gitignore
	echo 'import multiprocessing, sys; multiprocessing.Lock(); __import__(sys.argv[1])' >main.py
	` + e2e.PythonInHome

var toolWorks = map[string]toolWork{
	"npm":  {[]string{"npm"}, nodePackages, `npm install --offline --no-audit --silent ./$1.tgz; npm run --silent build; node dist/main.js $1`},
	"pnpm": {[]string{"pnpm", "node"}, nodePackages, `pnpm add --offline ./$1.tgz >&2; pnpm run build >&2; node dist/main.js $1`},
	"bun":  {[]string{"bun"}, nodePackages, `bun add ./$1.tgz >&2; bun run build >&2; bun dist/main.js $1`},
	"uv": {[]string{"uv", "/usr/bin/python3"}, wheels, `uv pip install --offline ./$1-*.whl 2>&1 | grep -i 'warn\|error' || :
		uv run --offline --no-project python main.py $1`},
	"pip": {[]string{"/usr/bin/pip"}, wheels + `; ln -s /usr/lib/python3/dist-packages/pip .venv/lib/python*/site-packages/`,
		`.venv/bin/python -m pip install -q --no-index --disable-pip-version-check ./$1-*.whl; .venv/bin/python main.py $1`},
	"mise": {[]string{"mise"}, `mkdir -p ~/.config/mise; printf '[env]\nGLOBAL = "{{ 1 }}"\n' >~/.config/mise/config.toml
		for name in one two three; do mkdir -p sdk/$name/bin; echo "echo from $name" >sdk/$name/bin/greet; chmod +x sdk/$name/bin/greet; done
		printf '[tasks.build]\nrun = "mkdir -p dist"\n' >mise.toml; echo dist >.gitignore`,
		`export MISE_OFFLINE=1; mise trust -q; mise link -f -q zig@$1 sdk/$1; mise run -q build; mise exec zig@$1 -- sh -c greet`},
}

func TestToolsWorkInAProjectThatTheHostUsesToo(t *testing.T) {
	t.Parallel()
	for name, tool := range toolWorks {
		t.Run(name, func(t *testing.T) {
			e2e.Need(t, append(tool.needs, "git")...)
			e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
				// Each side works in what the other has left.
				w.InProject(tool.prepare)
				for _, turn := range [][2]string{{"$RUN", "one"}, {"", "two"}, {"$RUN", "three"}} {
					wantWork(w, turn[0], tool.work, turn[1])
				}
			}, "clean", "confined", "home-view", "overlay", "links")
		})
	}
}

// Only pnpm ties a project to the side that installed first.
func TestPnpmWorksWhereTheHostInstalledFirst(t *testing.T) {
	pnpm := toolWorks["pnpm"]
	e2e.Need(t, pnpm.needs...)
	e2e.InModes(t, func(t *testing.T, w *e2e.World, m e2e.LaunchMode) {
		w.InProject(pnpm.prepare)
		wantWork(w, "", pnpm.work, "one")
		if m.Name == "confined-landlock" {
			e2e.WantMentions(t, w.Sh("$RUN true 2>&1"), "pnpm cannot use the host's store", "set store-dir")
			w.Sh("$RUN pnpm install --offline --config.confirmModulesPurge=false")
		}
		const stored = "find ~/.local/share/pnpm -type f | sort"
		before := w.Sh(stored)
		wantWork(w, "$RUN", pnpm.work, "two")
		if m.Name != "clean" && !strings.HasPrefix(m.Name, "links") {
			e2e.WantText(t, w.Sh(stored), strings.TrimSpace(before))
		}
	}, "clean", "confined", "confined-landlock", "home-view", "overlay", "links", "links-landlock")
}

// wantWork commits the manifests that adding a package is meant to change. Nothing else may be left.
func wantWork(w *e2e.World, side, work, pkg string) {
	w.T.Helper()
	w.Env = append(w.Env, "WORK="+work)
	e2e.WantText(w.T, w.Sh(side+` sh -ec "$WORK" - `+pkg), "from "+pkg)
	e2e.WantText(w.T, w.Sh(`git status --porcelain -- . ':!package.json' ':!*lock*'; ! git grep -l --untracked quarters/spaces; `+e2e.CommitAll), "")
}

func TestGoWorksInAProjectThatTheHostUsesToo(t *testing.T) {
	e2e.Need(t, "go", "git", "/usr/bin/python3")
	const prepare = `for name in one two three; do
			mkdir -p proxy/example.com/$name/@v example.com/$name@v1.0.0; at=proxy/example.com/$name/@v/v1.0.0
			echo "module example.com/$name" | tee $at.mod >example.com/$name@v1.0.0/go.mod; echo '{"Version":"v1.0.0"}' >$at.info
			echo v1.0.0 >proxy/example.com/$name/@v/list
			echo "package main; func main() { println(\"from $name\") }" >example.com/$name@v1.0.0/main.go
			/usr/bin/python3 -c 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1], "w"); [z.write(f) for f in sys.argv[2:]]; z.close()' $at.zip example.com/*/*
			rm -r example.com; done
		mkdir -p ~/go/bin; printf '#!/bin/sh\n' >~/go/bin/README; echo .cache >.gitignore`
	// Building the runtime takes seconds, so all the turns share one cache, and each mode starts from a copy of it.
	const work = `export GOPROXY=file://$PWD/proxy GONOSUMDB=example.com GOFLAGS=-modcacherw GOCACHE=$PWD/.cache GOTOOLCHAIN=local CGO_ENABLED=0
		go install example.com/$1@v1.0.0; go install example.com/one@v1.0.0; ~/go/bin/$1 2>&1`
	warm := e2e.NewWorld(t)
	warm.InProject(prepare)
	wantWork(warm, "", work, "one")
	e2e.Must(t, os.Chmod(strings.TrimSuffix(warm.Home, "/home"), 0o755))
	warm.Sh("chmod -R a+rX ~")
	e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.InProject(prepare + "; cp -r " + warm.Dir + "/.cache .")
		for _, turn := range [][2]string{{"$RUN", "two"}, {"", "one"}, {"$RUN", "three"}} {
			wantWork(w, turn[0], work, turn[1])
		}
	}, "clean", "confined", "home-view", "overlay", "links", "links-landlock")
}
