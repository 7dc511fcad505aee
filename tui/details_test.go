package tui

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/platform/proc/proctest"
)

// withGit lets the store find the machine's programs.
func (d *driver) withGit() {
	d.tb.Helper()
	proctest.Need(d.tb, "git")
	d.store.Host.Env["PATH"], d.store.Host.Caller["PATH"] = os.Getenv("PATH"), os.Getenv("PATH")
	d.write(".gitconfig", "[user]\nname = Ada\nemail = ada@home.example\n[init]\ndefaultBranch = main\n")
}

// sh runs a script on the host, in the working directory.
func (d *driver) sh(script string) string {
	d.tb.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Env = []string{"HOME=" + d.home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	if err != nil {
		d.tb.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// expectInOrder looks for patterns, each on a later line than the one before.
func (d *driver) expectInOrder(patterns ...string) {
	d.tb.Helper()
	if !regexp.MustCompile(strings.Join(patterns, `.*\n(?s:.*)`)).MatchString(d.screen()) {
		d.tb.Fatalf("the screen lacks %q, in that order:\n%s", patterns, d.screen())
	}
}

func (d *driver) expectNo(text string) {
	d.tb.Helper()
	if strings.Contains(d.screen(), text) {
		d.tb.Fatalf("the screen has %q:\n%s", text, d.screen())
	}
}

func TestAClientsDetailsNameItsUnpushedWorkAndSize(t *testing.T) {
	d := newDriver(t)
	d.withGit()
	d.create("acme", space.Clean)
	d.write(".quarters/spaces/acme/home/.gitconfig", "[user]\nname = Ada\nemail = ada@acme.example\n")
	d.sh(`cd; git init -q --bare origin; git init -q acme/api; cd acme/api; git commit -qm first --allow-empty; git remote add origin ~/origin
		git config filter.spy.clean 'touch ~/ran; cat'; echo '* filter=spy' > .git/info/attributes
		head -c 3145728 /dev/urandom > ~/.quarters/spaces/acme/home/large; cd ~/.quarters/spaces/acme/home; ln large twin`)
	_, _, err := binding.Bind(d.store, "acme", d.home+"/acme", false)
	must(t, err)
	d.open()
	d.expectInOrder(`Size +3\.\d MiB`, "Directories", "~/acme", "Unpushed work", "~/acme/api has 1 unpushed commit")

	d.sh("cd ~/acme/api; echo a > file; git add file; git commit -qm second; git push -q origin main; rm ~/ran; touch -t 200001010000 file")
	d.press("ctrl+r")
	d.expect("✓ None in 1 repository")
	if _, err := os.Stat(d.home + "/ran"); err == nil {
		t.Error("looking at a repository ran its filter")
	}
}

func TestALayersDetailsNameItsProjectAndLastRun(t *testing.T) {
	d := newDriver(t)
	d.create("agent", space.Layered)
	d.open()
	d.expectInOrder("A layer on your own home", "Last run +none yet", `Size +\d`)
	d.in("agent", "true")
	d.press("ctrl+r")
	d.expectInOrder("Project +/.*/work", "Last run +/bin/sh -ec", "Ended +just now, exit status 0")
}

func TestOneKeyCopiesAPublicKeyAsText(t *testing.T) {
	const ssh = ".quarters/spaces/acme/home/.ssh/"
	d := newDriver(t)
	d.create("acme", space.Clean)
	d.write(ssh+"secret.pub", "-----BEGIN OPENSSH PRIVATE KEY-----")
	d.open()
	d.press("y")
	d.expect("acme has no public key")
	d.write(ssh+"a.pub", "ssh-ed25519 AAAA ada\r\n")
	d.press("y")
	if d.clipboard != "ssh-ed25519 AAAA ada" {
		t.Errorf("the clipboard has %q", d.clipboard)
	}
	d.write(ssh+"b.pub", "ssh-ed25519 BBBB \x1b[201~\rreboot")
	d.press("y", "j", "enter")
	if d.clipboard != `ssh-ed25519 BBBB \x1b[201~\rreboot` {
		t.Errorf("the clipboard has %q", d.clipboard)
	}
}

func TestTheFormAsksWhatALayerStandsOn(t *testing.T) {
	d := newDriver(t)
	d.create("acme", space.Clean)
	d.open()
	create := func(name string, onTheRow ...string) {
		d.press("n")
		d.typeIn(name)
		d.press("tab", "space", "tab", "tab")
		d.press(append(onTheRow, "enter")...)
	}
	create("mine")
	d.expect("A layer on your own home")
	create("theirs", "space")
	d.expect("A layer on the space acme")

	_, _, err := binding.Bind(d.store, "acme", ".", false)
	must(t, err)
	create("here")
	d.expect("A layer on the space acme")
	create("still-mine", "space")
	d.expect("A layer on your own home")
}

func TestReviewNamesEachRunOnce(t *testing.T) {
	d := newDriver(t)
	d.create("agent", space.Layered)
	d.in("agent", "echo 1 > .a; echo 1 > .c")
	d.in("agent", "echo 2 > .b; echo 2 > .d")
	d.open()
	d.press("2")
	d.expectInOrder("agent · /bin/sh", `~/\.a`, `~/\.c`, "agent · /bin/sh", `~/\.b`, `~/\.d`)
	d.press("j", "a")
	d.expect("> [ ] + ~/.b")
	d.press("k", "ctrl+r", "space")
	d.expect("echo 2 > .b")
	d.expectInOrder(`\[ \] \+ ~/\.a`, "> agent", `\[x\] \+ ~/\.b`, `\[x\] \+ ~/\.d`)
	d.press("/")
	d.typeIn("~/.d")
	if n := strings.Count(d.screen(), "agent · "); n != 1 {
		t.Errorf("%d headings are left:\n%s", n, d.screen())
	}
	d.press("esc", "?")
	d.expectInOrder("Signs", `! +Runs at every start`, "✗ +A conflict")
}

func TestDoctorOpensOnWhatIsWrong(t *testing.T) {
	d := newDriver(t)
	for _, name := range []string{"loose", "sound", "torn"} {
		d.create(name, space.Clean)
	}
	must(t, os.Chmod(d.store.At("loose").Home(), 0o755))
	d.write(".quarters/spaces/torn/.quarters.json", "{")
	d.open()
	d.press("3")
	d.expectInOrder("What is wrong", "> +torn · manifest +✗ problem", "loose · modes +! warning", "Spaces", "sound +✓ sound", "This machine")
	d.expect("its manifest is not valid")

	d.press("j", "j", "j", "j")
	must(t, os.Chmod(d.store.At("loose").Home(), 0o700))
	must(t, os.RemoveAll(d.store.At("torn").Root))
	d.press("ctrl+r")
	d.expectInOrder("What is wrong +✓ nothing", "loose +✓ sound", "> +sound")
}

func TestTheFirstScreenOffersTheJobsAtEverySize(t *testing.T) {
	d := newDriver(t)
	d.withGit()
	d.sh("git init -q ~/globex/app")
	d.open()
	for _, size := range [][2]int{{smallestWidth, smallestHeight}, {60, 18}, {100, 30}} {
		d.resize(size[0], size[1])
		d.expectInOrder("> Run an agent", "Try an installer", "Set up a client")
		d.expectNo("…")
	}
	d.press("G", "enter")
	d.typeIn("~/globex/")
	d.press("enter")
	d.expect("Bound ~/globex to globex")
	d.press("esc", "N", "G", "k", "enter")
	d.typeIn("sh 'my installer'")
	d.press("enter")
	if got := d.launched; got.Verb != "try" || strings.Join(got.Command, "|") != "sh|my installer" {
		t.Errorf("it launched %+v", got)
	}
}
