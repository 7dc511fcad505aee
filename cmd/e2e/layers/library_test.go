package layers

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestWhatInstallersWriteOnMacOSIsCaught(t *testing.T) {
	const files = ` Applications/new Library/LaunchAgents/new Library/Preferences/old Library/Preferences/new "Library/Application Support/Tool/new"`
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		// macOS refuses to list some of these directories.
		w.Sh(`cd; mkdir -p Applications Library/LaunchAgents Library/Preferences "Library/Application Support/Tool"
			mkdir -m 0 "Library/Application Support/Private"; echo old >Library/Preferences/old`)
		w.In(e2e.LayerSpace, `cd; for file in`+files+`; do echo new >"$file"; done`)
		e2e.WantText(t, w.Sh(`cd; cat`+files+` 2>/dev/null || true`), "old")
		w.Review("apply", "--all")
		e2e.WantText(t, w.Sh(`cd; cat`+files+` | uniq -c | xargs`), "5 new")
	})
}
