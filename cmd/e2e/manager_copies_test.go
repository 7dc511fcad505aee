package e2e

import (
	"strings"
	"testing"
)

// withWork is a world whose clean space "work" has a note and a key.
func withWork(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "work")
	w.in("work", `echo first > ~/note; echo private > ~/.ssh/id_ed25519`)
	return w
}

func (w *world) wantCopy(name, want string) {
	w.t.Helper()
	if got := w.in(name, `cat ~/note ~/.ssh/id_ed25519 2>/dev/null || :`); got != want {
		w.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func TestManagerClonesAndUsesTemplates(t *testing.T) {
	w := withWork(t)
	term := w.manager(100, 30)
	term.step("ccopy\r", "Left out")
	term.expect("Cloned work to copy")
	w.wantCopy("copy", "first\n")
	term.stepAway(keyEnter, "Left out")
	term.step("jtbase\t \r", "Saved the template base")
	term.step("nfrom-form", "an empty home")
	term.step("\t\t\t \r", "Created from-form")
	w.wantCopy("from-form", "first\nprivate\n")
	term.step("T", "Templates")
	term.step("\rfrom-menu\r", "Created from-menu")
	w.wantCopy("from-menu", "first\nprivate\n")
	term.step("T", "Templates")
	term.step("Dy", "None yet")
}

func TestManagerTakesAndRestoresSnapshots(t *testing.T) {
	w := withWork(t)
	term := w.manager(100, 30)
	term.step("S", "None yet")
	term.step("ngood\r", "> good")
	w.in("work", `echo spoiled > ~/note`)
	term.step("v", "The snapshot good is whole")
	term.step("ry", "1/2")
	term.expect("To take that back, restore")
	w.wantCopy("work", "first\nprivate\n")
	term.stepAway("jDy", "/2")
	term.expect("Deleted the snapshot good")
}

func TestManagerExportsAndImports(t *testing.T) {
	w := withWork(t)
	term := w.manager(100, 30)
	term.step("x\t \tsesame\tsesam\r", "the two passphrases differ")
	term.step("e\r", "Exported work to work.age")
	term.step("ino-such\r", "there is no file no-such")
	term.step("\r\x15work.age\tmoved\r", "The archive is encrypted")
	term.step("sesame\r", "Start-up files that will run")
	w.wantCopy("moved", "first\nprivate\n")
	if strings.Contains(term.output(), "sesam") {
		t.Error("the passphrase was on screen")
	}
}

func TestManagerNamesAPlainExport(t *testing.T) {
	w := withWork(t)
	term := w.manager(100, 30)
	term.step("x\r", "Exported work to work.tar.zst")
	term.stepAway(keyEnter, "Left out")
	term.step("xchosen\r", "Exported work to chosen")
	w.ok("import", "work.tar.zst", "moved")
	w.wantCopy("moved", "first\n")
}

func TestManagerCancelsLongWork(t *testing.T) {
	w := withWork(t)
	term := w.manager(100, 30)
	// Deriving a key from a passphrase is slow on purpose, and the cancel is on its way before that starts.
	term.step("x\t \tsesame\tsesame\r"+keyEsc, "Cancelled.")
	term.send("\r\x03")
	term.wait()
	if w.sh("ls -A") != "" {
		t.Errorf("left behind: %s", w.sh("ls -A"))
	}
}
