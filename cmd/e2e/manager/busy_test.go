package manager

import (
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// runs has a shell run a line, which must succeed.
func runs(r *e2e.Running, line string) {
	r.T.Helper()
	e2e.WantText(r.T, r.Ask(line+"; echo $?"), "0")
}

func TestManagerWorksInABusySpace(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Write(".notes", "mine\n")
		editWith(w, `echo polished > "$1"`)
		shell, term := w.ShellIn("agent"), w.Manager(120, 30)
		term.Step("2", "Nothing waits")
		runs(shell, "echo rough > ~/.notes")
		term.Expect("+ rough")
		term.Step("e", "Saved the waiting version")
		term.Step("a", "Applied ~/.notes")
		w.WantInHome(".notes", "polished\n")
		term.Step("u", "Took back")
		w.WantInHome(".notes", "mine\n")
		e2e.WantText(t, shell.Ask("cat ~/.notes"), "polished")
		term.Step("dy", "Discarded ~/.notes")
		e2e.WantText(t, shell.Ask("cat ~/.notes"), "mine")
	})
}

func TestManagerLeavesWhatAProgramHoldsOpen(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		shell := w.ShellIn("agent")
		runs(shell, "echo one > ~/.a; echo two > ~/.b; exec 5> ~/.held")
		term := w.Manager(120, 30)
		term.Step("2", "+ one")
		term.Step("Ga", "is in use by sh (pid")
		term.StepAway(e2e.KeyEsc, "Not applied")
		term.Step(" k ", "2 marked")
		runs(shell, "echo more >&5") // so it is no longer as it was marked
		term.Step("dy", "1 change left waiting")
		term.Expect("~/.held is in use by sh (pid")
		term.Expect("Discarded ~/.b")
		term.StepAway(e2e.KeyEsc, "left waiting")
		runs(shell, "(while echo more >&5; do sleep 0.05; done &)")
		term.Step("gA", "~/.held is in use by")
		term.Expect("Applied ~/.a")
		if got := w.Sh("ls -A ~"); got != ".a\n.quarters\n" {
			t.Errorf("the home holds %q", got)
		}
	})
}

func TestManagerFollowsARunAndNamesIt(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.OK("exec", "agent", "--", "env", "sh", "-c", "echo one > ~/.m; echo two > ~/.n")
		shell, term := w.ShellIn("agent"), w.Manager(120, 30)
		term.Step("2", "by env sh -c")
		term.Step(" ", "+ two")
		runs(shell, "echo three > ~/.a")
		term.Expect("Review (3)")
		e2e.Eventually(t, "the new row, with the cursor and the mark where they were", func() bool {
			return regexp.MustCompile(`agent · sh.*● running.*\n.*~/\.a .*\n.*agent · env sh.*\n.*\[x\] \+ ~/\.m .*\n.*> \[ \] \+ ~/\.n`).MatchString(term.Screen())
		})
		term.StepAway("/env\r", "~/.a")
		term.Step("A", "Applied 2 changes")
	})
}

func TestManagerAppliesNothingOfWhatARunHasRewritten(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		shell := w.ShellIn("agent")
		runs(shell, "exec 5> ~/.held; echo first > ~/.notes")
		term := w.Manager(120, 30)
		term.Expect("Review (2)")
		term.Step("2 ", "+ first")
		term.Step(" ", "2 marked")
		runs(shell, "echo more >&5; echo second > ~/.notes")
		term.Step("a", "~/.notes changed since you saw it")
		term.Expect("+ second")
		e2e.WantText(t, strings.TrimSpace(w.Sh("ls -A ~")), ".quarters")
		term.Step("a", "Applied ~/.notes")
		w.WantInHome(".notes", "second\n")
	})
}

func TestManagerRunsACommand(t *testing.T) {
	w := e2e.LayeredWith(t, nil, "echo one > .first")
	term := w.Manager(100, 24)
	term.Expect("Review (1)")
	term.Step("!", "sh -ec 'cd; echo one > .first'")
	term.Step(e2e.KeyEnter, "type a command")
	term.StepOut("echo $QUARTERS_SPACE | tee -a ~/.ran; exit 3\r", "failed with status 3")
	term.Step(e2e.KeyEnter, "2 changes wait")
	term.Step("!nowhere\r", "nowhere: command not found")
	term.StepAway(e2e.KeyEsc, "not found")
	term.StepOut("!sh -c 'echo now-$((6*7)); exec cat'\r", "now-42")
	term.Step("\x03", "ended by a signal")
	term.Step("\x03", "Left agent")

	term = w.Manager(100, 24)
	term.Step("!", "nowhere")
	term.StepOut("\x1b[A\x1b[A\x1b[A\r", "failed with status 3")
	if got := w.In("agent", "cat ~/.ran"); got != "agent\nagent\n" {
		t.Errorf("the command wrote %q", got)
	}
}

func TestManagerKeepsKeysWhileADiffLoads(t *testing.T) {
	w := e2e.LayeredWith(t, nil, "echo small > .a; seq -f 'line %g of many' 100000 > .b")
	term := w.Manager(120, 30)
	term.Step("2", "+ small")
	term.Step("j\tG", "line 100000 of many")
	term.Step("<>/line 54321 \r", "line 54321 of many")
}
