package spaces

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

// interruptible is a command, and a way to tell that its target is whole or absent.
type interruptible struct {
	args  []string
	check func(w copyWorld, want portrait)
}

func interruptibles(recipient string) []interruptible {
	asSpace := func(w copyWorld, want portrait) {
		if disk.Exists(w.store + "/spaces/new") {
			want.check(w.T, w.homeOf("new"))
			w.OK("rm", "new", "--confirm", "new")
		}
	}
	return []interruptible{
		{[]string{"clone", "src", "new", "--with-credentials"}, asSpace},
		{[]string{"import", "src.age", "new", "--identity", "key.txt"}, asSpace},
		{[]string{"template", "save", "src", "new", "--with-credentials"}, func(w copyWorld, want portrait) {
			if disk.Exists(w.store + "/templates/new") {
				want.check(w.T, w.store+"/templates/new/home")
				w.OK("template", "rm", "new")
			}
		}},
		{[]string{"snapshot", "create", "src", "new"}, func(w copyWorld, _ portrait) {
			if disk.Exists(w.store + "/spaces/src/snapshots/new") {
				w.OK("snapshot", "verify", "src", "new")
				w.OK("snapshot", "rm", "src", "new")
			}
		}},
		{[]string{"export", "src", "out/new", "--with-credentials", "--recipient", recipient}, func(w copyWorld, want portrait) {
			if names := w.Sh("ls -A out/"); names != "" {
				w.OK("import", "out/new", "new", "--identity", "key.txt")
				asSpace(w, want)
				w.Sh("rm out/new; test -z \"$(ls -A out/)\"")
			}
		}},
	}
}

func TestCtrlCEndsStalledCopiesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	w := newCopyWorld(t)
	w.In("src", "head -c 30000000 /dev/urandom > ~/large")
	interrupt := func(cmd *exec.Cmd, stall func()) {
		e2e.Must(t, cmd.Start())
		stall()
		e2e.Must(t, cmd.Process.Signal(syscall.SIGINT))
		if err := cmd.Wait(); err == nil || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGINT {
			t.Errorf("%v ended with %v", cmd.Args, err)
		}
	}
	half := make([]byte, 15_000_000)
	export, load := w.Command(e2e.Binary, "export", "src", "-"), w.Command(e2e.Binary, "import", "-", "new")
	out, err := export.StdoutPipe()
	e2e.Must(t, err)
	interrupt(export, func() { _, err := io.ReadFull(out, half); e2e.Must(t, err) })
	in, err := load.StdinPipe()
	e2e.Must(t, err)
	interrupt(load, func() { _, err := in.Write(half); e2e.Must(t, err) })
	w.Sh(`cd "$QUARTERS_ROOT"; test "$(ls -A spaces)$(ls -A trash)" = src`)
}

func TestCopiesOnAFullDisk(t *testing.T) {
	t.Parallel()
	w := mountedCopyWorld(t, "mount -t tmpfs -o size=8m tmpfs mnt")
	w.Sh("mkdir mnt/out; ln -s mnt/out out")
	w.OK("snapshot", "create", "src", "small")
	w.In("src", "head -c 5000000 /dev/urandom > ~/large")
	w.OK("export", "src", "src.age", "--with-credentials", "--recipient", w.recipient)
	want := portraitOf(t, w.homeOf("src"))
	for _, command := range interruptibles(w.recipient) {
		e2e.WantMentions(t, w.Exits(8, command.args...).Stderr, "free some disk space")
		command.check(w, want)
	}
	e2e.WantMentions(t, w.Exits(8, "snapshot", "restore", "src", "small").Stderr, "no space left")
	want.check(t, w.homeOf("src"))
	w.Sh(`test -z "$(ls -A mnt/store/trash)"; ! cat /dev/zero > mnt/filler 2>/dev/null`)
	w.OK("snapshot", "rm", "src", "small")
}

