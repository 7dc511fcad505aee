package e2e

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/platform/disk"
)

// stamps changes with any write to the home, or to the store in it.
func (w *world) stamps() homeTree {
	stamps := homeTree{}
	must(w.t, filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "/layer/work") {
			return fs.SkipDir // the kernel's, and unreadable
		}
		must(w.t, err)
		info, err := entry.Info()
		if err == nil {
			stamps[path] = fmt.Sprint(disk.StampOf(info))
		}
		return err
	}))
	return stamps
}

func TestStatusAndTheManagerOnlyRead(t *testing.T) {
	onEachBackend(t, func(t *testing.T, w *world, _ string) {
		w.write(".claude.json", `{"userID":"old"}`)
		w.write(".claude/settings.json", "{}")
		// The supervisor dies, so nothing settles the run.
		w.exits(-1, "exec", layerSpace, "--", "sh", "-c",
			`cd; echo '{"userID":"new"}' >.claude.json; echo '{"hooks":1}' >.claude/settings.json; echo x >note; kill -9 $PPID`)
		before := w.stamps()
		eventually(t, "the run to end", func() bool { return len(w.statusOf(layerSpace).Holders) == 0 })
		status := w.ok("status", layerSpace)
		wantMentions(t, status, "2 changes wait")
		wantNone(t, status, ".claude.json") // its login goes home unasked
		term := w.manager(100, 30)
		term.step("2", "+ ~/note")
		term.expect("settings.json")
		sameTree(t, "after looking", before, w.stamps())

		term.step("j", "new file")
		term.step("a", "Applied")
		w.wantInHome("note", "x\n")
		w.wantInHome(".claude.json", `{"userID":"new"}`+"\n")
	})
}
