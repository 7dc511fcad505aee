package faults

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/disk"
)

var everyFault = flag.Bool("every-fault", false, "interrupt each command at every change that it makes to the disk, instead of at a sample")

// TestFaults interrupts each command at its changes to the disk. It must come to all or
// to nothing, as a world shows in which the same command runs undisturbed.
func TestFaults(t *testing.T) {
	t.Parallel()
	for _, c := range faultCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			want, calls := undisturbed(t, c)
			for i, call := range calls {
				for j, fault := range e2e.Mishaps {
					// Ctrl-C during a launch is the program's business.
					if (fault.Signal == syscall.SIGINT && c.args[0] == "exec") || (!*everyFault && !inSample(i, j, len(calls))) {
						continue
					}
					t.Run(fmt.Sprintf("%s-at-%d-%s", fault.Name, i+1, call), func(t *testing.T) { want.holdsDespite(t, c, i+1, fault) })
				}
			}
		})
	}
}

// inSample spreads a few faults over a command, with each kind in turn.
func inSample(call, fault, calls int) bool {
	const samples = 3
	stride := max(calls/samples, 1)
	return call%stride == stride/2 && (calls+call/stride)%len(e2e.Mishaps) == fault
}

// outcomes are the two states that a command may leave, and the files that the store may then hold.
type outcomes struct {
	before, after e2e.HomeTree
	storeFiles    []string
}

func undisturbed(t *testing.T, c faultCase) (want outcomes, calls []string) {
	// Looking at a layer launches in it, so each state has a world of its own.
	idle, busy := e2e.NewWorld(t), e2e.NewWorld(t)
	c.prepare(idle)
	c.prepare(busy)
	got, calls := busy.Injected(0, e2e.Mishap{}, c.args...)
	if got.Code != 0 || len(calls) == 0 {
		t.Fatalf("exited %d after %d changes to the disk\n%s", got.Code, len(calls), got.Stderr)
	}
	want.storeFiles = slices.Concat(storeFiles(idle), storeFiles(busy))
	want.before, want.after = observe(idle), observe(busy)
	return want, calls
}

func (want outcomes) holdsDespite(t *testing.T, c faultCase, nth int, fault e2e.Mishap) {
	w := e2e.NewWorld(t)
	c.prepare(w)
	got, calls := w.Injected(nth, fault, c.args...)
	t.Logf("exited %d: %s", got.Code, got.Stderr)
	// How many changes a launch makes varies a little. One that ends before its fault must still come to all.
	const slack = 10
	if len(calls) < nth && (c.args[0] != "exec" || len(calls)+slack < nth) {
		t.Fatalf("it made only %d changes to the disk", len(calls))
	}
	if strings.Contains(got.Stderr, "goroutine ") || strings.Contains(got.Stderr, "SECRET") {
		t.Fatal("it crashed, or showed a secret")
	}
	want.eachFileIsOldOrNew(w)

	// Any command on a layer finishes for it. What is in the trash waits for the next that uses the trash.
	if disk.Exists(w.Home + "/.quarters/spaces/" + e2e.LayerSpace) {
		w.Review("log")
		want.noLitter(w, "trash/")
	}
	w.OK("recover", "--confirm", "stale-state")
	want.noLitter(w)

	state := observe(w)
	if maps.Equal(state, want.after) {
		return
	}
	if got.Code == 0 || (!maps.Equal(state, want.before) && (!c.goesByPaths() || !want.isBetween(state))) {
		t.Fatalf("from the state before:\n%s\nfrom the state after:\n%s", want.before.Differences(state), want.after.Differences(state))
	}
	w.OK(c.args...)
	e2e.SameTree(t, "after a second try", want.after, observe(w))
}

func (want outcomes) eachFileIsOldOrNew(w *e2e.World) {
	now := e2e.HomeTree{}
	w.AddTree(now, w.Home)
	for _, paths := range []e2e.HomeTree{now, want.before, want.after} {
		for name := range paths {
			// A directory gets its mode last, so that a read-only one can be filled.
			staged, isDir := strings.Contains(name, "/.quarters-staged-"), strings.HasPrefix(now[name], "d")
			inHome := strings.HasPrefix(name, "/home/") && !strings.HasPrefix(name, "/home/.quarters/")
			if inHome && !staged && !isDir && now[name] != want.before[name] && now[name] != want.after[name] {
				w.T.Fatalf("%s is [%s]", name, now[name])
			}
		}
	}
}

