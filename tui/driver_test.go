package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/proc/proctest"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/views/spacesview"
)

// driver runs the model on a real store, with no terminal and no timers, so that a seed replays exactly.
type driver struct {
	tb            testing.TB
	home          string
	store         space.Store
	model         *model
	width, height int
	lines         []string
	clipboard     string
	launched      spacesview.Launch // the last
	checkFrame    func()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func newDriver(tb testing.TB) *driver {
	tb.Helper()
	root, err := os.MkdirTemp("/tmp", "q")
	must(tb, err)
	tb.Cleanup(func() { must(tb, disk.RemoveTree(root)) })
	root, err = filepath.EvalSymlinks(root)
	must(tb, err)
	d := &driver{tb: tb, home: root + "/home", width: 100, height: 30}
	for _, dir := range []string{d.home, root + "/run", root + "/work"} {
		must(tb, os.Mkdir(dir, 0o700))
	}
	tb.Chdir(root + "/work")
	// With no PATH, the probe finds no tool to run.
	d.store, err = space.Locate("", hostenv.From([]string{"HOME=" + d.home, "XDG_RUNTIME_DIR=" + root + "/run", "SHELL=/bin/sh", "PATH=/nowhere"}))
	must(tb, err)
	return d
}

func (d *driver) create(name string, kind space.Kind) {
	d.tb.Helper()
	_, err := lifecycle.Create(d.store, name, kind, "")
	must(d.tb, err)
}

func (d *driver) write(name, text string) {
	d.tb.Helper()
	must(d.tb, os.MkdirAll(filepath.Dir(d.home+"/"+name), 0o700))
	must(d.tb, os.WriteFile(d.home+"/"+name, []byte(text), 0o600))
}

// in runs a script in a space.
func (d *driver) in(name, script string) {
	d.tb.Helper()
	proctest.Need(d.tb, "sed", "seq")
	sp, err := d.store.Open(name)
	must(d.tb, err)
	outcome, err := launch.Run(launch.Request{Store: d.store, Space: sp, Command: []string{"/bin/sh", "-ec", "PATH=/usr/bin:/bin; cd; " + script}})
	outcome.Release()
	if err != nil || outcome.Exit.Code != 0 {
		d.tb.Fatalf("%s: %v, %+v", script, err, outcome.Exit)
	}
}

func (d *driver) open() {
	d.tb.Helper()
	opened, err := session.New(d.store)
	must(d.tb, err)
	d.tb.Cleanup(opened.Close)
	d.model = newModel(opened, d, Options{Enter: d.enterNothing})
	d.run(d.model.Init())
}

// run carries a command out, and all that follows from it.
func (d *driver) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case task.Later, tea.QuitMsg:
	case tea.BatchMsg:
		for _, each := range msg {
			d.run(each)
		}
	default:
		d.send(msg)
	}
}

func (d *driver) send(msg tea.Msg) {
	_, cmd := d.model.Update(msg)
	d.run(cmd)
}

// keyOf makes a key from its name in the key table.
func keyOf(name string) tea.KeyMsg {
	for kind := tea.KeyF20; kind <= tea.KeyBackspace && len(name) > 1; kind++ {
		if key := (tea.KeyMsg{Type: kind}); key.String() == name {
			return key
		}
	}
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func (d *driver) press(names ...string) {
	for _, name := range names {
		d.send(keyOf(name))
	}
}

func (d *driver) resize(width, height int) {
	d.width, d.height = width, height
	d.send(resized{})
}

func (d *driver) screen() string { return ansi.Strip(strings.Join(d.lines, "\n")) }

func (d *driver) expect(text string) {
	d.tb.Helper()
	if !strings.Contains(d.screen(), text) {
		d.tb.Fatalf("the screen lacks %q:\n%s", text, d.screen())
	}
}

func (d *driver) Size() (width, height int) { return d.width, d.height }
func (d *driver) Forget()                   {}
func (d *driver) Copy(text string)          { d.clipboard = text }
func (d *driver) Returned()                 {}

func (d *driver) Draw(lines []string) {
	d.lines = lines
	if d.checkFrame != nil {
		d.checkFrame()
	}
}

// Lend acts as a shell or an editor that is left at once.
func (d *driver) Lend(_ *exec.Cmd, then tea.ExecCallback) tea.Cmd { return task.Send(then(nil)) }

func (d *driver) enterNothing(launch spacesview.Launch) (*exec.Cmd, func(error) (spacesview.Outcome, error)) {
	d.launched = launch
	return nil, func(ended error) (spacesview.Outcome, error) { return spacesview.Outcome{Space: launch.Space}, ended }
}
