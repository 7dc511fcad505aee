package layers

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

// newMountedWorld has a drive at ~/media/drive, with a project and a linked start-up file on it, and a cache in memory.
func newMountedWorld(t *testing.T) *e2e.World {
	w := e2e.NewGuestWorld(t)
	w.Sh(`quarters create agent --layer; cd; mkdir -p media/drive media/photos .cache .ssh opt/app/etc disc
		echo key >.ssh/id; echo old | tee opt/app/etc/conf note gone media/list; ln -s media/drive/zshrc .zshrc; head -c 2000000 /dev/zero >large`)
	for _, dir := range []string{"/media/drive", "/.cache", "/disc"} {
		w.Mount("tmpfs", "drive", w.Home+dir, 0, "mode=755")
		e2e.Must(t, os.Chown(w.Home+dir, e2e.GuestID, e2e.GuestID))
	}
	w.Sh(`cd; echo film >disc/film; cd media/drive; mkdir project; echo old >file; echo 'export API_TOKEN=hunter2hunter2' >zshrc`)
	e2e.Must(t, unix.Mount("", w.Home+"/disc", "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	return w
}

func TestAMountBelowTheHomeKeepsTheOverlay(t *testing.T) {
	t.Parallel()
	w := newMountedWorld(t)
	before := realTree(w)
	e2e.WantText(t, w.In(e2e.LayerSpace, `cd ~guest; cat media/drive/file disc/film; wc -c <large; ls -A | xargs; ! grep hunter2 .zshrc; test ! -e .ssh/id`), "old\nfilm\n2000000\n.cache .gnupg .zshrc disc gone large media note opt")
	w.WantWaiting()
	e2e.WantText(t, w.Sh(`quarters exec agent -- `+e2e.Attempts+`'touch ~/disc/new' 'echo >>~/large' 'ls ~/.quarters'`), "")
	const edits = `cd ~guest; for file in opt/app/etc/conf note media/list media/drive/file media/photos/new .zshrc new; do echo new >>$file; done; rm gone; echo >.cache/noise`
	w.In(e2e.LayerSpace, edits)
	e2e.WantText(t, w.StatusOf(e2e.LayerSpace).Layer.Backend, "overlay")
	e2e.SameTree(t, "the real home", before, realTree(w))
	e2e.WantText(t, w.In(e2e.LayerSpace, `cd; test ! -e gone; cat note opt/app/etc/conf`), "old\nnew\nold\nnew")
	if waiting := w.Waiting(); len(waiting) != 8 {
		t.Errorf("these wait: %v", waiting)
	}
	w.Review("apply", "--all")
	e2e.WantText(t, w.Sh(`cd; test ! -e gone; cat media/drive/file .zshrc new`), "old\nnew\nexport API_TOKEN=hunter2hunter2\nnew\nnew")
	w.Review("undo")
	e2e.SameTree(t, "the real home after undo", before, realTree(w))

	// The changes are stored as for a whole overlay, so they outlast the mounts.
	for _, dir := range []string{"/.cache", "/disc"} {
		e2e.Must(t, unix.Unmount(w.Home+dir, 0))
	}
	w.Review("discard", "media/drive")
	e2e.Must(t, unix.Unmount(w.Home+"/media/drive", 0))
	e2e.WantText(t, w.In(e2e.LayerSpace, `cat ~/opt/app/etc/conf`), "old\nnew")
}

func TestRunsShareAnOverlayInParts(t *testing.T) {
	t.Parallel()
	w := newMountedWorld(t)
	outside := w.Dir
	w.Dir = w.Home + "/opt"
	first := w.ShellIn(e2e.LayerSpace, "--confine")
	w.Dir = w.Home + "/media/drive/project"
	w.Sh("git init -q")
	second := w.ShellIn(e2e.LayerSpace)
	w.Dir = outside
	e2e.WantText(t, second.Ask(`touch through ~/opt/caught; echo second >~/media/drive/file; git config user.name a && echo done`), "done")
	e2e.WantText(t, first.Ask(`touch through; cat ~/media/drive/file`), "second")
	first.End()
	e2e.WantText(t, second.Ask(`echo planted >.git/hooks/pre-commit; git config core.pager planted && echo done`), "done")
	w.Sh(`cd ~/media/drive/project; test ! -e .git/hooks/pre-commit; ! grep planted .git/config`)
	e2e.WantText(t, w.In(e2e.LayerSpace, `cat ~/media/drive/file; ls ~/opt/caught >/dev/null`), "second")
	e2e.WantText(t, w.Sh(`cd; find opt media -name through -o -name caught | sort; cat media/drive/file`), "media/drive/project/through\nopt/through\nold")
}

func TestAnOverlayInPartsIsReviewedWhileItRuns(t *testing.T) {
	t.Parallel()
	w := newMountedWorld(t)
	shell := w.ShellIn(e2e.LayerSpace)
	const files = "note opt/app/etc/conf media/drive/file"
	e2e.WantText(t, shell.Ask(`cd; for file in `+files+`; do echo new >$file; done; echo >media/photos/added; echo done`), "done")
	w.Review("apply", "media/drive/file")
	w.Review("discard", "--all")
	w.WantWaiting()
	e2e.WantText(t, shell.Ask(`cat `+files+` | xargs; find . -name added -o -name '.quarters-*'`), "old old new")
	e2e.WantText(t, w.Read("media/drive/file"), "new")
}
