package e2e

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	keyEnter  = "\r"
	keyEsc    = "\x1b"
	leaveFull = "\x1b[?1049l"
)

// manager opens the manager, and waits for its first frame.
func (w *world) manager(width, height int) *terminal {
	w.t.Helper()
	term := w.terminal(width, height, binary)
	term.expect("1 Spaces")
	return term
}

// step presses keys, and waits for the text that they lead to.
func (term *terminal) step(keys, text string) {
	term.t.Helper()
	term.send(keys)
	term.expect(text)
}

// stepAway presses keys, and waits until a text has left the screen.
func (term *terminal) stepAway(keys, text string) {
	term.t.Helper()
	term.send(keys)
	eventually(term.t, "the screen to lose "+text, func() bool { return !strings.Contains(term.screen(), text) })
}

// stepOut presses keys on which the manager gives up the screen, and waits for what is written after that.
// The screen itself cannot tell: it still shows what earlier commands left there.
func (term *terminal) stepOut(keys, pattern string) {
	term.t.Helper()
	before := strings.Count(term.output(), leaveFull)
	term.send(keys)
	wanted := regexp.MustCompile(pattern)
	eventually(term.t, "the manager to make way for "+pattern, func() bool {
		parts := strings.Split(term.output(), leaveFull)
		return len(parts) > before+1 && wanted.MatchString(parts[len(parts)-1])
	})
}

// toShell enters the selected space, and waits until its shell reads commands.
func (term *terminal) toShell() {
	term.t.Helper()
	// Until the prompt, the manager may still be reading keys.
	term.stepOut(keyEnter, `[$#>%] `)
	term.stepAway("clear\r", "-42")
	term.step("echo in-$QUARTERS_SPACE-$((6*7))\r", "-42")
}

func (term *terminal) isCooked() bool {
	var modes *unix.Termios
	raw, err := term.pty.SyscallConn()
	must(term.t, err)
	must(term.t, raw.Control(func(fd uintptr) { modes, err = unix.IoctlGetTermios(int(fd), getTermios) }))
	must(term.t, err)
	return modes.Lflag&unix.ICANON != 0 && modes.Lflag&unix.ECHO != 0
}

// editWith makes a shell script the editor. It gets the file as $1.
func (w *world) editWith(script string) {
	w.t.Helper()
	must(w.t, os.WriteFile(w.dir+"/editor", []byte(script), 0o600))
	w.env = append(w.env, "EDITOR=sh "+w.dir+"/editor")
}

func TestManagerFromNothingToAShell(t *testing.T) {
	t.Parallel()
	need(t, "git")
	w := newWorld(t)
	term := w.manager(100, 24)
	term.expect("What would you like to do?")
	term.step("nhost", "is reserved")
	term.step("\x15wo rk", "has a character other than")
	term.step("\x15work\r", "Created work")
	term.toShell()
	term.step("git config --global user.name Worker; exit\r", "Left work")
	if got := w.in("work", "git config --global user.name"); got != "Worker\n" || w.sh("ls -A ~") != ".quarters\n" {
		t.Errorf("the space has %q, and the home %q", got, w.sh("ls -A ~"))
	}
	term.send("q")
	if status := term.wait(); status != 0 {
		t.Errorf("q ended it with %v", status)
	}
	for _, query := range []string{"\x1b]11;?", "\x1b[6n", "\x1b[c"} {
		if strings.Contains(term.output(), query) {
			t.Errorf("it asked the terminal %q", query)
		}
	}
}

func TestManagerInAPipeLists(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "work")
	if got, want := w.ok(), w.ok("list"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	w.terminal(200, 10, binary, "--json").expect(`"command":"list"`)
}

func TestManagerFollowsOtherTerminals(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "work")
	term := w.manager(100, 24)
	term.expect("○ free")
	w.ok("create", "above")
	term.expect("2/2")
	term.expect("> work")
	other := w.terminal(80, 24, binary, "enter", "work")
	term.expect("● 1 running")
	term.expect("Held by")
	other.send("nohup sleep 600 >/dev/null 2>&1 & exit\r")
	term.expect("detached")
	term.step("D", "Remove work")
	term.step("work\r", "is in use by sleep")
	term.stepAway(keyEsc, "Not removed")
	term.step("s", "This ends sleep")
	term.step("y", "Stopped 1 program in work")
	term.stepAway("", "running")
}

