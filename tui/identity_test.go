package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

func (d *driver) typeIn(text string) {
	d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

func TestTheFormSetsUpAnAuthorAndTheChosenDotfiles(t *testing.T) {
	d := newDriver(t)
	d.write(".vimrc", "set number\n")
	d.write(".zshrc", "setopt autocd\n")
	d.open()
	d.press("n")
	d.typeIn("acme")
	d.press("tab", "tab", "tab")
	d.typeIn("Zoë")
	d.press("tab")
	d.typeIn("nobody")
	d.press("enter")
	d.expect("is not an email address")
	d.typeIn("@acme.example")
	d.resize(smallestWidth, smallestHeight)
	d.press("tab", "tab", "tab", "left", "tab", "space")
	d.expect("> ~/.zshrc")
	d.resize(100, 30)
	d.press("enter")
	d.expect("Zoë <nobody@acme.example>")
	d.expect("Last used  never")
	if home := d.store.At("acme").Home(); !disk.Exists(home+"/.vimrc") || disk.Exists(home+"/.config/quarters/host-rc.sh") {
		t.Error("the space has other dotfiles than were chosen")
	}
}

func TestPathsCompleteAndTheManagerOpensOnTheDirectorysSpace(t *testing.T) {
	d := newDriver(t)
	d.write("clients/globex/file", "")
	d.write("clients/gloria/file", "")
	d.create("acme", space.Clean)
	d.create("globex", space.Clean)
	d.open()
	d.press("j", "b")
	d.typeIn("~/cl")
	d.press("tab", "tab")
	d.expect("~/clients/glo ")
	d.expect("globex, gloria")
	d.press("b", "tab", "enter")
	d.expect("Bound ~/clients/globex to globex")

	t.Chdir(d.home + "/clients/globex")
	d.open()
	d.expect("> globex")
	d.expect("  ~/clients/globex")
	d.press("a")
	d.typeIn("~/clients/gloria/file")
	d.press("enter")
	d.expect("Copied 1 file to globex")
	d.press("B", "enter")
	d.expect("None but its home")
}

func TestNoDescriptionOfDoctorsIsCutOff(t *testing.T) {
	d := newDriver(t)
	d.open()
	d.press("3")
	for _, width := range []int{80, 100, 160} {
		d.resize(width, 30)
		d.press("g")
		for range 80 {
			d.press("j")
			if strings.Contains(strings.Join(strings.Split(d.screen(), "\n")[1:], "\n"), "…") {
				t.Fatalf("something is cut short:\n%s", d.screen())
			}
		}
	}
}

func TestADialogShowsItsKeysOnce(t *testing.T) {
	d := newDriver(t)
	d.open()
	d.press("n")
	for _, height := range []int{24, 50} {
		d.resize(100, height)
		if strings.Count(d.screen(), "enter create") != 1 {
			t.Errorf("the keys are not there once:\n%s", d.screen())
		}
	}
}
