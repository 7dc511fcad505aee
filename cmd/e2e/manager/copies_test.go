package manager

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// withWork is a world whose clean space "work" has a note and a key.
func withWork(t *testing.T) *e2e.World {
	t.Helper()
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	w.In("work", `echo first > ~/note; echo private > ~/.ssh/id_ed25519`)
	return w
}

func wantCopy(w *e2e.World, name, want string) {
	w.T.Helper()
	if got := w.In(name, `cat ~/note ~/.ssh/id_ed25519 2>/dev/null || :`); got != want {
		w.T.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func TestManagerClonesAndUsesTemplates(t *testing.T) {
	w := withWork(t)
	term := w.Manager(100, 30)
	term.Step("ccopy\r", "Left out")
	term.Expect("Cloned work to copy")
	wantCopy(w, "copy", "first\n")
	term.StepAway(e2e.KeyEnter, "Left out")
	term.Step("jtbase\t \r", "Saved the template base")
	term.Step("nfrom-form", "an empty home")
	term.Step("\t\t\t \r", "Created from-form")
	wantCopy(w, "from-form", "first\nprivate\n")
	term.Step("T", "Templates")
	term.Step("\rfrom-menu\r", "Created from-menu")
	wantCopy(w, "from-menu", "first\nprivate\n")
	term.Step("T", "Templates")
	term.Step("Dy", "None yet")
}

func TestManagerTakesAndRestoresSnapshots(t *testing.T) {
	w := withWork(t)
	term := w.Manager(100, 30)
	term.Step("S", "None yet")
	term.Step("ngood\r", "> good")
	w.In("work", `echo spoiled > ~/note`)
	term.Step("v", "The snapshot good is whole")
	term.Step("ry", "1/2")
	term.Expect("To take that back, restore")
	wantCopy(w, "work", "first\nprivate\n")
	term.StepAway("jDy", "/2")
	term.Expect("Deleted the snapshot good")
}

func TestManagerExportsAndImports(t *testing.T) {
	w := withWork(t)
	term := w.Manager(100, 30)
	term.Step("x\t \tsesame\tsesam\r", "the two passphrases differ")
	term.Step("e\r", "Exported work to work.age")
	term.Step("ino-such\r", "there is no file no-such")
	term.Step("\r\x15work.age\tmoved\r", "The archive is encrypted")
	term.Step("sesame\r", "Start-up files that will run")
	wantCopy(w, "moved", "first\nprivate\n")
	if strings.Contains(term.Output(), "sesam") {
		t.Error("the passphrase was on screen")
	}
}

func TestManagerNamesAPlainExport(t *testing.T) {
	w := withWork(t)
	term := w.Manager(100, 30)
	term.Step("x\r", "Exported work to work.tar.zst")
	term.StepAway(e2e.KeyEnter, "Left out")
	term.Step("xchosen\r", "Exported work to chosen")
	w.OK("import", "work.tar.zst", "moved")
	wantCopy(w, "moved", "first\n")
}

func TestManagerCancelsLongWork(t *testing.T) {
	w := withWork(t)
	term := w.Manager(100, 30)
	// Deriving a key from a passphrase is slow on purpose, and the cancel is on its way before that starts.
	term.Step("x\t \tsesame\tsesame\r"+e2e.KeyEsc, "Cancelled.")
	term.Send("\r\x03")
	term.Wait()
	if w.Sh("ls -A") != "" {
		t.Errorf("left behind: %s", w.Sh("ls -A"))
	}
}
