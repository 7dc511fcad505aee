package layers

import (
	"slices"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// A command is killed before each rename, so that what it has staged lies still while a run looks for it.
func TestNoRunCanReadWhatIsBeingStaged(t *testing.T) {
	t.Parallel()
	for _, backend := range e2e.Backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			applyUntil := func(nth int) (shell *e2e.Running, home string, calls []string) {
				w := e2e.NewLayeredWorld(t, backend)
				w.Write(".zshrc", "export API_TOKEN=SECRET-0123456789\n")
				w.Write(".bashrc", "export API_TOKEN=SECRET-9876543210\n")
				w.In(e2e.LayerSpace, "echo 'alias a=b' >>~/.zshrc; rm ~/.bashrc; mkdir ~/.bashrc")
				shell = w.ShellIn(e2e.LayerSpace)
				_, calls = w.Injected(nth, e2e.Mishaps[0], "home", e2e.LayerSpace, "apply", "--all")
				return shell, w.Home, calls
			}
			_, _, calls := applyUntil(0)
			for i, call := range calls {
				if slices.Contains([]string{"renameat", "renameat2"}, call) || (i > 0 && calls[i-1] == "renameat2") {
					shell, home, _ := applyUntil(i + 1)
					e2e.WantText(t, shell.Ask("echo $(grep -rs SECRET "+home+"/.quarters-* "+home+"/.quarters)"), "")
					shell.End()
				}
			}
		})
	}
}
