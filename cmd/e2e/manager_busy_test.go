package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// runs has a shell run a line, which must succeed.
func (r *running) runs(line string) {
	r.t.Helper()
	wantText(r.t, r.ask(line+"; echo $?"), "0")
}

func TestManagerWorksInABusySpace(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.write(".notes", "mine\n")
		w.editWith(`echo polished > "$1"`)
		shell, term := w.shellIn("agent"), w.manager(120, 30)
		term.step("2", "Nothing waits")
		shell.runs("echo rough > ~/.notes")
		term.expect("+ rough")
		term.step("e", "Saved the waiting version")
		term.step("a", "Applied ~/.notes")
		w.wantInHome(".notes", "polished\n")
		term.step("u", "Took back")
		w.wantInHome(".notes", "mine\n")
		wantText(t, shell.ask("cat ~/.notes"), "polished")
		term.step("dy", "Discarded ~/.notes")
		wantText(t, shell.ask("cat ~/.notes"), "mine")
	})
}

func TestManagerLeavesWhatAProgramHoldsOpen(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		shell := w.shellIn("agent")
		shell.runs("echo one > ~/.a; echo two > ~/.b; exec 5> ~/.held")
		term := w.manager(120, 30)
		term.step("2", "+ one")
		term.step("Ga", "is in use by sh (pid")
		term.stepAway(keyEsc, "Not applied")
		term.step(" k ", "2 marked")
		shell.runs("echo more >&5") // so it is no longer as it was marked
		term.step("dy", "1 change left waiting")
		term.expect("~/.held is in use by sh (pid")
		term.expect("Discarded ~/.b")
		term.stepAway(keyEsc, "left waiting")
		shell.runs("(while echo more >&5; do sleep 0.05; done &)")
		term.step("gA", "~/.held is in use by")
		term.expect("Applied ~/.a")
		if got := w.sh("ls -A ~"); got != ".a\n.quarters\n" {
			t.Errorf("the home holds %q", got)
		}
	})
}

func TestManagerFollowsARunAndNamesIt(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.ok("exec", "agent", "--", "env", "sh", "-c", "echo one > ~/.m; echo two > ~/.n")
		shell, term := w.shellIn("agent"), w.manager(120, 30)
		term.step("2", "by env sh -c")
		term.step(" ", "+ two")
		shell.runs("echo three > ~/.a")
		term.expect("Review (3)")
		eventually(t, "the new row, with the cursor and the mark where they were", func() bool {
			return regexp.MustCompile(`agent · sh.*● running.*\n.*~/\.a .*\n.*agent · env sh.*\n.*\[x\] \+ ~/\.m .*\n.*> \[ \] \+ ~/\.n`).MatchString(term.screen())
		})
		term.stepAway("/env\r", "~/.a")
		term.step("A", "Applied 2 changes")
	})
}

func TestManagerAppliesNothingOfWhatARunHasRewritten(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		shell := w.shellIn("agent")
		shell.runs("exec 5> ~/.held; echo first > ~/.notes")
		term := w.manager(120, 30)
		term.expect("Review (2)")
		term.step("2 ", "+ first")
		term.step(" ", "2 marked")
		shell.runs("echo more >&5; echo second > ~/.notes")
		term.step("a", "~/.notes changed since you saw it")
		term.expect("+ second")
		wantText(t, strings.TrimSpace(w.sh("ls -A ~")), ".quarters")
		term.step("a", "Applied ~/.notes")
		w.wantInHome(".notes", "second\n")
	})
}

func TestManagerRunsACommand(t *testing.T) {
	w := layeredWith(t, nil, "echo one > .first")
	term := w.manager(100, 24)
	term.expect("Review (1)")
	term.step("!", "sh -ec 'cd; echo one > .first'")
	term.step(keyEnter, "type a command")
	term.stepOut("echo $QUARTERS_SPACE | tee -a ~/.ran; exit 3\r", "failed with status 3")
	term.step(keyEnter, "2 changes wait")
	term.step("!nowhere\r", "nowhere: command not found")
	term.stepAway(keyEsc, "not found")
	term.stepOut("!sh -c 'echo now-$((6*7)); exec cat'\r", "now-42")
	term.step("\x03", "ended by a signal")
	term.step("\x03", "Left agent")

	term = w.manager(100, 24)
	term.step("!", "nowhere")
	term.stepOut("\x1b[A\x1b[A\x1b[A\r", "failed with status 3")
	if got := w.in("agent", "cat ~/.ran"); got != "agent\nagent\n" {
		t.Errorf("the command wrote %q", got)
	}
}

func TestManagerKeepsKeysWhileADiffLoads(t *testing.T) {
	w := layeredWith(t, nil, "echo small > .a; seq -f 'line %g of many' 100000 > .b")
	term := w.manager(120, 30)
	term.step("2", "+ small")
	term.step("j\tG", "line 100000 of many")
	term.step("<>/line 54321 \r", "line 54321 of many")
}