func TestCopiesEnterNoMount(t *testing.T) {
	t.Parallel()
	w := mountedCopyWorld(t, "mount -t tmpfs tmpfs mnt")
	w.OK("snapshot", "create", "src", "before")
	w.Sh("mkdir outside; echo $PWD/mnt/store/spaces/src > outside/.rc; cp outside/.rc was; cd mnt/store/spaces/src/home; mkdir bound; mount --bind $OLDPWD/outside bound")
	for _, name := range w.everyBareCopy() {
		if disk.Exists(w.homeOf(name) + "/bound") {
			t.Errorf("%s holds the mount", name)
		}
	}
	e2e.WantMentions(t, w.OK("snapshot", "create", "src"), "bound", "mounted")
	e2e.WantMentions(t, w.Exits(5, "snapshot", "restore", "src", "before").Stderr, "home/bound")
	w.OK("rename", "src", "moved")
	w.Sh("cmp outside/.rc was")
}

func TestAHeldSpaceIsNotCopied(t *testing.T) {
	t.Parallel()
	w := newCopyWorld(t)
	w.OK("snapshot", "create", "src", "s")
	holder := w.Command(e2e.Binary, "exec", "src", "--", "sh", "-c", "touch started; exec sleep 600")
	e2e.Must(t, holder.Start())
	defer func() { _ = holder.Process.Signal(syscall.SIGTERM); _ = holder.Wait() }()
	e2e.Eventually(t, "the holder to start", func() bool { return disk.Exists(w.Dir + "/started") })
	for _, line := range []string{"clone src b", "template save src b", "export src b", "snapshot restore src s", "snapshot restore src s .zshrc"} {
		e2e.WantMentions(t, w.Exits(5, strings.Fields(line)...).Stderr, "(pid ", "quarters stop src")
	}
	for _, line := range []string{"clone src b --dry-run", "snapshot create src", "snapshot diff src s", "snapshot list src", "snapshot verify src s", "snapshot rm src s"} {
		w.OK(strings.Fields(line)...)
	}
}

func TestWhatItsOwnerCannotReadIsRefusedByName(t *testing.T) {
	t.Parallel()
	if os.Getuid() == 0 {
		t.Skip("root reads everything; the run as an ordinary user covers this")
	}
	for _, shut := range []string{"echo x > shut", "mkdir shut"} {
		w := newCopyWorld(t)
		w.In("src", "cd; mkdir .cache/x .ssh/y; chmod 0 .cache/x .ssh/y")
		w.OK("clone", "src", "fine")
		w.In("src", "cd; chmod 700 .ssh/y; "+shut+"; chmod 0 shut")
		for _, line := range []string{"clone src b", "export src b", "snapshot create src"} {
			e2e.WantMentions(t, w.Exits(1, strings.Fields(line)...).Stderr, "home/shut", "chmod u+rX")
		}
		w.OK("rename", "src", "moved")
	}
}

func TestPassphrasesAreTypedOnTheTerminal(t *testing.T) {
	t.Parallel()
	w := newCopyWorld(t)
	w.In("src", "echo key > ~/.ssh/id")
	run := func(script string, answers ...string) *e2e.Terminal {
		term := w.Terminal(100, 40, "sh", "-c", script)
		for i := 0; i < len(answers); i += 2 {
			term.Expect(answers[i])
			term.Send(answers[i+1] + "\r")
		}
		term.Wait()
		return term
	}
	run("quarters export src - --with-credentials > a", "Passphrase", "open sesame", "again", "open simsim").Expect("differ")
	run("quarters export src - --with-credentials > a", "Passphrase", "open sesame", "again", "open sesame").Expect("Exported")
	run("quarters import - b < a", "Passphrase", "wrong").Expect("does not open")
	run("quarters import - b < a", "Passphrase", "open sesame").Expect("Imported")
	w.In("b", "grep key ~/.ssh/id")

	detached := w.Command(e2e.Binary, "export", "src", "c", "--with-credentials")
	detached.SysProcAttr.Setsid = true
	if got := w.Finish(detached); got.Code != 2 || disk.Exists(w.Dir+"/c") {
		t.Errorf("with no terminal: %+v", got)
	}
}
