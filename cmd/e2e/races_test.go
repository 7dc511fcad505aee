package e2e

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/quarters/platform/proc"
)

// together runs quarters that many times at once.
func (w *world) together(times int, args func(i int) []string) []result {
	results := make([]result, times)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = w.run(args(i)...) })
	}
	group.Wait()
	return results
}

func TestOneOfFiftyRacingCreatesWins(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	codes := map[int]int{}
	for _, got := range w.together(50, func(i int) []string { return []string{"create", []string{"work", "Work"}[i%2]} }) {
		codes[got.code]++
	}
	wantText(t, fmt.Sprint(codes), "map[0:1 4:49]")
	wantText(t, w.sh(`cd ~/.quarters; ls -A spaces trash | tr W w`), "spaces:\nwork\n\ntrash:")
	w.in(strings.Fields(w.ok("list"))[0], "test -f ~/.gitconfig")
}

// looking runs status over and over. No look may fail, or see a space half made or half removed.
func (w *world) looking() (stop func()) {
	var done atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for !done.Load() {
			if got := w.run("status", "--json"); got.code != 0 || strings.Contains(got.stdout, "unhealthy") {
				w.t.Errorf("a look gave %+v", got)
			}
		}
	})
	return func() { done.Store(true); group.Wait() }
}

func TestALaunchRacingARemovalRunsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"--layer=false", "--layer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			defer w.looking()()
			for round := range 10 {
				w.ok("create", "s", kind)
				commands := [][]string{{"rm", "s", "--confirm", "s"}, {"exec", "s", "--", "sh", "-ec", `mkdir ~/dir; echo > ~/dir/file`}}
				got := w.together(2, func(i int) []string { return commands[(i+round)%2] })
				removal, launch := got[round%2], got[1-round%2]
				if (removal.code != 0 && removal.code != 5) || (launch.code != 0 && launch.code != 3 && launch.code != 5) {
					t.Fatalf("removal %+v, launch %+v", removal, launch)
				}
				if removal.code != 0 {
					w.ok(commands[0]...)
				}
				// The index is a cache of the home, which outlasts spaces so that each trial need not search anew.
				wantText(t, w.sh(`find ~/.quarters/*/ "$XDG_RUNTIME_DIR" -mindepth 1 ! -name quarters ! -path '*/index/*' ! -path '*/remotes/runs'; ls ~`), "")
			}
		})
	}
}

func TestLookingMakesNothingFail(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	defer w.looking()()
	defer w.looking()()
	for range 8 {
		w.ok("create", "s")
		w.in("s", "true")
		w.ok("rm", "s", "--confirm", "s")
	}
}

func TestAKilledSupervisorLeavesAHolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "s")
	shell := w.shellIn("s")
	pid := shell.ask("echo $$")
	status := w.statusOf("s")
	wantText(t, fmt.Sprint(status.LeaseState, status.Holders), fmt.Sprintf("held[{%d sh false}]", shell.cmd.Process.Pid))
	wantMentions(t, w.exits(5, "rm", "s", "--confirm", "s").stderr, "in use by sh", "quarters stop s")

	must(t, shell.cmd.Process.Signal(syscall.SIGKILL))
	_ = shell.cmd.Wait()
	status = w.statusOf("s")
	wantText(t, fmt.Sprint(status.LeaseState, status.Holders), "free[{"+pid+" sh true}]")
	wantMentions(t, w.exits(5, "rm", "s", "--confirm", "s").stderr, "pid "+pid)
	wantMentions(t, w.exits(5, "rename", "s", "other").stderr, "in use by sh")
	w.in("s", "true")
	wantMentions(t, w.ok("stop", "s"), pid)
	w.ok("rm", "s", "--confirm", "s")
}

func TestStopEndsOnlyWhatRunsInTheSpace(t *testing.T) {
	t.Parallel()
	need(t, "tmux")
	w := newWorld(t)
	w.ok("create", "s")
	w.ok("create", "s2")
	bystander := w.shellIn("s2")
	// With no environment, only its socket gives this server away.
	w.in("s", `mkdir -p "$TMUX_TMPDIR/tmux-$(id -u)"; env -i "$(command -v tmux)" -S "$TMUX_TMPDIR/tmux-$(id -u)/default" new -d cat`)
	holders := w.statusOf("s").Holders
	if len(holders) != 1 || !holders[0].Detached || !strings.HasPrefix(holders[0].Command, "tmux") {
		t.Fatalf("the holders are %+v", holders)
	}
	wantMentions(t, w.exits(5, "rm", "s", "--confirm", "s").stderr, "in use by tmux")

	polite := w.begin(binary, "exec", "s", "--", "sh", "-c", `trap 'echo saved; exit 0' TERM; echo ready; read -r line`)
	wantText(t, polite.line(), "ready")
	stubborn := w.begin(binary, "exec", "s", "--", "env", "-i", "/bin/sh", "-c", `trap '' TERM HUP; echo ready; read -r line`)
	wantText(t, stubborn.line(), "ready")
	w.ok("stop", "s")
	wantText(t, polite.line(), "saved")
	if _, alive := proc.Lookup(holders[0].PID); alive || stubborn.end().ExitStatus() != 128+9 {
		t.Error("something outlived stop")
	}
	wantText(t, w.ok("stop", "s"), "Nothing runs in s.")
	wantText(t, bystander.ask("echo alive"), "alive")
}
