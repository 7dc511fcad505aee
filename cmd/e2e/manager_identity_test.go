package e2e

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestManagerMakesAKeyAndDoesNotCountItsAgent(t *testing.T) {
	t.Parallel()
	need(t, "ssh-keygen", "ssh-agent")
	w := newWorld(t)
	term := w.manager(120, 40)
	term.step("nacme\t\t\tAda\tada@acme.example\t \r", "Add this to your account")
	term.stepAway(keyEnter, "Add this to your account")
	term.expect("Public keys")
	wantMentions(t, term.screen(), "Ada <ada@acme.example>", "with ~/.ssh/id_ed25519", "ssh-ed25519")
	term.step("y", "Copied id_ed25519.pub")
	key := strings.TrimSpace(w.read(".quarters/spaces/acme/home/.ssh/id_ed25519.pub"))
	eventually(t, "the key on the clipboard", func() bool {
		return strings.Contains(term.output(), "\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(key))+"\a")
	})
	w.in("acme", "ssh-add -q")
	term.expect("its own agent")
	term.expect("○ free")
	term.expect("Last used  just now")
}

func TestManagerStopsABusySpaceAndTriesAgain(t *testing.T) {
	w := withWork(t)
	w.shellIn("work")
	term := w.manager(100, 30)
	term.step("ccopy\r", "stop and retry")
	term.step("s", "Cloned work to copy")
	w.wantCopy("copy", "first\n")
}

func TestManagerLeavesAnotherSpacesDirectory(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh(`quarters create acme; quarters create globex; quarters bind globex; mkdir ~/acme; quarters bind acme ~/acme`)
	term := w.manager(100, 30)
	term.expect("> globex")
	term.stepOut("k\r", `\[acme\]`)
	term.step("pwd\r", w.home+"/acme")
}

func TestManagerShowsASnapshotsDiffAndRestoresAPath(t *testing.T) {
	w := withWork(t)
	w.ok("snapshot", "create", "work", "good")
	w.in("work", `echo spoiled > ~/note; echo kept > ~/other`)
	term := w.manager(120, 30)
	term.step("S", "Snapshots of work")
	term.step("d", "+ first")
	wantMentions(t, term.screen(), "~ ~/note", "- ~/other", "- spoiled")
	term.step("ry", "Restored ~/note")
	term.expect("- kept")
	wantText(t, w.in("work", "cat ~/note ~/other"), "first\nkept")
	term.step("Ry", "A clean home")
	wantText(t, w.in("work", "ls ~"), "note")
}

func TestManagerOffersTheDirectoriesThatGitNames(t *testing.T) {
	t.Parallel()
	need(t, "git")
	w := newWorld(t)
	w.sh(`cd; git config --global user.name Ada; git config --global user.email ada@home.example
		for client in acme globex gone; do
			git config --global "includeIf.gitdir:~/code/$client/.path" .$client; git config -f .$client user.email ada@$client.example
		done
		git init -q code/acme/app; git init -q code/globex/app`)
	term := w.manager(100, 30)
	term.expect("~/code/globex")
	if strings.Contains(term.screen(), "gone") {
		t.Error("a directory that is not there is offered")
	}
	term.step("G\r", "as git has it there")
	term.step("\r", "Taken from the host")
	wantMentions(t, term.screen(), "Ada <ada@globex.example>", "Bound ~/code/globex to globex", "~/.quarters/bindings/guard.gitconfig")
	term.stepAway(keyEnter, "Taken from the host")
	term.step("d", "commits as Ada <ada@globex.example>")
}
