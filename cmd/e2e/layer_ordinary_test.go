package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestInstallsIntoExistingDirectoriesAreCaught(t *testing.T) {
	need(t, "npm")
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.env = append(w.env, "PATH="+w.home+"/.npm-global/bin:"+w.home+"/.local/bin:"+worldPath())
		w.sh(`pack() { mkdir -p package; echo "{\"name\":\"$1\",\"version\":\"$2.0.0\",\"bin\":\"run\"}" >package/package.json
				printf '#!/bin/sh\necho %s\n' "$1 $2" >package/run; tar -czf "${1#*/}$2.tgz" package; }
			pack @a/old 1; pack @a/old 2; pack new 1
			echo "prefix=$HOME/.npm-global" >~/.npmrc; npm install -g --offline --silent ./old1.tgz
			mkdir -p ~/.local/bin ~/.local/share/tool/versions ~/go/bin ~/.local/state/tool; echo 1 | tee ~/go/bin/lint ~/.local/state/tool/last
			echo 'echo tool 1' >~/.local/share/tool/versions/1; ln -s ~/.local/share/tool/versions/1 ~/.local/bin/tool`)
		const use = `old; new; tool; cat ~/go/bin/lint ~/.local/state/tool/last`
		wantText(t, w.in(layerSpace, `npm install -g --offline --silent ./old2.tgz ./new1.tgz; echo 2 | tee ~/go/bin/lint >~/.local/state/tool/last
			cd ~/.local/share/tool/versions; echo 'echo tool 2' >2; chmod +x 2; ln -sf "$PWD/2" ~/.local/bin/tool; `+use), "@a/old 2\nnew 1\ntool 2\n2\n2")
		wantText(t, w.sh(`old; ls ~/.npm-global/bin ~/.local/share/tool/versions/* | grep -c .; cat ~/go/bin/lint`), "@a/old 1\n3\n1")
		if waiting := fmt.Sprint(w.waiting()); strings.Contains(waiting, ".npmrc") {
			t.Errorf("these wait: %s", waiting)
		}
		w.review("apply", "--all")
		wantText(t, w.sh(use), "@a/old 2\nnew 1\ntool 2\n2\n2")
		w.ok("rename", layerSpace, "other")
		wantText(t, w.in("other", `test "$(npm prefix -g)" = ~/.npm-global && echo same`), "same")
	})
}

func TestUvAddsAToolBesideThoseThatAreInstalled(t *testing.T) {
	need(t, "uv", "/usr/bin/python3")
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		const install = `uv tool install --quiet --offline --python /usr/bin/python3 `
		w.sh(packWheels + "; " + install + "./one-*.whl")
		wantText(t, w.in(layerSpace, install+"./two-*.whl; one; two"), "from one\nfrom two")
		w.sh("test ! -e ~/.local/bin/two")
		w.review("apply", "--all")
		wantText(t, w.sh("~/.local/bin/two"), "from two")
	})
}

const packWheels = `for name in one two three; do
	info=$name-1.0.dist-info; mkdir -p pack/$info; cd pack; echo "print('from $name'); main = int" >$name.py; : >$info/RECORD
	printf 'Metadata-Version: 2.1\nName: %s\nVersion: 1.0\n' $name >$info/METADATA
	printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
	printf '[console_scripts]\n%s = %s:main\n' $name $name >$info/entry_points.txt
	/usr/bin/python3 -m zipfile -c ../$name-1.0-py3-none-any.whl *; cd ..; rm -r pack; done`

func TestADatabaseInWALModeCanBeReadAndWritten(t *testing.T) {
	need(t, "sqlite3")
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		const each = `for db in ~/.local/share/tool/state.db ~/.tool/data/index.sqlite3; do `
		w.sh(each + `mkdir -p "${db%/*}"; sqlite3 "$db" 'pragma journal_mode=wal; create table t(x); insert into t values (1)'; done`)
		wantText(t, w.in(layerSpace, each+`sqlite3 "$db" 'select x from t'; done`), "1\n1")
		w.wantWaiting()
		const inLog = `sqlite3 ~/.tool/data/index.sqlite3 '.dbconfig no_ckpt_on_close on' 'insert into t values (2)'`
		w.sh(inLog)
		wantText(t, w.in(layerSpace, each+`sqlite3 "$db" 'insert into t values (4); select sum(x) from t'; done`), "5\n7")
		w.review("apply", "--all")
		wantText(t, w.sh(each+`sqlite3 "$db" 'select sum(x) from t'; done`), "5\n7")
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
	onEachBackend(t, func(t *testing.T, _ *world, backend string) {
		for layout, script := range dotfileLayouts {
			for name, text := range files {
				known := strings.Contains(text, "hunter2")
				if layout == "outside" && !known {
					continue // what a link that no row names leads to outside the home is not the layer's
				}
				w := newLayeredWorld(t, backend)
				w.sh("NAME=" + name + " TEXT='" + text + "'; " + helpers + script)
				got := w.run("exec", layerSpace, "--", "sh", "-ec", `cat ~/$0; echo more >>~/$0`, name)
				if !strings.Contains(got.stdout, "TOKEN") || strings.Contains(got.stdout, "hunter2") || got.code != 0 || w.read(name) != text+"\n" {
					t.Errorf("%s, %s: %+v, and the home has %q", layout, name, got, w.read(name))
					continue
				}
				w.review("apply", "--all")
				if w.read(name) != text+"\nmore\n" {
					t.Errorf("%s, %s: after apply the home has %q", layout, name, w.read(name))
				}
			}
		}
	})
}

func TestLinksPointsToACrowdOfSmallFiles(t *testing.T) {
	t.Parallel()
	w := newLayeredWorld(t, "links")
	w.write(".config/small/data", "")
	w.sh(`mkdir -p ~/.config/crowd/deep; cd ~/.config/crowd/deep; seq 5001 | xargs touch`)
	w.in(layerSpace, `test -L ~/.config/crowd; test -e ~/.config/crowd/deep/5001; echo >~/.config/small/data`)
	w.wantWaiting("modified ~/.config/small/data")
}
