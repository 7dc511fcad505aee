package manager

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// editWith makes a shell script the editor. It gets the file as $1.
func editWith(w *e2e.World, script string) {
	w.T.Helper()
	e2e.Must(w.T, os.WriteFile(w.Dir+"/editor", []byte(script), 0o600))
	w.Env = append(w.Env, "EDITOR=sh "+w.Dir+"/editor")
}

func TestManagerFromNothingToAShell(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	term := w.Manager(100, 24)
	term.Expect("What would you like to do?")
	term.Step("nhost", "is reserved")
	term.Step("\x15wo rk", "has a character other than")
	term.Step("\x15work\r", "Created work")
	term.ToShell()
	term.Step("git config --global user.name Worker; exit\r", "Left work")
	if got := w.In("work", "git config --global user.name"); got != "Worker\n" || w.Sh("ls -A ~") != ".quarters\n" {
		t.Errorf("the space has %q, and the home %q", got, w.Sh("ls -A ~"))
	}
	term.Send("q")
	if status := term.Wait(); status != 0 {
		t.Errorf("q ended it with %v", status)
	}
	for _, query := range []string{"\x1b]11;?", "\x1b[6n", "\x1b[c"} {
		if strings.Contains(term.Output(), query) {
			t.Errorf("it asked the terminal %q", query)
		}
	}
}

func TestManagerInAPipeLists(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	if got, want := w.OK(), w.OK("list"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	w.Terminal(200, 10, e2e.Binary, "--json").Expect(`"command":"list"`)
}

func TestManagerFollowsOtherTerminals(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	term := w.Manager(100, 24)
	term.Expect("○ free")
	w.OK("create", "above")
	term.Expect("2/2")
	term.Expect("> work")
	other := w.Terminal(80, 24, e2e.Binary, "enter", "work")
	term.Expect("● 1 running")
	term.Expect("Held by")
	other.Send("nohup sleep 600 >/dev/null 2>&1 & exit\r")
	term.Expect("detached")
	term.Step("D", "Remove work")
	term.Step("work\r", "is in use by sleep")
	term.StepAway(e2e.KeyEsc, "Not removed")
	term.Step("s", "This ends sleep")
	term.Step("y", "Stopped 1 program in work")
	term.StepAway("", "running")
}

func TestManagerShowsWhyALaunchFailed(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.Sh("cp /bin/sh gone")
	w.OK("create", "work", "--shell", w.Dir+"/gone")
	w.Sh("rm gone")
	term := w.Manager(100, 24)
	term.Step(e2e.KeyEnter, "gone: command not found")
	term.Expect("hint: install it")
	term.Resize(60, 14)
	term.Step("j2", "Cannot enter work")
	term.StepAway(e2e.KeyEnter, "Cannot enter")
}

func TestManagerOutlivesItsShell(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "work")
	term := w.Terminal(100, 24, "sh", "-i")
	term.Step("quarters\r", "○ free")
	term.ToShell()
	term.Step("sh -c 'true >&3' || echo fd-$((1+2))-closed\r", "fd-3-closed")
	term.Resize(70, 12)
	term.Step("kill -9 $$\r", "Left work") // it cannot hand the terminal back
	term.Step("?", "Open a shell")
	term.StepAway(e2e.KeyEsc, "Open a shell")
	term.StepAway("\x1a", "1 Spaces")
	term.Step("echo back-$((6*7))\r", "back-42")
	term.Step("fg\r", "> work")
}

func TestManagerRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*e2e.Terminal){
		"q":                func(term *e2e.Terminal) { term.Send("q") },
		"ctrl+c in a form": func(term *e2e.Terminal) { term.Send("nx\x03") },
		"TERM":             func(term *e2e.Terminal) { e2e.Must(t, term.Cmd.Process.Signal(syscall.SIGTERM)) },
		"HUP":              func(term *e2e.Terminal) { e2e.Must(t, term.Cmd.Process.Signal(syscall.SIGHUP)) },
	} {
		term := e2e.NewWorld(t).Manager(80, 24)
		end(term)
		status := term.Wait()
		e2e.Eventually(t, "the screen to be left after "+name, func() bool { return strings.HasSuffix(term.Output(), e2e.LeaveFull) })
		if bySignal := name == strings.ToUpper(name); status.Signaled() != bySignal || !term.IsCooked() {
			t.Errorf("%s: status %v, cooked %v", name, status, term.IsCooked())
		}
	}
	term := e2e.NewWorld(t).Manager(80, 24)
	term.HangUp()
	term.Wait()
}

func TestManagerRenamesEditsAndRemoves(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	w.OK("create", "old")
	w.OK("create", "broken")
	w.Sh("echo '{' > ~/.quarters/spaces/broken/.quarters.json")
	editWith(w, `if grep -q inherits "$1"; then echo 'inherit = ["LANG"]'; else echo 'inherits = 1'; fi > "$1.new"; mv "$1.new" "$1"`)
	term := w.Manager(100, 24)
	term.Expect("✗ damaged")
	term.Step("d", "Checks of broken")
	term.StepAway(e2e.KeyEsc, "Checks of")
	term.Step("/ol\r", "1/1")
	term.Step("R\x15new\r", "Renamed old to new")
	term.Step("e", "Not saved")
	term.Step("y", "Saved the settings of new")
	if got := w.Read(".quarters/spaces/new/settings.toml"); got != "inherit = [\"LANG\"]\n" {
		t.Errorf("the settings are %q", got)
	}
	term.Step("D", "Type new to go on")
	term.Step("ne\r", "that is not new")
	w.OK("status", "new")
	term.Step("w\r", "Removed new")
	e2e.WantMentions(t, w.Exits(3, "status", "new").Stderr, "no space named")
}

func TestManagerTakesTheMouseAndAnySize(t *testing.T) {
	t.Parallel()
	w := e2e.NewWorld(t)
	for _, name := range []string{"one", "two"} {
		w.OK("create", name)
	}
	term := w.Manager(100, 24)
	term.Step("\x1b[<0;6;5M\x1b[<0;6;5m", "> two")
	term.Step("\x1b[<64;6;5M", "> one")
	term.Step("\x1b[200~Done\r\x1b[201~j", "> two") // a paste is no keys
	term.Step("\x1b[<0;25;1M", "No layered spaces yet")
	term.Resize(39, 10)
	term.Expect("Too small")
	term.Resize(40, 10)
	term.Expect("2 Review")
	term.Step("1\t", "A clean home")
	w.OK("status", "one")
}

func TestManagerProbesLive(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	// One real tool answers, and one hangs until it is cancelled.
	w.Sh(`mkdir bin; for p in git sh cut sed awk sleep; do ln -s "$(command -v $p)" bin; done; printf '#!/bin/sh\nexec sleep 600\n' > bin/uv; chmod +x bin/uv`)
	w.Env = append(w.Env, "PATH="+w.Dir+"/bin")
	term := w.Manager(120, 30)
	term.Step("3", "follows HOME")
	term.Step("/git\r", "● installed")
	term.Step("p", "✓ isolated")
	term.Expect("probing")
	term.Step(e2e.KeyEsc, "Cancelled after")
}
