package spaces

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

func TestRemovalFollowsNoLinkAndOpensReadOnlyDirectories(t *testing.T) {
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	w.Sh("quarters create s; mkdir -p precious/dir; echo text > precious/dir/file; chmod 500 precious/dir")
	w.In("s", `mkdir -p ~/go/mod/deep ~/closed/dir; echo > ~/go/mod/deep/file; mkfifo ~/pipe; ln precious/dir/file ~/hard
		for link in ~/link ~/go/mod/link "$TMPDIR/link"; do ln -s "$PWD/precious/dir" "$link"; done
		chmod -R a-w ~/go; chmod 0 ~/closed ~ "$QUARTERS_SPACE_ROOT"`)
	w.OK("rm", "s", "--confirm", "s")
	e2e.WantText(t, w.Sh(`find ~/.quarters/*/ "$XDG_RUNTIME_DIR/quarters" -mindepth 1; cat precious/dir/file; stat -c %a precious/dir`), "text\n500")
}

func TestRemovalNeverCrossesAMount(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh(`quarters create s; mkdir precious; echo text > precious/file; cd ~/.quarters; mkdir -p "spaces/s/home/a disk" trash/scratch-1/old`)
	at := w.Home + "/.quarters/spaces/s/home/a disk"
	for _, mount := range []func(){
		func() { w.Mount("tmpfs", "disk", at, 0, "") },
		func() { w.Mount("", w.Dir+"/precious", at, unix.MS_BIND, "") },
	} {
		mount()
		e2e.WantMentions(t, w.Exits(5, "rm", "s", "--confirm", "s").Stderr, "umount '"+at+"'")
		w.In("s", "test -f ~/.gitconfig")
		e2e.Must(t, unix.Unmount(at, 0))
	}
	w.Mount("", w.Dir+"/precious", w.Home+"/.quarters/trash/scratch-1/old", unix.MS_BIND, "")
	e2e.WantMentions(t, w.Exits(1, "recover", "--confirm", "stale-state").Stderr, "is mounted there")
	w.OK("rm", "s", "--confirm", "s")
	e2e.WantText(t, w.Sh("cat precious/file"), "text")
}

func TestWhatBelongsToSomeoneElse(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh("quarters create s; quarters create other")
	foreign := w.Home + "/.quarters/spaces/other/home/by-sudo"
	e2e.Must(t, os.MkdirAll(foreign+"/dir", 0o755))
	e2e.WantMentions(t, w.Exits(1, "rm", "other", "--confirm", "other").Stderr, "by-sudo", "as its owner")
	w.OK("create", "other")

	e2e.Must(t, os.Mkdir(w.Dir+"/../run/quarters", 0o777))
	e2e.WantMentions(t, w.Exits(7, "exec", "s", "true").Stderr, "runtime directory", "belongs to user 0")

	e2e.Must(t, os.Chown(w.Home+"/.quarters", e2e.GuestID+1, e2e.GuestID))
	e2e.Must(t, os.Chmod(w.Home+"/.quarters", 0o777))
	for _, command := range []string{"list", "create new", "exec s true", "rm s --confirm s", "recover --confirm stale-state"} {
		e2e.WantMentions(t, w.Exits(7, strings.Fields(command)...).Stderr, "belongs to user 61235", "--root")
	}
	e2e.WantText(t, w.Sh("ls ~/.quarters/spaces"), "other\ns")
}

func TestAFullDiskLeavesNothingHalfMade(t *testing.T) {
	t.Parallel()
	for limit, fill := range map[string]string{
		"size=512k":     "cat /dev/zero > store/spaces/s/home/big",
		"nr_inodes=150": "n=0; while touch store/spaces/s/home/$n; do n=$((n+1)); done",
	} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewGuestWorld(t)
			w.Sh("mkdir store")
			w.Mount("tmpfs", "small", w.Dir+"/store", 0, limit+",mode=700,uid=61234")
			w.Env = append(w.Env, "QUARTERS_ROOT="+w.Dir+"/store")
			w.Sh("quarters create s; quarters create agent --layer; quarters exec s true; " + fill + " || true")
			e2e.WantMentions(t, w.Exits(8, "create", "new").Stderr, "no space left", "free some disk space")
			e2e.WantMentions(t, w.Exits(8, "exec", "agent", "touch", "ran").Stderr, "no space left")
			e2e.WantMentions(t, w.Exits(8, "try", "touch", "ran").Stderr, "no space left")
			e2e.WantText(t, w.Sh("ls -A . store/spaces store/trash"), ".:\nstore\n\nstore/spaces:\nagent\ns\n\nstore/trash:")
			w.In("s", "true")
			w.OK("rm", "s", "--confirm", "s")
			w.OK("create", "new")
			w.In("agent", "true")
		})
	}
}

func TestAKilledCreateOrRemovalLeavesAWholeSpaceOrNone(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "strace")
	w := e2e.NewWorld(t)
	w.OK("create", "model")
	const files = `test -d ~/.quarters/spaces/$1 || exit 0; cd ~/.quarters/spaces/$1; find . | sort`
	whole := w.Sh("set model; " + files)
	for _, call := range []string{"flock", "fsync", "renameat2", "renameat", "unlinkat"} {
		for _, command := range []string{"create s", "rm s --confirm s"} {
			w.Sh(e2e.Failing(call, "signal=KILL:when=1") + " " + command + " || true")
			if got := w.Sh("set s; " + files); got != "" && got != whole {
				t.Fatalf("%s, killed at %s, left:\n%s", command, call, got)
			}
			w.OK("recover", "--confirm", "stale-state")
			e2e.WantText(t, w.Sh("ls -A ~/.quarters/trash"), "")
			w.Run(strings.Fields(command)...)
		}
	}
}

func TestAStoreWorksWithOnlyThePlainRename(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "strace")
	w := e2e.NewWorld(t)
	// NFS answers so to every flag.
	e2e.WantText(t, w.Sh(`plain() { strace -f -o trace -e trace=renameat2 -e inject=renameat2:error=EINVAL quarters "$@" >&2; }
		plain create s; quarters exec s -- sh -c 'echo old > ~/file'; plain snapshot create s first
		quarters exec s -- sh -c 'echo new > ~/file; rm ~/.profile'; plain snapshot restore s first; grep -q 'RENAME_NOREPLACE.*INJECTED' trace
		cat ~/.quarters/spaces/s/home/file; test -e ~/.quarters/spaces/s/home/.profile
		# With a hard link among the changes, the whole home is replaced.
		quarters exec s -- sh -c 'echo new > ~/file; ln ~/file ~/twin'; plain snapshot restore s first; grep -q 'RENAME_EXCHANGE.*INJECTED' trace
		cat ~/.quarters/spaces/s/home/file; ls -A ~/.quarters/trash`), "old\nold")
}
