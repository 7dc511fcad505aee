package e2e

import "testing"

func TestWhatInstallersWriteOnMacOSIsCaught(t *testing.T) {
	const files = ` Applications/new Library/LaunchAgents/new Library/Preferences/old Library/Preferences/new "Library/Application Support/Tool/new"`
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		// macOS refuses to list some of these directories.
		w.sh(`cd; mkdir -p Applications Library/LaunchAgents Library/Preferences "Library/Application Support/Tool"
			mkdir -m 0 "Library/Application Support/Private"; echo old >Library/Preferences/old`)
		w.in(layerSpace, `cd; for file in`+files+`; do echo new >"$file"; done`)
		wantText(t, w.sh(`cd; cat`+files+` 2>/dev/null || true`), "old")
		w.review("apply", "--all")
		wantText(t, w.sh(`cd; cat`+files+` | uniq -c | xargs`), "5 new")
	})
}
