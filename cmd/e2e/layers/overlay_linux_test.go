package layers

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/quarters/cmd/e2e"
)

func TestRunsShareOneOverlay(t *testing.T) {
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	w.Sh("quarters create s --layer; mkdir ~/one ~/two; echo real > ~/file")
	home := w.Dir
	w.Dir = w.Home + "/one"
	first := w.ShellIn("s")
	// Having looked, a second mount would go on showing the old file.
	e2e.WantText(t, first.Ask("cat ~/file"), "real")
	w.Dir = w.Home + "/two"
	second := w.ShellIn("s")
	w.Dir = home
	e2e.WantText(t, second.Ask("echo second > ~/file; touch ~/one/caught ~/two/through; echo done"), "done")
	e2e.WantText(t, first.Ask("cat ~/file"), "second")
	device := first.Ask("stat -c %d ~")
	first.End()
	e2e.WantText(t, w.In("s", "stat -c %d ~; cat ~/file"), device+"\nsecond")
	e2e.WantMentions(t, w.Exits(5, "exec", "s", "--backend", "links", "true").Stderr, "running on the overlay backend")
	e2e.WantText(t, w.Sh("cd; cat file; find one two -type f"), "real\ntwo/through")
}

func TestADetachedProgramKeepsTheOverlay(t *testing.T) {
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	w.OK("create", "s", "--layer")
	for _, how := range []string{"left behind", "supervisor killed"} {
		shell := w.ShellIn("s")
		device := shell.Ask("stat -c %d ~")
		pid := shell.Ask(`rm -f gate; mkfifo gate; env -i setsid cat <>gate >/dev/null & echo $!`)
		if how == "supervisor killed" {
			e2e.Must(t, shell.Cmd.Process.Signal(syscall.SIGKILL))
		}
		shell.End()
		e2e.Eventually(t, "one detached holder", func() bool { return fmt.Sprint(w.StatusOf("s").Holders) == "[{"+pid+" cat true}]" })
		e2e.WantText(t, w.In("s", "echo text >> ~/file; stat -c %d ~"), device)
		e2e.WantMentions(t, w.Exits(5, "rm", "s", "--confirm", "s").Stderr, "in use by cat")
		w.OK("stop", "s")
	}
	e2e.WantText(t, w.In("s", "cat ~/file"), "text\ntext")
}

func TestRacingLaunchesLoseNoWrite(t *testing.T) {
	t.Parallel()
	for _, backend := range []string{"overlay", "links"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewWorld(t)
			w.Write(".log", "start\n")
			w.OK("create", "s", "--layer")
			defer w.Looking()()
			for range 3 {
				for _, got := range w.Together(8, func(int) []string {
					return []string{"exec", "s", "--backend", backend, "sh", "-c", "echo line >> ~/.log"}
				}) {
					if got != (e2e.Result{}) {
						t.Errorf("a launch gave %+v", got)
					}
				}
			}
			e2e.WantText(t, w.In("s", "wc -l < ~/.log")+w.Read(".log"), "25\nstart")
		})
	}
}

// wantFallback runs a command that writes to the home, as quarters runs it, and checks that links took over.
func wantFallback(w *e2e.World, quarters, reason string) {
	w.T.Helper()
	const write = ` sh -c 'echo caught > ~/new; echo leak > "$0/file"; cat "$0/.ssh/id"; true' "$HOME"`
	e2e.WantText(w.T, w.Sh(`mkdir -p ~/.ssh; echo key > ~/.ssh/id; echo real > ~/file
		`+quarters+` exec s --backend overlay`+write+` || echo $?
		`+quarters+` exec s`+write+`; cat ~/file; test ! -e ~/new`), "6\nreal")
	e2e.WantMentions(w.T, w.OK("status", "s"), "s uses links, since", reason, "~/new")
	e2e.WantMentions(w.T, w.Sh(quarters+" doctor || true"), reason)
}

func TestFallbackForAMountAmongTooManyDirectories(t *testing.T) {
	t.Parallel()
	w := e2e.NewGuestWorld(t)
	w.Sh("quarters create s --layer; mkdir ~/disk; (cd; seq 400 | xargs mkdir); quarters exec s --backend overlay true")
	w.Mount("tmpfs", "disk", w.Home+"/disk", 0, "")
	wantFallback(w, "quarters", "mounted below the home, among more than 400 directories")

	e2e.Must(t, unix.Unmount(w.Home+"/disk", 0))
	w.In("s", "true")
	e2e.WantText(t, w.StatusOf("s").Layer.Backend, "links")
	w.OK("home", "s", "discard", "--all")
	w.In("s", "echo caught > ~guest/file")
	e2e.WantText(t, w.StatusOf("s").Layer.Backend, "overlay")

	w.Mount("tmpfs", "disk", w.Home+"/disk", 0, "")
	e2e.WantMentions(t, w.Exits(9, "exec", "s", "touch", "ran").Stderr, "keeps its overlay backend", "mounted below the home")
	e2e.WantText(t, w.Sh("ls; cat ~/file"), "real")
}

