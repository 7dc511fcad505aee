package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

func TestApplyOnAFullDiskChangesNothing(t *testing.T) {
	if os.Getuid() != 0 || runtime.GOOS != "linux" {
		t.Skip("mounting needs root on Linux; the run as root covers this")
	}
	t.Parallel()
	for _, backend := range e2e.Backends() {
		t.Run(backend, func(t *testing.T) {
			w := e2e.NewWorld(t)
			if got := w.Finish(w.Command("mount", "-t", "tmpfs", "-o", "size=2m,mode=700", "tmpfs", w.Home)); got.Code != 0 {
				e2e.Lacking(t, "cannot mount: "+got.Stderr)
			}
			t.Cleanup(func() { w.Sh(`umount -l "$HOME"`) })
			w.Sh(`cd; echo export API_TOKEN=hunter2hunter2 >.zshrc; seq 3000 >old; quarters create agent --layer`)
			w.OK("exec", e2e.LayerSpace, "--backend", backend, "--", "sh", "-ec", `cd; echo more >>.zshrc; rm old; mkdir tree; seq 5000 >tree/a`)
			before, waiting := realTree(w), w.Waiting()
			// Give back a page at a time, so that the disk fills at each stage of the apply in turn.
			w.Sh(`! cat /dev/zero 2>/dev/null >~/.quarters/filler`)
			refusals := 0
			for ; ; refusals++ {
				got := w.Run("home", e2e.LayerSpace, "apply", "--all")
				if got.Code == 0 || strings.Contains(got.Stderr, "the next command") {
					break
				}
				if got.Code != 8 {
					t.Fatalf("exited %d: %s", got.Code, got.Stderr)
				}
				e2e.SameTree(t, "the real home", before, realTree(w))
				if now := w.Waiting(); !slices.Equal(now, waiting) {
					t.Fatalf("these wait: %v\nwant: %v", now, waiting)
				}
				w.Sh(`truncate -s -4096 ~/.quarters/filler`)
			}
			if refusals < 5 {
				t.Errorf("only %d applies were refused", refusals)
			}
			w.Sh(`rm ~/.quarters/filler`)
			w.WantWaiting()
			w.Review("undo")
			e2e.SameTree(t, "the real home after undo", before, realTree(w))
		})
	}
}

// To look for data races too, build with -race and name that binary in QUARTERS_TEST_BINARY.
func TestOneStoreUsedByEverythingAtOnce(t *testing.T) {
	const rounds, writers = 8, 2
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		reports := e2e.ShortTempDir(t)
		w.Env = append(w.Env, "GORACE=atexit_sleep_ms=0 log_path="+reports+"/race")
		w.Write(".config/keep", "")
		w.Write(".claude.json", "{}")
		manager := w.Manager(100, 30)
		// A command may find its space busy, or nothing to do. It may not fail in any other way.
		try := func(allowed []int, args ...string) bool {
			got := w.Run(args...)
			if got.Code != 0 && !slices.Contains(allowed, got.Code) {
				t.Errorf("%q exited %d: %s", args, got.Code, got.Stderr)
			}
			return got.Code == 0
		}
		insist := func(args ...string) {
			for !try([]int{5}, args...) && !t.Failed() {
				continue
			}
		}
		var users sync.WaitGroup
		repeat := func(do func(round int)) {
			users.Go(func() {
				for round := range rounds {
					do(round)
				}
			})
		}
		for writer := range writers {
			repeat(func(round int) {
				insist("exec", e2e.LayerSpace, "--", "sh", "-ec", `cd; echo $0 >.config/$0; echo "{\"last\":\"$0\"}" >.claude.json.tmp$0; mv .claude.json.tmp$0 .claude.json`,
					fmt.Sprint("note-", writer, "-", round))
			})
		}
		repeat(func(int) { try([]int{5}, "home", e2e.LayerSpace, "apply", "--all") })
		repeat(func(int) { try([]int{3, 5}, "home", e2e.LayerSpace, "undo") })
		repeat(func(int) { try(nil, "status"); try(nil, "recover", "--confirm", "stale-state") })
		repeat(func(int) { try([]int{3, 5}, "exec", "brief", "--", "true") })
		repeat(func(int) { insist("create", "brief", "--layer"); insist("rm", "brief", "--confirm", "brief") })
		repeat(func(round int) { manager.Send([]string{"2", "j", "1", "k"}[round%4]); try(nil, "home", e2e.LayerSpace) })
		users.Wait()

		insist("home", e2e.LayerSpace, "apply", "--all")
		for writer := range writers {
			for round := range rounds {
				name := fmt.Sprint("note-", writer, "-", round)
				w.WantInHome(".config/"+name, name+"\n")
			}
		}
		w.WantWaiting()
		manager.Send("1q")
		if status := manager.Wait(); status.ExitStatus() != 0 {
			t.Errorf("the manager ended with %v", status)
		}
		races, _ := filepath.Glob(reports + "/race*")
		for _, report := range races {
			text, _ := disk.Read(report, 1<<20)
			t.Errorf("%s", text)
		}
	})
}