func TestManagerShowsWhyALaunchFailed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.sh("cp /bin/sh gone")
	w.ok("create", "work", "--shell", w.dir+"/gone")
	w.sh("rm gone")
	term := w.manager(100, 24)
	term.step(keyEnter, "gone: command not found")
	term.expect("hint: install it")
	term.resize(60, 14)
	term.step("j2", "Cannot enter work")
	term.stepAway(keyEnter, "Cannot enter")
}

func TestManagerOutlivesItsShell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "work")
	term := w.terminal(100, 24, "sh", "-i")
	term.step("quarters\r", "○ free")
	term.toShell()
	term.step("sh -c 'true >&3' || echo fd-$((1+2))-closed\r", "fd-3-closed")
	term.resize(70, 12)
	term.step("kill -9 $$\r", "Left work") // it cannot hand the terminal back
	term.step("?", "Open a shell")
	term.stepAway(keyEsc, "Open a shell")
	term.stepAway("\x1a", "1 Spaces")
	term.step("echo back-$((6*7))\r", "back-42")
	term.step("fg\r", "> work")
}

func TestManagerRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*terminal){
		"q":                func(term *terminal) { term.send("q") },
		"ctrl+c in a form": func(term *terminal) { term.send("nx\x03") },
		"TERM":             func(term *terminal) { must(t, term.cmd.Process.Signal(syscall.SIGTERM)) },
		"HUP":              func(term *terminal) { must(t, term.cmd.Process.Signal(syscall.SIGHUP)) },
	} {
		term := newWorld(t).manager(80, 24)
		end(term)
		status := term.wait()
		eventually(t, "the screen to be left after "+name, func() bool { return strings.HasSuffix(term.output(), leaveFull) })
		if bySignal := name == strings.ToUpper(name); status.Signaled() != bySignal || !term.isCooked() {
			t.Errorf("%s: status %v, cooked %v", name, status, term.isCooked())
		}
	}
	term := newWorld(t).manager(80, 24)
	term.hangUp()
	term.wait()
}

func TestManagerRenamesEditsAndRemoves(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.ok("create", "old")
	w.ok("create", "broken")
	w.sh("echo '{' > ~/.quarters/spaces/broken/.quarters.json")
	w.editWith(`if grep -q inherits "$1"; then echo 'inherit = ["LANG"]'; else echo 'inherits = 1'; fi > "$1.new"; mv "$1.new" "$1"`)
	term := w.manager(100, 24)
	term.expect("✗ damaged")
	term.step("d", "Checks of broken")
	term.stepAway(keyEsc, "Checks of")
	term.step("/ol\r", "1/1")
	term.step("R\x15new\r", "Renamed old to new")
	term.step("e", "Not saved")
	term.step("y", "Saved the settings of new")
	if got := w.read(".quarters/spaces/new/settings.toml"); got != "inherit = [\"LANG\"]\n" {
		t.Errorf("the settings are %q", got)
	}
	term.step("D", "Type new to go on")
	term.step("ne\r", "that is not new")
	w.ok("status", "new")
	term.step("w\r", "Removed new")
	wantMentions(t, w.exits(3, "status", "new").stderr, "no space named")
}

func TestManagerTakesTheMouseAndAnySize(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, name := range []string{"one", "two"} {
		w.ok("create", name)
	}
	term := w.manager(100, 24)
	term.step("\x1b[<0;6;5M\x1b[<0;6;5m", "> two")
	term.step("\x1b[<64;6;5M", "> one")
	term.step("\x1b[200~Done\r\x1b[201~j", "> two") // a paste is no keys
	term.step("\x1b[<0;25;1M", "No layered spaces yet")
	term.resize(39, 10)
	term.expect("Too small")
	term.resize(40, 10)
	term.expect("2 Review")
	term.step("1\t", "A clean home")
	w.ok("status", "one")
}

func TestManagerProbesLive(t *testing.T) {
	t.Parallel()
	need(t, "git")
	w := newWorld(t)
	// One real tool answers, and one hangs until it is cancelled.
	w.sh(`mkdir bin; for p in git sh cut sed awk sleep; do ln -s "$(command -v $p)" bin; done; printf '#!/bin/sh\nexec sleep 600\n' > bin/uv; chmod +x bin/uv`)
	w.env = append(w.env, "PATH="+w.dir+"/bin")
	term := w.manager(120, 30)
	term.step("3", "follows HOME")
	term.step("/git\r", "● installed")
	term.step("p", "✓ isolated")
	term.expect("probing")
	term.step(keyEsc, "Cancelled after")
}
