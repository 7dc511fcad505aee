package e2e

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/platform/disk"
)

func (w *world) wantWaiting(want ...string) {
	w.t.Helper()
	var got []string
	for _, change := range w.waiting() {
		got = append(got, change.Change+" "+change.Path)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("these wait: %q\nwant: %q", got, want)
	}
}

func TestOverlayCatchesAnInstallerAtAnyDepth(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has overlays")
	}
	t.Parallel()
	w, direct := newLayeredWorld(t, "overlay"), newWorld(t)
	installer := func(home string) string {
		return fmt.Sprintf(`echo more >>%[1]s/opt/app/etc/deep/conf; rm -r %[1]s/opt/app/lib; mkdir %[1]s/opt/app/lib
			echo same >%[1]s/opt/app/lib/kept; echo 2 >%[1]s/opt/app/lib/new; mv %[1]s/opt/v1 %[1]s/opt/v2; touch %[1]s/opt/untouched`, home)
	}
	for _, each := range []*world{w, direct} {
		for _, name := range []string{"app/etc/deep/conf", "app/lib/old", "app/lib/kept", "v1/bin/x", "untouched"} {
			each.write("opt/"+name, "same\n")
		}
	}
	before := w.realTree()
	w.in(layerSpace, installer(w.home))
	direct.sh(installer(direct.home))
	sameTree(t, "the real home", before, w.realTree())
	w.wantWaiting("deleted ~/opt/app/lib/old", "deleted ~/opt/v1", "modified ~/opt/app/etc/deep/conf", "added ~/opt/app/lib/new", "added ~/opt/v2")
	// Applying one file of a directory that was made again must not read as deleting it.
	w.review("apply", "opt/app/lib/new")
	w.wantWaiting("deleted ~/opt/app/lib/old", "deleted ~/opt/v1", "modified ~/opt/app/etc/deep/conf", "added ~/opt/v2")
	w.review("apply", "--all")
	sameTree(t, "the home after apply", direct.realTree(), w.realTree())
	for name := range w.realTree() {
		if attributes, _ := disk.ReadAttributes(w.home + "/" + name); strings.Contains(fmt.Sprint(attributes), "overlay") {
			t.Errorf("%s came home with %q", name, attributes)
		}
	}
}

func TestLinksRefusesWhatItCannotCatch(t *testing.T) {
	t.Parallel()
	w := newLayeredWorld(t, "links")
	w.write("Documents/letter", "text")
	w.write("go/pkg/mod/cache/x", "")
	w.write(".local/bin/tool", "version 1")
	w.write(".bashrc", "# start\n")
	before := w.realTree()
	refusal := regexp.MustCompile(`Permission denied|Read-only file system|Operation not permitted|cross-device link`)
	for _, write := range []string{
		`echo x >>~/Documents/letter`, `: >~/Documents/new`, `rm ~/Documents/letter`, `mv ~/Documents/letter ~/stolen`,
		`ln ~/Documents/letter ~/hard`, `echo x >>$QUARTERS_HOST_HOME/.bashrc`, `mkdir $QUARTERS_HOST_HOME/new`, `echo x >~/.local/bin/tool`,
	} {
		if got := w.run("exec", layerSpace, "--", "sh", "-ec", write); got.code == 0 || !refusal.MatchString(got.stderr) {
			t.Errorf("not refused: %s: %+v", write, got)
		}
	}
	w.review("discard", "--all")

	ran := w.exits(0, "exec", layerSpace, "--", "sh", "-ec", `mv ~/Documents ~/Docs; rm -r ~/.local; mkdir -p ~/.local/bin; echo 2 >~/.local/bin/tool`)
	if !strings.Contains(ran.stderr, "~/Documents") {
		t.Errorf("the moved link was not reported: %s", ran.stderr)
	}
	w.wantWaiting("modified ~/.local/bin/tool")
	w.in(layerSpace, `test -f ~/Documents/letter; test ! -e ~/Docs`)
	sameTree(t, "the real home", before, w.realTree())

	w.in(layerSpace, `echo module >~/go/pkg/mod/cache/x`)
	w.ok("exec", layerSpace, "--unguarded", "--", "sh", "-c", `echo real >~/Documents/letter`)
	if got := w.read("go/pkg/mod/cache/x") + w.read("Documents/letter"); got != "module\nreal\n" {
		t.Errorf("a download cache and an unguarded run wrote %q", got)
	}
}

func TestLinksClonesOnlyWhatFits(t *testing.T) {
	t.Parallel()
	w := newLayeredWorld(t, "links")
	for name, size := range map[string]int64{".config/huge/data": 65 << 20, ".config/small/data": 1, "large": 2 << 20} {
		w.write(name, "")
		must(t, os.Truncate(w.home+"/"+name, size))
	}
	w.in(layerSpace, `test -L ~/large; test ! -L ~/.config/small; test ! -L ~/.config/small/data; test -s ~/.config/huge/data`)
	if !disk.CanClone(w.home) {
		w.in(layerSpace, `test -L ~/.config/huge`)
	}
	w.wantWaiting()
}

func TestApplyKeepsModesAndAttributes(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.write(".profile", "# start\n")
		path, want := w.home+"/.profile", disk.Attributes{"user.note": []byte("kept")}
		must(t, errors.Join(want.WriteTo(path), os.Chmod(path, 0o640)))
		w.in(layerSpace, `echo more >>~/.profile`)
		for _, action := range [][]string{{"apply", "--all"}, {"undo"}} {
			w.review(action...)
			info, statErr := os.Stat(path)
			got, err := disk.ReadAttributes(path)
			must(t, errors.Join(err, statErr))
			if string(got["user.note"]) != "kept" || info.Mode() != 0o640 {
				t.Errorf("after %s: mode %v, attributes %q", action[0], info.Mode(), got)
			}
		}
	})
}

func TestADatabaseWithAnOpenLogArrivesWhole(t *testing.T) {
	need(t, "sqlite3")
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.sh(`mkdir ~/.config; sqlite3 ~/.config/app.db 'pragma journal_mode=wal; create table t(x)'`)
		w.in(layerSpace, `sqlite3 ~/.config/app.db 'insert into t values (7)' '.dbconfig no_ckpt_on_close on'; test -s ~/.config/app.db-wal`)
		w.wantWaiting("modified ~/.config/app.db")
		w.review("apply", ".config/app.db")
		if got := w.sh(`sqlite3 ~/.config/app.db 'select x from t'`); got != "7\n" {
			t.Errorf("the table holds %q", got)
		}
	})
}
