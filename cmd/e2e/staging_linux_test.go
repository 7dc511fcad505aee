package e2e

import (
	"slices"
	"testing"
)

// A command is killed before each rename, so that what it has staged lies still while a run looks for it.
func TestNoRunCanReadWhatIsBeingStaged(t *testing.T) {
	t.Parallel()
	for _, backend := range backends() {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			applyUntil := func(nth int) (shell *running, home string, calls []string) {
				w := newLayeredWorld(t, backend)
				w.write(".zshrc", "export API_TOKEN=SECRET-0123456789\n")
				w.write(".bashrc", "export API_TOKEN=SECRET-9876543210\n")
				w.in(layerSpace, "echo 'alias a=b' >>~/.zshrc; rm ~/.bashrc; mkdir ~/.bashrc")
				shell = w.shellIn(layerSpace)
				_, calls = w.injected(nth, mishaps[0], "home", layerSpace, "apply", "--all")
				return shell, w.home, calls
			}
			_, _, calls := applyUntil(0)
			for i, call := range calls {
				if slices.Contains([]string{"renameat", "renameat2"}, call) || (i > 0 && calls[i-1] == "renameat2") {
					shell, home, _ := applyUntil(i + 1)
					wantText(t, shell.ask("echo $(grep -rs SECRET "+home+"/.quarters-* "+home+"/.quarters)"), "")
					shell.end()
				}
			}
		})
	}
}
