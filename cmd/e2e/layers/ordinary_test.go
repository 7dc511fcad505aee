package layers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestInstallsIntoExistingDirectoriesAreCaught(t *testing.T) {
	e2e.Need(t, "npm")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Env = append(w.Env, "PATH="+w.Home+"/.npm-global/bin:"+w.Home+"/.local/bin:"+e2e.WorldPath())
		w.Sh(`pack() { mkdir -p package; echo "{\"name\":\"$1\",\"version\":\"$2.0.0\",\"bin\":\"run\"}" >package/package.json
				printf '#!/bin/sh\necho %s\n' "$1 $2" >package/run; tar -czf "${1#*/}$2.tgz" package; }
			pack @a/old 1; pack @a/old 2; pack new 1
			echo "prefix=$HOME/.npm-global" >~/.npmrc; npm install -g --offline --silent ./old1.tgz
			mkdir -p ~/.local/bin ~/.local/share/tool/versions ~/go/bin ~/.local/state/tool; echo 1 | tee ~/go/bin/lint ~/.local/state/tool/last
			echo 'echo tool 1' >~/.local/share/tool/versions/1; ln -s ~/.local/share/tool/versions/1 ~/.local/bin/tool`)
		const use = `old; new; tool; cat ~/go/bin/lint ~/.local/state/tool/last`
		e2e.WantText(t, w.In(e2e.LayerSpace, `npm install -g --offline --silent ./old2.tgz ./new1.tgz; echo 2 | tee ~/go/bin/lint >~/.local/state/tool/last
			cd ~/.local/share/tool/versions; echo 'echo tool 2' >2; chmod +x 2; ln -sf "$PWD/2" ~/.local/bin/tool; `+use), "@a/old 2\nnew 1\ntool 2\n2\n2")
		e2e.WantText(t, w.Sh(`old; ls ~/.npm-global/bin ~/.local/share/tool/versions/* | grep -c .; cat ~/go/bin/lint`), "@a/old 1\n3\n1")
		if waiting := fmt.Sprint(w.Waiting()); strings.Contains(waiting, ".npmrc") {
			t.Errorf("these wait: %s", waiting)
		}
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(use), "@a/old 2\nnew 1\ntool 2\n2\n2")
		w.OK("rename", e2e.LayerSpace, "other")
		e2e.WantText(t, w.In("other", `test "$(npm prefix -g)" = ~/.npm-global && echo same`), "same")
	})
}

func TestUvAddsAToolBesideThoseThatAreInstalled(t *testing.T) {
	e2e.Need(t, "uv", "/usr/bin/python3")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		const install = `uv tool install --quiet --offline --python /usr/bin/python3 `
		w.Sh(e2e.PackWheels + "; " + install + "./one-*.whl")
		e2e.WantText(t, w.In(e2e.LayerSpace, install+"./two-*.whl; one; two"), "from one\nfrom two")
		w.Sh("test ! -e ~/.local/bin/two")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh("~/.local/bin/two"), "from two")
	})
}

func TestADatabaseInWALModeCanBeReadAndWritten(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		const each = `for db in ~/.local/share/tool/state.db ~/.tool/data/index.sqlite3; do `
		w.Sh(each + `mkdir -p "${db%/*}"; sqlite3 "$db" 'pragma journal_mode=wal; create table t(x); insert into t values (1)'; done`)
		e2e.WantText(t, w.In(e2e.LayerSpace, each+`sqlite3 "$db" 'select x from t'; done`), "1\n1")
		w.WantWaiting()
		const inLog = `sqlite3 ~/.tool/data/index.sqlite3 '.dbconfig no_ckpt_on_close on' 'insert into t values (2)'`
		w.Sh(inLog)
		e2e.WantText(t, w.In(e2e.LayerSpace, each+`sqlite3 "$db" 'insert into t values (4); select sum(x) from t'; done`), "5\n7")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(each+`sqlite3 "$db" 'select sum(x) from t'; done`), "5\n7")
	})
}

// Each layout puts the file $FILE, with a secret in it, behind links at ~/$NAME.
var dotfileLayouts = map[string]string{
	"relative":            `put dotfiles/f; link "$(up)dotfiles/f" $NAME`,
	"absolute":            `put dotfiles/f; link ~/dotfiles/f $NAME`,
	"linked repository":   `put code/dots/f; link code/dots .dotfiles; link ~/.dotfiles/f $NAME`,
	"generations":         `put dotfiles/f; link ~/dotfiles/f .manager/1/f; link 1 .manager/current; link ~/.manager/current/f $NAME`,
	"out and back":        `put dotfiles/f; link ~/dotfiles/f ../nix/f; link "${HOME%/*}/nix/f" $NAME`,
	"outside":             `put ../elsewhere/f; link "${HOME%/*}/elsewhere/f" $NAME`,
	"folded directory":    `put dotfiles/d/${NAME##*/}; link ~/dotfiles/d ${NAME%/*}`,
	"folded from the top": `put dotfiles/top/${NAME#*/}; link dotfiles/top ${NAME%%/*}`,
}

func TestDotfilesWorkBehindAnyLinks(t *testing.T) {
	const helpers = `cd; put() { mkdir -p "$(dirname $1)"; echo "$TEXT" >$1; }; link() { mkdir -p "$(dirname $2)"; ln -s "$1" $2; }
		up() { echo $NAME | sed 's|[^/]*$||; s|[^/][^/]*|..|g'; }; `
	files := map[string]string{
		".bundle/config": "TOKEN: hunter2hunter2", ".config/fish/conf.d/a.fish": "set -x TOKEN hunter2hunter2",
		".config/app/themes/dark": "TOKEN colour", ".local/share/app/rc": "TOKEN size", ".app/rc": "TOKEN font",
	}
	e2e.OnEachBackend(t, func(t *testing.T, _ *e2e.World, backend string) {
		for layout, script := range dotfileLayouts {
			for name, text := range files {
				known := strings.Contains(text, "hunter2")
				if layout == "outside" && !known {
					continue // what a link that no row names leads to outside the home is not the layer's
				}
				w := e2e.NewLayeredWorld(t, backend)
				w.Sh("NAME=" + name + " TEXT='" + text + "'; " + helpers + script)
				got := w.Run("exec", e2e.LayerSpace, "--", "sh", "-ec", `cat ~/$0; echo more >>~/$0`, name)
				if !strings.Contains(got.Stdout, "TOKEN") || strings.Contains(got.Stdout, "hunter2") || got.Code != 0 || w.Read(name) != text+"\n" {
					t.Errorf("%s, %s: %+v, and the home has %q", layout, name, got, w.Read(name))
					continue
				}
				w.Review("apply", "--all")
				if w.Read(name) != text+"\nmore\n" {
					t.Errorf("%s, %s: after apply the home has %q", layout, name, w.Read(name))
				}
			}
		}
	})
}

func TestLinksPointsToACrowdOfSmallFiles(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "links")
	w.Write(".config/small/data", "")
	w.Sh(`mkdir -p ~/.config/crowd/deep; cd ~/.config/crowd/deep; seq 5001 | xargs touch`)
	w.In(e2e.LayerSpace, `test -L ~/.config/crowd; test -e ~/.config/crowd/deep/5001; echo >~/.config/small/data`)
	w.WantWaiting("modified ~/.config/small/data")
}
