package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// What the user does on the host after a run, and the command that shows it.
const (
	laterWork     = `git config commit.gpgsign true; mkdir -p ~/.claude; echo mine >~/.claude/CLAUDE.md; echo mine >.git/hooks/pre-push; echo 'MINE=1' >>~/.bashrc`
	showLaterWork = `git config --local commit.gpgsign; cat ~/.claude/CLAUDE.md .git/hooks/pre-push; tail -1 ~/.bashrc`
	laterWorkText = "true\nmine\nmine\nMINE=1"
)

// awaitSettled waits until the layer has no run's note. It runs no command of quarters, which would catch up.
func (w *world) awaitSettled() {
	w.t.Helper()
	eventually(w.t, "the run to be settled", func() bool {
		notes, err := os.ReadDir(w.home + "/.quarters/spaces/" + layerSpace + "/layer/runs")
		return err == nil && len(notes) == 0
	})
}

// leaveBehind ends a launch with a program that stays. That runs each line that is written to the pipe, and ends with it.
func (w *world) leaveBehind(wrapper string) (closingLines string, pipe string) {
	w.t.Helper()
	pipe = filepath.Dir(w.home) + "/pipe"
	w.sh("rm -f " + pipe + "; mkfifo " + pipe)
	return w.said(wrapper + " sh " + pipe + " </dev/null >/dev/null 2>&1 &"), pipe
}

func TestARunIsSettledWhenItsLastProgramEnds(t *testing.T) {
	need(t, "setsid")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("cd; mkdir .claude; echo one >.bashrc")
		for _, wrapper := range []string{"", "setsid", "setsid env -i"} {
			said, pipe := w.leaveBehind(wrapper)
			wantMentions(t, said, "Still running: sh (pid ", "quarters stop agent")
			// The last program is one that the first has started and left.
			w.sh(`echo '(sleep 0.2; echo late >>README) &' >` + pipe)
			w.awaitSettled()
			wantText(t, w.sh("tail -1 README; git checkout -q README"), "late")
		}
		w.sh(laterWork)
		wantText(t, w.in(layerSpace, showLaterWork), laterWorkText)
		w.wantWaiting()
		w.ok("rm", layerSpace, "--confirm", layerSpace)
		wantText(t, w.sh(showLaterWork), laterWorkText)
	})
}

func TestTheSpacesOwnSSHAgentKeepsNoRunAlive(t *testing.T) {
	need(t, "ssh-add")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("cd; mkdir .claude; echo one >.bashrc")
		wantNone(t, w.said("ssh-add -l || true"), "Still running")
		if holders := w.statusOf(layerSpace).Holders; len(holders) > 0 {
			t.Fatalf("these stay: %+v", holders)
		}
		w.sh(laterWork + "; git -c commit.gpgsign=false commit -qam between")
		wantText(t, w.in(layerSpace, "rm README; "+showLaterWork), laterWorkText)
		w.project("restore", "--all")
		wantText(t, w.sh("git log -1 --format=%s; ls README; "+showLaterWork), "between\nREADME\n"+laterWorkText)
	})
}

func TestAnSSHAgentStaysForTheRunsThatGoOn(t *testing.T) {
	need(t, "ssh-add", "ssh-keygen")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		shell := w.shellIn(layerSpace)
		w.in(layerSpace, `ssh-keygen -q -t ed25519 -N '' -C shared -f "$TMPDIR/key"; ssh-add -q "$TMPDIR/key"`)
		wantMentions(t, shell.ask("ssh-add -l"), "shared")
		shell.end()
		w.awaitSettled()
		if holders := w.statusOf(layerSpace).Holders; len(holders) > 0 {
			t.Fatalf("these stay: %+v", holders)
		}
	})
}

func TestAfterACrashNothingOfTheUsersIsMoved(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("cd; mkdir .claude; echo one >.bashrc")
		shell := w.shellIn(layerSpace)
		shell.ask("echo")
		must(t, shell.cmd.Process.Signal(syscall.SIGKILL))
		shell.end()
		eventually(t, "the run to end", func() bool { return len(w.statusOf(layerSpace).Holders) == 0 })
		w.sh(laterWork)
		wantText(t, w.in(layerSpace, showLaterWork), laterWorkText)
		w.ok("rm", layerSpace, "--confirm", layerSpace)
		wantText(t, w.sh(showLaterWork), laterWorkText)
	})
}

func TestASpaceCanBeRenamedAndRemovedRightAfterItIsStopped(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.leaveBehind("echo changed >README;")
		w.sh("quarters stop agent; quarters rename agent other; quarters rename other agent")
		if all := w.checkpoints(); all[len(all)-1].Kind != "end" {
			t.Errorf("the run's end is not on record: %v", all)
		}
		w.leaveBehind("")
		w.sh("quarters stop agent; quarters rm agent --confirm agent; test ! -e ~/.quarters/spaces/agent")
	})
}

func TestOneSideProcessLendsAndThenKeepsTheRun(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.env = append(w.env, "WHERE=host")
		w.set(`lend = ["printenv"]`)
		_, pipe := w.leaveBehind("printenv WHERE >during;")
		if keepers := len(w.keeperIDs()); keepers != 1 {
			t.Errorf("%d keepers run", keepers)
		}
		w.sh(`echo 'printenv WHERE >after 2>&1' >` + pipe)
		w.awaitSettled()
		wantText(t, w.sh("cat during"), "host")
		wantNone(t, w.sh("cat after"), "host")
		eventually(t, "the keeper to end", func() bool { return len(w.keeperIDs()) == 0 })
	})
}

// keeperIDs lists the side processes that have the world's home.
func (w *world) keeperIDs() (pids []int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		arguments, _ := os.ReadFile(process + "/cmdline")
		variables, _ := os.ReadFile(process + "/environ")
		if bytes.HasSuffix(arguments, []byte("\x00__keep\x00")) && bytes.Contains(variables, []byte("HOME="+w.home+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			pids = append(pids, pid)
		}
	}
	return pids
}
