package spaces

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

func TestOneOfFiftyRacingCreatesWins(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	codes := map[int]int{}
	for _, got := range w.Together(50, func(i int) []string { return []string{"create", []string{"work", "Work"}[i%2]} }) {
		codes[got.Code]++
	}
	e2e.WantText(t, fmt.Sprint(codes), "map[0:1 4:49]")
	e2e.WantText(t, w.Sh(`cd ~/.quarters; ls -A spaces trash | tr W w`), "spaces:\nwork\n\ntrash:")
	w.In(strings.Fields(w.OK("list"))[0], "test -f ~/.gitconfig")
}

func TestALaunchRacingARemovalRunsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"--layer=false", "--layer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewWorld(t)
			defer w.Looking()()
			for round := range 10 {
				w.OK("create", "s", kind)
				commands := [][]string{{"rm", "s", "--confirm", "s"}, {"exec", "s", "--", "sh", "-ec", `mkdir ~/dir; echo > ~/dir/file`}}
				got := w.Together(2, func(i int) []string { return commands[(i+round)%2] })
				removal, launch := got[round%2], got[1-round%2]
				if (removal.Code != 0 && removal.Code != 5) || (launch.Code != 0 && launch.Code != 3 && launch.Code != 5) {
					t.Fatalf("removal %+v, launch %+v", removal, launch)
				}
				if removal.Code != 0 {
					w.OK(commands[0]...)
				}
				// The index is a cache of the home, which outlasts spaces so that each trial need not search anew.
				e2e.WantText(t, w.Sh(`find ~/.quarters/*/ "$XDG_RUNTIME_DIR" -mindepth 1 ! -name quarters ! -path '*/index/*' ! -path '*/remotes/runs'; ls ~`), "")
			}
		})
	}
}

func TestLookingMakesNothingFail(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	defer w.Looking()()
	defer w.Looking()()
	for range 8 {
		w.OK("create", "s")
		w.In("s", "true")
		w.OK("rm", "s", "--confirm", "s")
	}
}

func TestAKilledSupervisorLeavesAHolder(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "s")
	shell := w.ShellIn("s")
	pid := shell.Ask("echo $$")
	status := w.StatusOf("s")
	e2e.WantText(t, fmt.Sprint(status.LeaseState, status.Holders), fmt.Sprintf("held[{%d sh false}]", shell.Cmd.Process.Pid))
	e2e.WantMentions(t, w.Exits(5, "rm", "s", "--confirm", "s").Stderr, "in use by sh", "quarters stop s")

	e2e.Must(t, shell.Cmd.Process.Signal(syscall.SIGKILL))
	_ = shell.Cmd.Wait()
	status = w.StatusOf("s")
	e2e.WantText(t, fmt.Sprint(status.LeaseState, status.Holders), "free[{"+pid+" sh true}]")
	e2e.WantMentions(t, w.Exits(5, "rm", "s", "--confirm", "s").Stderr, "pid "+pid)
	e2e.WantMentions(t, w.Exits(5, "rename", "s", "other").Stderr, "in use by sh")
	w.In("s", "true")
	e2e.WantMentions(t, w.OK("stop", "s"), pid)
	w.OK("rm", "s", "--confirm", "s")
}

func TestStopEndsOnlyWhatRunsInTheSpace(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "tmux")
	w := e2e.NewWorld(t)
	w.OK("create", "s")
	w.OK("create", "s2")
	bystander := w.ShellIn("s2")
	// With no environment, only its socket gives this server away.
	w.In("s", `mkdir -p "$TMUX_TMPDIR/tmux-$(id -u)"; env -i "$(command -v tmux)" -S "$TMUX_TMPDIR/tmux-$(id -u)/default" new -d cat`)
	holders := w.StatusOf("s").Holders
	if len(holders) != 1 || !holders[0].Detached || !strings.HasPrefix(holders[0].Command, "tmux") {
		t.Fatalf("the holders are %+v", holders)
	}
	e2e.WantMentions(t, w.Exits(5, "rm", "s", "--confirm", "s").Stderr, "in use by tmux")

	polite := w.Begin(e2e.Binary, "exec", "s", "--", "sh", "-c", `trap 'echo saved; exit 0' TERM; echo ready; read -r line`)
	e2e.WantText(t, polite.Line(), "ready")
	stubborn := w.Begin(e2e.Binary, "exec", "s", "--", "env", "-i", "/bin/sh", "-c", `trap '' TERM HUP; echo ready; read -r line`)
	e2e.WantText(t, stubborn.Line(), "ready")
	w.OK("stop", "s")
	e2e.WantText(t, polite.Line(), "saved")
	if _, alive := proc.Lookup(holders[0].PID); alive || stubborn.End().ExitStatus() != 128+9 {
		t.Error("something outlived stop")
	}
	e2e.WantText(t, w.OK("stop", "s"), "Nothing runs in s.")
	e2e.WantText(t, bystander.Ask("echo alive"), "alive")
}
