package layers

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

// stamps changes with any write to the home, or to the store in it.
func stamps(w *e2e.World) e2e.HomeTree {
	stamps := e2e.HomeTree{}
	e2e.Must(w.T, filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "/layer/work") {
			return fs.SkipDir // the kernel's, and unreadable
		}
		e2e.Must(w.T, err)
		info, err := entry.Info()
		if err == nil {
			stamps[path] = fmt.Sprint(disk.StampOf(info))
		}
		return err
	}))
	return stamps
}

func TestStatusAndTheManagerOnlyRead(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Write(".claude.json", `{"userID":"old"}`)
		w.Write(".claude/settings.json", "{}")
		// The supervisor dies, so nothing settles the run.
		w.Exits(-1, "exec", e2e.LayerSpace, "--", "sh", "-c",
			`cd; echo '{"userID":"new"}' >.claude.json; echo '{"hooks":1}' >.claude/settings.json; echo x >note; kill -9 $PPID`)
		before := stamps(w)
		e2e.Eventually(t, "the run to end", func() bool { return len(w.StatusOf(e2e.LayerSpace).Holders) == 0 })
		status := w.OK("status", e2e.LayerSpace)
		e2e.WantMentions(t, status, "2 changes wait")
		e2e.WantNone(t, status, ".claude.json") // its login goes home unasked
		term := w.Manager(100, 30)
		term.Step("2", "+ ~/note")
		term.Expect("settings.json")
		e2e.SameTree(t, "after looking", before, stamps(w))

		term.Step("j", "new file")
		term.Step("a", "Applied")
		w.WantInHome("note", "x\n")
		w.WantInHome(".claude.json", `{"userID":"new"}`+"\n")
	})
}
