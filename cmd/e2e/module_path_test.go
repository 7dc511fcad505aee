package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The order in which packages are initialised follows their paths, and decides whether bubbletea queries the terminal.
// So this builds a program with Quarters' own imports for that, under a path that sorts after bubbletea's.
func TestTheTerminalIsNotQueriedUnderAnotherModulePath(t *testing.T) {
	t.Parallel()
	w := NewWorld(t)
	const query = "\x1b]11;?"
	for program, want := range map[string]string{buildAsModule(t, "github.com/z/q"): "started", Binary + " create s; " + Binary + " list": "NAME"} {
		if output := w.OnTerminal(program); strings.Contains(output, query) || !strings.Contains(output, want) {
			t.Errorf("%s: the terminal got %q", program, output)
		}
	}
}

const importsBubbletea = `package main

import (
	_ "a.invalid/noquery"
	_ "github.com/charmbracelet/bubbletea"
)

func main() { println("started") }
`

func buildAsModule(t *testing.T, module string) (program string) {
	dir := ShortTempDir(t)
	Must(t, os.CopyFS(dir+"/tui/noquery", os.DirFS("../../tui/noquery")))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile("../../" + name)
		Must(t, err)
		Must(t, os.WriteFile(dir+"/"+name, text, 0o600))
	}
	Must(t, os.WriteFile(dir+"/main.go", []byte(importsBubbletea), 0o600))
	compile := exec.Command("sh", "-ec", "go mod edit -module "+module+"; go build -o program")
	compile.Dir, compile.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir + "/program"
}
