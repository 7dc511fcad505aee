package tui

import (
	"os"
	"strings"
	"testing"

	"example.com/quarters/core/layer/checkpoint"
	"example.com/quarters/core/space"
	"example.com/quarters/tui/keys"
)

func TestSmallestFormNamesWholeKeys(t *testing.T) {
	d := newDriver(t)
	d.open()
	d.resize(smallestWidth, smallestHeight)
	d.press("n", "tab")
	d.expect("enter create  space change  esc cancel")
	if strings.Contains(d.screen(), "…") {
		t.Errorf("something is cut short:\n%s", d.screen())
	}
}

func TestSmallestReviewShowsTheWayToTheList(t *testing.T) {
	d := newDriver(t)
	d.write(".zshrc", "")
	d.create("agent", space.Layered)
	d.in("agent", "echo new >> .zshrc")
	d.open()
	d.resize(smallestWidth, smallestHeight)
	d.press("2")
	d.expect("a apply  tab list")
	d.write(".zshrc", "mine\n")
	d.press("ctrl+r")
	d.expect("m merge  tab list")
}

func TestADiffKeepsItsPlaceWhileItsFileGrows(t *testing.T) {
	d := newDriver(t)
	d.create("agent", space.Layered)
	d.in("agent", "seq -f 'line %g' 500 > .log")
	d.open()
	d.press("2", "tab", "G")
	d.in("agent", "seq -f 'line %g' 501 600 >> .log")
	d.press("ctrl+r")
	d.expect("+600")
	d.expect("line 500")
	d.press("a")
	d.expect("changed since you saw it")
}

func TestADamagedCheckpointShowsInReview(t *testing.T) {
	d := newDriver(t)
	d.create("agent", space.Layered)
	d.in("agent", `echo new > "$OLDPWD/file"`)
	must(t, os.WriteFile(checkpoint.Dir(d.store.At("agent"))+"/1.json", []byte("{"), 0o600))
	d.open()
	d.press("2", "space", "r", "R")
	d.expect("✗ not compared")
	d.expect("checkpoint 1 is damaged")
}

func TestHelpNamesEveryKey(t *testing.T) {
	d := newDriver(t)
	d.open()
	d.resize(100, 80)
	for _, view := range []string{"1", "2", "3", "4"} {
		d.press(view, "?")
		for _, table := range keys.Titled(d.model.viewKeys()) {
			for _, b := range table.Bindings {
				d.expect(b.Help().Key + "  ")
			}
		}
		d.press("esc")
	}
}

func TestCheckWithOnlyNotesSaysNothingIsWrong(t *testing.T) {
	d := newDriver(t)
	d.create("agent", space.Layered)
	d.open()
	d.press("d")
	d.expect("Checks of agent")
	d.expect("Nothing is wrong")
}

func TestDialogOnATallScreenHoldsItsKeys(t *testing.T) {
	d := newDriver(t)
	d.open()
	d.resize(200, 50)
	d.press("n")
	d.expect("╰ enter create  esc cancel  tab next ─")
}