func TestFallbackForAStoreThatCannotBeAnUpperLayer(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"ramfs", "overlay"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewGuestWorld(t)
			dir := e2e.ShortTempDir(t)
			if kind == "overlay" {
				w.MountOverlay(dir)
			} else {
				w.Mount(kind, kind, dir, 0, "")
			}
			e2e.Must(t, os.Chown(dir, e2e.GuestID, e2e.GuestID))
			w.Env = append(w.Env, "QUARTERS_ROOT="+dir+"/store")
			w.OK("create", "s", "--layer")
			wantFallback(w, "quarters", "cannot hold an overlay")
		})
	}
}

func TestFallbackForRefusedSystemCalls(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "strace", "unshare")
	const restricted = "user namespaces are restricted"
	for name, refusal := range map[string]struct{ quarters, reason string }{
		// Failing every clone would stop Go's threads too, so the kernel's own limit refuses this one.
		"clone":      {`unshare -c --keep-caps sh -c 'echo 0 > /proc/sys/user/max_user_namespaces; exec "$@"' - quarters`, restricted},
		"uid_map":    {strings.Replace(e2e.Failing("openat", "error=EPERM"), "-f", "-f -P /proc/self/uid_map", 1), restricted},
		"mount":      {e2e.Failing("mount", "error=EACCES"), restricted},
		"move_mount": {e2e.Failing("move_mount", "error=ENOSYS"), "mounts are restricted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewOrdinaryWorld(t)
			w.OK("create", "s", "--layer")
			wantFallback(w, refusal.quarters, refusal.reason)
			if w.User != nil {
				e2e.WantText(t, w.Sh("quarters create clean >&2; "+refusal.quarters+" exec clean --home-view touch ran || echo $?; ls"), "6")
			}
		})
	}
}

func TestNothingRunsWithoutItsGuard(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "strace")
	w := e2e.NewOrdinaryWorld(t)
	w.Sh("quarters create clean; quarters create s --layer")
	// Without Landlock, mounts are the guard.
	noLandlock, neither := e2e.Failing("landlock_create_ruleset", "error=ENOSYS"), e2e.Failing("mount,landlock_create_ruleset", "error=EPERM")
	for _, flags := range []string{"clean --confine", "s --backend links", "s --backend overlay --confine"} {
		e2e.WantText(t, w.Sh(`mkdir -p ~/docs; `+noLandlock+" exec "+flags+` -- `+e2e.Attempts+`'touch ran' "echo >$HOME/docs/new"; rm ran; ls ~/docs; quarters home s discard --all >&2`),
			map[bool]string{false: "touch ran", true: "touch ran\necho >" + w.Home + "/docs/new"}[strings.Contains(flags, "overlay")])
	}
	noMounts := func(quarters string) string {
		return strings.TrimSuffix(quarters, "quarters") + e2e.RestrictedDir() + "/quarters"
	}
	for command, reasons := range map[string][]string{
		neither + " exec clean --confine":   {"no Landlock"},
		neither + " exec s --backend links": {"no Landlock", "--unguarded"},
		neither + " exec s":                 {"user namespaces are restricted", "no Landlock"},
		noMounts(e2e.Failing("landlock_create_ruleset", "retval=2")) + " exec clean --confine":     {"version 2"},
		noMounts(e2e.Failing("landlock_restrict_self", "error=E2BIG")) + " exec s --backend links": {"enforce Landlock"},
	} {
		got := w.Finish(w.Command("sh", "-c", command+" touch ran; echo $?; ls"))
		e2e.WantText(t, command+got.Stdout, command+"6")
		e2e.WantMentions(t, got.Stderr, reasons...)
	}
	e2e.WantMentions(t, w.Sh(noLandlock+" doctor || true"), "no Landlock")
	e2e.WantMentions(t, w.Sh(neither+" doctor || true"), "can reach your ssh-agent")
	e2e.WantMentions(t, w.Sh(neither+" exec s --backend links --unguarded touch ran 2>&1; rm ran"), "Running unguarded")
	w.Sh(noLandlock + " exec s touch ran; rm ran")
}
