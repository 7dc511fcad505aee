package projects

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// What the user does on the host after a run, and the command that shows it.
const (
	laterWork     = `git config commit.gpgsign true; mkdir -p ~/.claude; echo mine >~/.claude/CLAUDE.md; echo mine >.git/hooks/pre-push; echo 'MINE=1' >>~/.bashrc`
	showLaterWork = `git config --local commit.gpgsign; cat ~/.claude/CLAUDE.md .git/hooks/pre-push; tail -1 ~/.bashrc`
	laterWorkText = "true\nmine\nmine\nMINE=1"
)

// awaitSettled waits until the layer has no run's note. It runs no command of quarters, which would catch up.
func awaitSettled(w *e2e.World) {
	w.T.Helper()
	e2e.Eventually(w.T, "the run to be settled", func() bool {
		notes, err := os.ReadDir(w.Home + "/.quarters/spaces/" + e2e.LayerSpace + "/layer/runs")
		return err == nil && len(notes) == 0
	})
}

// leaveBehind ends a launch with a program that stays. That runs each line that is written to the pipe, and ends with it.
func leaveBehind(w *e2e.World, wrapper string) (closingLines string, pipe string) {
	w.T.Helper()
	pipe = filepath.Dir(w.Home) + "/pipe"
	w.Sh("rm -f " + pipe + "; mkfifo " + pipe)
	return w.Said(wrapper + " sh " + pipe + " </dev/null >/dev/null 2>&1 &"), pipe
}

func TestARunIsSettledWhenItsLastProgramEnds(t *testing.T) {
	e2e.Need(t, "setsid")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("cd; mkdir .claude; echo one >.bashrc")
		for _, wrapper := range []string{"", "setsid", "setsid env -i"} {
			said, pipe := leaveBehind(w, wrapper)
			e2e.WantMentions(t, said, "Still running: sh (pid ", "quarters stop agent")
			// The last program is one that the first has started and left.
			w.Sh(`echo '(sleep 0.2; echo late >>README) &' >` + pipe)
			awaitSettled(w)
			e2e.WantText(t, w.Sh("tail -1 README; git checkout -q README"), "late")
		}
		w.Sh(laterWork)
		e2e.WantText(t, w.In(e2e.LayerSpace, showLaterWork), laterWorkText)
		w.WantWaiting()
		w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace)
		e2e.WantText(t, w.Sh(showLaterWork), laterWorkText)
	})
}

func TestTheSpacesOwnSSHAgentKeepsNoRunAlive(t *testing.T) {
	e2e.Need(t, "ssh-add")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("cd; mkdir .claude; echo one >.bashrc")
		e2e.WantNone(t, w.Said("ssh-add -l || true"), "Still running")
		if holders := w.StatusOf(e2e.LayerSpace).Holders; len(holders) > 0 {
			t.Fatalf("these stay: %+v", holders)
		}
		w.Sh(laterWork + "; git -c commit.gpgsign=false commit -qam between")
		e2e.WantText(t, w.In(e2e.LayerSpace, "rm README; "+showLaterWork), laterWorkText)
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("git log -1 --format=%s; ls README; "+showLaterWork), "between\nREADME\n"+laterWorkText)
	})
}

func TestAnSSHAgentStaysForTheRunsThatGoOn(t *testing.T) {
	e2e.Need(t, "ssh-add", "ssh-keygen")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		shell := w.ShellIn(e2e.LayerSpace)
		w.In(e2e.LayerSpace, `ssh-keygen -q -t ed25519 -N '' -C shared -f "$TMPDIR/key"; ssh-add -q "$TMPDIR/key"`)
		e2e.WantMentions(t, shell.Ask("ssh-add -l"), "shared")
		shell.End()
		awaitSettled(w)
		if holders := w.StatusOf(e2e.LayerSpace).Holders; len(holders) > 0 {
			t.Fatalf("these stay: %+v", holders)
		}
	})
}

func TestAfterACrashNothingOfTheUsersIsMoved(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("cd; mkdir .claude; echo one >.bashrc")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("echo")
		e2e.Must(t, shell.Cmd.Process.Signal(syscall.SIGKILL))
		shell.End()
		e2e.Eventually(t, "the run to end", func() bool { return len(w.StatusOf(e2e.LayerSpace).Holders) == 0 })
		w.Sh(laterWork)
		e2e.WantText(t, w.In(e2e.LayerSpace, showLaterWork), laterWorkText)
		w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace)
		e2e.WantText(t, w.Sh(showLaterWork), laterWorkText)
	})
}

func TestASpaceCanBeRenamedAndRemovedRightAfterItIsStopped(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		leaveBehind(w, "echo changed >README;")
		w.Sh("quarters stop agent; quarters rename agent other; quarters rename other agent")
		if all := checkpoints(w); all[len(all)-1].Kind != "end" {
			t.Errorf("the run's end is not on record: %v", all)
		}
		leaveBehind(w, "")
		w.Sh("quarters stop agent; quarters rm agent --confirm agent; test ! -e ~/.quarters/spaces/agent")
	})
}

func TestOneSideProcessLendsAndThenKeepsTheRun(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Env = append(w.Env, "WHERE=host")
		w.Set(`lend = ["printenv"]`)
		_, pipe := leaveBehind(w, "printenv WHERE >during;")
		if keepers := len(w.KeeperIDs()); keepers != 1 {
			t.Errorf("%d keepers run", keepers)
		}
		w.Sh(`echo 'printenv WHERE >after 2>&1' >` + pipe)
		awaitSettled(w)
		e2e.WantText(t, w.Sh("cat during"), "host")
		e2e.WantNone(t, w.Sh("cat after"), "host")
		e2e.Eventually(t, "the keeper to end", func() bool { return len(w.KeeperIDs()) == 0 })
	})
}
