package tui

import (
	"os"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
)

// withFork opens the manager in a repository, and makes the fork "login" there.
func withFork(t *testing.T) *driver {
	d := newDriver(t)
	d.withGit()
	d.sh(`git init -q ~/web; cd ~/web; seq 20 > list; echo old > name; git add .; git commit -qm first`)
	t.Chdir(d.home + "/web")
	d.open()
	d.fork("login")
	return d
}

func (d *driver) fork(name string) {
	d.tb.Helper()
	d.press("f")
	d.typeIn(name)
	d.press("enter")
	d.expect("Forked ~/")
}

// inCopy changes the copy of login, as one of its runs would.
func (d *driver) inCopy(script string) {
	d.tb.Helper()
	sp, err := d.store.Open("login")
	must(d.tb, err)
	d.sh("cd " + sp.Copy() + "; " + script)
	d.press("ctrl+r")
}

func (d *driver) wantOutput(script, want string) {
	d.tb.Helper()
	if got := d.sh(script); got != want {
		d.tb.Fatalf("%s gives %q, want %q, on:\n%s", script, got, want, d.screen())
	}
}

func TestSpacesGroupsForksUnderTheirProject(t *testing.T) {
	d := withFork(t)
	d.fork("docs")
	d.create("zeta", space.Clean)
	d.inCopy("git checkout -qb fix; echo new > name; echo more >> list")
	d.expectInOrder("zeta +clean", "~/web", "> +docs +fork", "└ on main +no changes", `login +fork +○ free +2`, `└ on fix +2 files \+2 -1`, "2/3")
	d.expect("Review (2)")
	d.model.desk.Activity.Ports["login"] = []network.Port{{Inside: 3000, Host: 3001}}
	d.resize(60, 20)
	d.expect("+2 -1  :3001")
	for _, step := range [][2]string{{"j", "login"}, {"j", "login"}, {"k", "docs"}, {"k", "zeta"}, {"G", "login"}, {"g", "zeta"}} {
		d.press(step[0])
		d.expectInOrder("> +" + step[1])
	}
	const forksSecondLine = 6
	d.send(tea.MouseMsg{X: 8, Y: forksSecondLine, Button: tea.MouseButtonLeft})
	d.expectInOrder("> +docs")
}

func TestTheManagerOpensOnTheProjectsOwnSpace(t *testing.T) {
	d := withFork(t)
	d.create("acme", space.Clean)
	_, _, err := lifecycle.CreateWith(d.store, "web", space.Layered, "", lifecycle.Setup{Project: d.home + "/web"})
	must(t, err)
	d.open()
	d.expectInOrder("acme", "~/web", "> +web +layered", "login +fork")
}

func TestAForkOfAClientsProjectStandsOnTheClient(t *testing.T) {
	d := withFork(t)
	d.create("acme", space.Clean)
	d.sh("git init -q ~/acme/api")
	_, _, err := binding.Bind(d.store, "acme", d.home+"/acme", false)
	must(t, err)
	d.press("f")
	d.typeIn("task")
	d.press("tab")
	d.typeIn("~/acme/api")
	d.press("enter")
	d.expect("on the space acme")
}

func TestAForksChangesAreAppliedByTheUsualKeys(t *testing.T) {
	d := withFork(t)
	d.inCopy(`sed -i 's/^2$/two/; s/^19$/nineteen/' list; git commit -qam "$(printf 'Spell \033[2J out')"; echo new > name; echo evil > .envrc`)
	d.press("r")
	d.expectInOrder("login · fork of ~/web +1 commit", `[0-9a-f]{7} Spell \\x1b\[2J out`, `\+ \.envrc`, "~ list", "~ name")
	d.press("j", "tab", "space", "a")
	d.expect("Applied 1 hunk of ~/web/list")
	d.wantOutput("sed -n '2p;19p' list", "two\n19\n")
	d.press("esc", "A")
	d.wantOutput("ls -A; sed -n 19p list; cat name", ".git\nlist\nname\nnineteen\nnew\n")
	d.press("u")
	d.expect("Took back 2 changes")
	d.wantOutput("sed -n '2p;19p' list; cat name", "two\n19\nold\n")
	d.press("H")
	d.expect("Applied ~/web/list")
	d.press("u")
	d.wantOutput("git status --short", "")
}

func TestOnlyWhatWasSeenOfAForkIsApplied(t *testing.T) {
	d := withFork(t)
	d.inCopy("echo first > name")
	d.press("r")
	sp, err := d.store.Open("login")
	must(t, err)
	must(t, os.WriteFile(sp.Copy()+"/name", []byte("second\n"), 0o644))
	d.press("a")
	d.expect("changed since you saw it")
	d.expect("+ second")
	d.wantOutput("cat name", "old\n")

	d.sh("echo mine > name")
	d.press("ctrl+r", "a")
	d.expect("changed since you saw it")
	d.press("a")
	d.expect("overlap the fork's")
	d.wantOutput("cat name", "mine\n")
}

func TestMarksApplyFromAForksCopyAndItsHomeAtOnce(t *testing.T) {
	d := withFork(t)
	d.write(".quarters/spaces/login/settings.toml", "") // a network limit needs the real binary
	d.in("login", "echo note > .note")
	d.inCopy("echo new > name")
	d.press("r", "space", "G", "space", "a")
	d.expect("Applied 2 changes")
	d.wantOutput("cat name ~/.note", "new\nnote\n")
}

func TestAKeyBringsAForksBranchOver(t *testing.T) {
	d := withFork(t)
	d.inCopy("echo new > name; git commit -qam Rename")
	d.press("b")
	d.typeIn("no good")
	d.press("enter")
	d.expect("git allows no branch named")
	d.press("esc", "ctrl+u", "enter")
	d.expect("git merge login")
	d.press("esc", "r", "b")
	d.typeIn("again")
	d.press("enter")
	d.wantOutput("git log -1 --format=%s login; git log -1 --format=%s again; git status --short", "Rename\nRename\n")
}
