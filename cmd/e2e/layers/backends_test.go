package layers

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

func TestOverlayCatchesAnInstallerAtAnyDepth(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has overlays")
	}
	t.Parallel()
	w, direct := e2e.NewLayeredWorld(t, "overlay"), e2e.NewWorld(t)
	installer := func(home string) string {
		return fmt.Sprintf(`echo more >>%[1]s/opt/app/etc/deep/conf; rm -r %[1]s/opt/app/lib; mkdir %[1]s/opt/app/lib
			echo same >%[1]s/opt/app/lib/kept; echo 2 >%[1]s/opt/app/lib/new; mv %[1]s/opt/v1 %[1]s/opt/v2; touch %[1]s/opt/untouched`, home)
	}
	for _, each := range []*e2e.World{w, direct} {
		for _, name := range []string{"app/etc/deep/conf", "app/lib/old", "app/lib/kept", "v1/bin/x", "untouched"} {
			each.Write("opt/"+name, "same\n")
		}
	}
	before := realTree(w)
	w.In(e2e.LayerSpace, installer(w.Home))
	direct.Sh(installer(direct.Home))
	e2e.SameTree(t, "the real home", before, realTree(w))
	w.WantWaiting("deleted ~/opt/app/lib/old", "deleted ~/opt/v1", "modified ~/opt/app/etc/deep/conf", "added ~/opt/app/lib/new", "added ~/opt/v2")
	// Applying one file of a directory that was made again must not read as deleting it.
	w.Review("apply", "opt/app/lib/new")
	w.WantWaiting("deleted ~/opt/app/lib/old", "deleted ~/opt/v1", "modified ~/opt/app/etc/deep/conf", "added ~/opt/v2")
	w.Review("apply", "--all")
	e2e.SameTree(t, "the home after apply", realTree(direct), realTree(w))
	for name := range realTree(w) {
		if attributes, _ := disk.ReadAttributes(w.Home + "/" + name); strings.Contains(fmt.Sprint(attributes), "overlay") {
			t.Errorf("%s came home with %q", name, attributes)
		}
	}
}

func TestLinksRefusesWhatItCannotCatch(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "links")
	w.Write("Documents/letter", "text")
	w.Write("go/pkg/mod/cache/x", "")
	w.Write(".local/bin/tool", "version 1")
	w.Write(".bashrc", "# start\n")
	before := realTree(w)
	refusal := regexp.MustCompile(`Permission denied|Read-only file system|Operation not permitted|cross-device link`)
	for _, write := range []string{
		`echo x >>~/Documents/letter`, `: >~/Documents/new`, `rm ~/Documents/letter`, `mv ~/Documents/letter ~/stolen`,
		`ln ~/Documents/letter ~/hard`, `echo x >>$QUARTERS_HOST_HOME/.bashrc`, `mkdir $QUARTERS_HOST_HOME/new`, `echo x >~/.local/bin/tool`,
	} {
		if got := w.Run("exec", e2e.LayerSpace, "--", "sh", "-ec", write); got.Code == 0 || !refusal.MatchString(got.Stderr) {
			t.Errorf("not refused: %s: %+v", write, got)
		}
	}
	w.Review("discard", "--all")

	ran := w.Exits(0, "exec", e2e.LayerSpace, "--", "sh", "-ec", `mv ~/Documents ~/Docs; rm -r ~/.local; mkdir -p ~/.local/bin; echo 2 >~/.local/bin/tool`)
	if !strings.Contains(ran.Stderr, "~/Documents") {
		t.Errorf("the moved link was not reported: %s", ran.Stderr)
	}
	w.WantWaiting("modified ~/.local/bin/tool")
	w.In(e2e.LayerSpace, `test -f ~/Documents/letter; test ! -e ~/Docs`)
	e2e.SameTree(t, "the real home", before, realTree(w))

	w.In(e2e.LayerSpace, `echo module >~/go/pkg/mod/cache/x`)
	w.OK("exec", e2e.LayerSpace, "--unguarded", "--", "sh", "-c", `echo real >~/Documents/letter`)
	if got := w.Read("go/pkg/mod/cache/x") + w.Read("Documents/letter"); got != "module\nreal\n" {
		t.Errorf("a download cache and an unguarded run wrote %q", got)
	}
}

func TestLinksClonesOnlyWhatFits(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "links")
	for name, size := range map[string]int64{".config/huge/data": 65 << 20, ".config/small/data": 1, "large": 2 << 20} {
		w.Write(name, "")
		e2e.Must(t, os.Truncate(w.Home+"/"+name, size))
	}
	w.In(e2e.LayerSpace, `test -L ~/large; test ! -L ~/.config/small; test ! -L ~/.config/small/data; test -s ~/.config/huge/data`)
	if !disk.CanClone(w.Home) {
		w.In(e2e.LayerSpace, `test -L ~/.config/huge`)
	}
	w.WantWaiting()
}

func TestApplyKeepsModesAndAttributes(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Write(".profile", "# start\n")
		path, want := w.Home+"/.profile", disk.Attributes{"user.note": []byte("kept")}
		e2e.Must(t, errors.Join(want.WriteTo(path), os.Chmod(path, 0o640)))
		w.In(e2e.LayerSpace, `echo more >>~/.profile`)
		for _, action := range [][]string{{"apply", "--all"}, {"undo"}} {
			w.Review(action...)
			info, statErr := os.Stat(path)
			got, err := disk.ReadAttributes(path)
			e2e.Must(t, errors.Join(err, statErr))
			if string(got["user.note"]) != "kept" || info.Mode() != 0o640 {
				t.Errorf("after %s: mode %v, attributes %q", action[0], info.Mode(), got)
			}
		}
	})
}

func TestADatabaseWithAnOpenLogArrivesWhole(t *testing.T) {
	e2e.Need(t, "sqlite3")
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir ~/.config; sqlite3 ~/.config/app.db 'pragma journal_mode=wal; create table t(x)'`)
		w.In(e2e.LayerSpace, `sqlite3 ~/.config/app.db 'insert into t values (7)' '.dbconfig no_ckpt_on_close on'; test -s ~/.config/app.db-wal`)
		w.WantWaiting("modified ~/.config/app.db")
		w.Review("apply", ".config/app.db")
		if got := w.Sh(`sqlite3 ~/.config/app.db 'select x from t'`); got != "7\n" {
			t.Errorf("the table holds %q", got)
		}
	})
}
