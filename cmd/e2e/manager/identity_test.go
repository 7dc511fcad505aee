package manager

import (
	"encoding/base64"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestManagerMakesAKeyAndDoesNotCountItsAgent(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "ssh-keygen", "ssh-agent")
	w := e2e.NewWorld(t)
	term := w.Manager(120, 40)
	term.Step("nacme\t\t\tAda\tada@acme.example\t \r", "Add this to your account")
	term.StepAway(e2e.KeyEnter, "Add this to your account")
	term.Expect("Public keys")
	e2e.WantMentions(t, term.Screen(), "Ada <ada@acme.example>", "with ~/.ssh/id_ed25519", "ssh-ed25519")
	term.Step("y", "Copied id_ed25519.pub")
	key := strings.TrimSpace(w.Read(".quarters/spaces/acme/home/.ssh/id_ed25519.pub"))
	e2e.Eventually(t, "the key on the clipboard", func() bool {
		return strings.Contains(term.Output(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(key))+"\a")
	})
	w.In("acme", "ssh-add -q")
	term.Expect("its own agent")
	term.Expect("○ free")
	term.Expect("Last used  just now")
}

func TestManagerStopsABusySpaceAndTriesAgain(t *testing.T) {
	w := withWork(t)
	w.ShellIn("work")
	term := w.Manager(100, 30)
	term.Step("ccopy\r", "stop and retry")
	term.Step("s", "Cloned work to copy")
	wantCopy(w, "copy", "first\n")
}

func TestManagerLeavesAnotherSpacesDirectory(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Sh(`quarters create acme; quarters create globex; quarters bind globex; mkdir ~/acme; quarters bind acme ~/acme`)
	term := w.Manager(100, 30)
	term.Expect("> globex")
	term.StepOut("k\r", `\[acme\]`)
	term.Step("pwd\r", w.Home+"/acme")
}

func TestManagerShowsASnapshotsDiffAndRestoresAPath(t *testing.T) {
	w := withWork(t)
	w.OK("snapshot", "create", "work", "good")
	w.In("work", `echo spoiled > ~/note; echo kept > ~/other`)
	term := w.Manager(120, 30)
	term.Step("S", "Snapshots of work")
	term.Step("d", "+ first")
	e2e.WantMentions(t, term.Screen(), "~ ~/note", "- ~/other", "- spoiled")
	term.Step("ry", "Restored ~/note")
	term.Expect("- kept")
	e2e.WantText(t, w.In("work", "cat ~/note ~/other"), "first\nkept")
	term.Step("Ry", "A clean home")
	e2e.WantText(t, w.In("work", "ls ~"), "note")
}

func TestManagerOffersTheDirectoriesThatGitNames(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	w.Sh(`cd; git config --global user.name Ada; git config --global user.email ada@home.example
		for client in acme globex gone; do
			git config --global "includeIf.gitdir:~/code/$client/.path" .$client; git config -f .$client user.email ada@$client.example
		done
		git init -q code/acme/app; git init -q code/globex/app`)
	term := w.Manager(100, 30)
	term.Expect("~/code/globex")
	if strings.Contains(term.Screen(), "gone") {
		t.Error("a directory that is not there is offered")
	}
	term.Step("G\r", "as git has it there")
	term.Step("\r", "Taken from the host")
	e2e.WantMentions(t, term.Screen(), "Ada <ada@globex.example>", "Bound ~/code/globex to globex", "~/.quarters/bindings/guard.gitconfig")
	term.StepAway(e2e.KeyEnter, "Taken from the host")
	term.Step("d", "commits as Ada <ada@globex.example>")
}