// isBetween reports whether each part of a state is as it was before, or as it is to be.
func (want outcomes) isBetween(state e2e.HomeTree) bool {
	for _, parts := range []e2e.HomeTree{state, want.before, want.after} {
		for name := range parts {
			emptied := strings.Contains(state[name], "new directory") // its files have gone, and it is yet to
			if state[name] != want.before[name] && state[name] != want.after[name] && !emptied {
				return false
			}
		}
	}
	return true
}

func (want outcomes) noLitter(w *e2e.World, except ...string) {
	for _, name := range storeFiles(w) {
		excepted := slices.ContainsFunc(except, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if !excepted && !slices.Contains(want.storeFiles, name) {
			w.T.Fatalf("%s is left in the store", name)
		}
	}
}

// storeFiles lists the store without its homes and caches, and without what is named by its contents or by the kernel.
func storeFiles(w *e2e.World) (names []string) {
	opaque := []string{"home", ".objects", "objects", "originals", "work", "index"}
	varying := regexp.MustCompile(`(pre-restore|/runs/|/checkpoints/)[-0-9][^/]*`) // times, process ids and numbers
	_ = fs.WalkDir(os.DirFS(w.Home+"/.quarters"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(opaque, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && (!entry.IsDir() || strings.HasPrefix(name, "trash/")) {
			names = append(names, varying.ReplaceAllString(name, "$1"))
		}
		return nil
	})
	return names
}

// observe gathers all that a user can find out about a world.
func observe(w *e2e.World) e2e.HomeTree {
	state := e2e.HomeTree{}
	w.AddTree(state, w.Home)
	for _, name := range strings.Fields(w.Sh("ls -A")) {
		state["work "+name] = "exists"
	}
	if disk.Exists(w.Dir + "/out.age") {
		w.Sh("quarters import out.age check --identity key.txt; quarters rm check --confirm check")
	}
	templates, _ := filepath.Glob(w.Home + "/.quarters/templates/*/home")
	for _, home := range templates {
		w.AddTree(state, home)
	}
	var spaces []struct {
		Name, Kind, Home, Health string
		Fork                     bool
	}
	w.Decode(&spaces, "list")
	for _, sp := range spaces {
		state["space "+sp.Name] = sp.Kind + " " + sp.Health
		if sp.Kind == "clean" {
			w.AddTree(state, sp.Home)
			addSnapshots(w, state, sp.Name)
		} else if sp.Fork {
			addFork(w, state, sp.Name)
		} else if sp.Name == e2e.LayerSpace {
			addProject(w, state)
			addLayer(w, state)
		}
	}
	return state
}

func addSnapshots(w *e2e.World, state e2e.HomeTree, space string) {
	records, _ := filepath.Glob(w.Home + "/.quarters/spaces/" + space + "/snapshots/*/snapshot.json")
	for _, record := range records {
		label := filepath.Base(filepath.Dir(record))
		w.OK("snapshot", "verify", space, label)
		// A restore that is cut short may have made its safety copy.
		if !strings.HasPrefix(label, "pre-restore-") {
			state["snapshot "+label] = "whole"
		}
	}
}

func addLayer(w *e2e.World, state e2e.HomeTree) {
	var diff struct{ Changes []map[string]any }
	w.Decode(&diff, "home", e2e.LayerSpace, "diff")
	for _, change := range diff.Changes {
		state[fmt.Sprint("waits ", change["path"])] = fmt.Sprint(change["change"], change["conflict"], change["flag"], change["notes"], change["hunks"])
	}
	applies, _ := filepath.Glob(w.Home + "/.quarters/spaces/agent/home-kept/*/record.json")
	state["applies"] = fmt.Sprint(len(applies))
	const list = `set +e; cd; find .zshrc .profile .bash_history .config .new -printf '%p\t%M\n' 2>/dev/null; grep -Rs -v masked .zshrc .profile .bash_history .config; true`
	for line := range strings.Lines(w.In(e2e.LayerSpace, list)) {
		state["a run sees "+line] = "yes"
	}
}
