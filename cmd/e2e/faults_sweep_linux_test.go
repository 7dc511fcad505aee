package e2e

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

	"example.com/quarters/platform/disk"
)

var everyFault = flag.Bool("every-fault", false, "interrupt each command at every change that it makes to the disk, instead of at a sample")

var mishaps = []mishap{
	{name: "kill", signal: syscall.SIGKILL, errno: syscall.EINTR},
	{name: "ENOSPC", errno: syscall.ENOSPC},
	{name: "EIO", errno: syscall.EIO},
	{name: "interrupt", signal: syscall.SIGINT},
}

// TestFaults interrupts each command at its changes to the disk. It must come to all or
// to nothing, as a world shows in which the same command runs undisturbed.
func TestFaults(t *testing.T) {
	t.Parallel()
	for _, c := range faultCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			want, calls := undisturbed(t, c)
			for i, call := range calls {
				for j, fault := range mishaps {
					// Ctrl-C during a launch is the program's business.
					if (fault.signal == syscall.SIGINT && c.args[0] == "exec") || (!*everyFault && !inSample(i, j, len(calls))) {
						continue
					}
					t.Run(fmt.Sprintf("%s-at-%d-%s", fault.name, i+1, call), func(t *testing.T) { want.holdsDespite(t, c, i+1, fault) })
				}
			}
		})
	}
}

// inSample spreads a few faults over a command, with each kind in turn.
func inSample(call, fault, calls int) bool {
	const samples = 3
	stride := max(calls/samples, 1)
	return call%stride == stride/2 && (calls+call/stride)%len(mishaps) == fault
}

// outcomes are the two states that a command may leave, and the files that the store may then hold.
type outcomes struct {
	before, after homeTree
	storeFiles    []string
}

func undisturbed(t *testing.T, c faultCase) (want outcomes, calls []string) {
	// Looking at a layer launches in it, so each state has a world of its own.
	idle, busy := newWorld(t), newWorld(t)
	c.prepare(idle)
	c.prepare(busy)
	got, calls := busy.injected(0, mishap{}, c.args...)
	if got.code != 0 || len(calls) == 0 {
		t.Fatalf("exited %d after %d changes to the disk\n%s", got.code, len(calls), got.stderr)
	}
	want.storeFiles = slices.Concat(idle.storeFiles(), busy.storeFiles())
	want.before, want.after = idle.observe(), busy.observe()
	return want, calls
}

func (want outcomes) holdsDespite(t *testing.T, c faultCase, nth int, fault mishap) {
	w := newWorld(t)
	c.prepare(w)
	got, calls := w.injected(nth, fault, c.args...)
	t.Logf("exited %d: %s", got.code, got.stderr)
	// How many changes a launch makes varies a little. One that ends before its fault must still come to all.
	const slack = 10
	if len(calls) < nth && (c.args[0] != "exec" || len(calls)+slack < nth) {
		t.Fatalf("it made only %d changes to the disk", len(calls))
	}
	if strings.Contains(got.stderr, "goroutine ") || strings.Contains(got.stderr, "SECRET") {
		t.Fatal("it crashed, or showed a secret")
	}
	want.eachFileIsOldOrNew(w)

	// Any command on a layer finishes for it. What is in the trash waits for the next that uses the trash.
	if disk.Exists(w.home + "/.quarters/spaces/" + layerSpace) {
		w.review("log")
		want.noLitter(w, "trash/")
	}
	w.ok("recover", "--confirm", "stale-state")
	want.noLitter(w)

	state := w.observe()
	if maps.Equal(state, want.after) {
		return
	}
	if got.code == 0 || (!maps.Equal(state, want.before) && (!c.goesByPaths() || !want.isBetween(state))) {
		t.Fatalf("from the state before:\n%s\nfrom the state after:\n%s", want.before.differences(state), want.after.differences(state))
	}
	w.ok(c.args...)
	sameTree(t, "after a second try", want.after, w.observe())
}

func (want outcomes) eachFileIsOldOrNew(w *world) {
	now := homeTree{}
	w.addTree(now, w.home)
	for _, paths := range []homeTree{now, want.before, want.after} {
		for name := range paths {
			// A directory gets its mode last, so that a read-only one can be filled.
			staged, isDir := strings.Contains(name, "/.quarters-staged-"), strings.HasPrefix(now[name], "d")
			inHome := strings.HasPrefix(name, "/home/") && !strings.HasPrefix(name, "/home/.quarters/")
			if inHome && !staged && !isDir && now[name] != want.before[name] && now[name] != want.after[name] {
				w.t.Fatalf("%s is [%s]", name, now[name])
			}
		}
	}
}

// isBetween reports whether each part of a state is as it was before, or as it is to be.
func (want outcomes) isBetween(state homeTree) bool {
	for _, parts := range []homeTree{state, want.before, want.after} {
		for name := range parts {
			emptied := strings.Contains(state[name], "new directory") // its files have gone, and it is yet to
			if state[name] != want.before[name] && state[name] != want.after[name] && !emptied {
				return false
			}
		}
	}
	return true
}

func (want outcomes) noLitter(w *world, except ...string) {
	for _, name := range w.storeFiles() {
		excepted := slices.ContainsFunc(except, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if !excepted && !slices.Contains(want.storeFiles, name) {
			w.t.Fatalf("%s is left in the store", name)
		}
	}
}

// storeFiles lists the store without its homes and caches, and without what is named by its contents or by the kernel.
func (w *world) storeFiles() (names []string) {
	opaque := []string{"home", ".objects", "objects", "originals", "work", "index"}
	varying := regexp.MustCompile(`(pre-restore|/runs/|/checkpoints/)[-0-9][^/]*`) // times, process ids and numbers
	_ = fs.WalkDir(os.DirFS(w.home+"/.quarters"), ".", func(name string, entry fs.DirEntry, err error) error {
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
func (w *world) observe() homeTree {
	state := homeTree{}
	w.addTree(state, w.home)
	for _, name := range strings.Fields(w.sh("ls -A")) {
		state["work "+name] = "exists"
	}
	if disk.Exists(w.dir + "/out.age") {
		w.sh("quarters import out.age check --identity key.txt; quarters rm check --confirm check")
	}
	templates, _ := filepath.Glob(w.home + "/.quarters/templates/*/home")
	for _, home := range templates {
		w.addTree(state, home)
	}
	var spaces []struct {
		Name, Kind, Home, Health string
		Fork                     bool
	}
	w.decode(&spaces, "list")
	for _, sp := range spaces {
		state["space "+sp.Name] = sp.Kind + " " + sp.Health
		if sp.Kind == "clean" {
			w.addTree(state, sp.Home)
			w.addSnapshots(state, sp.Name)
		} else if sp.Fork {
			w.addFork(state, sp.Name)
		} else if sp.Name == layerSpace {
			w.addProject(state)
			w.addLayer(state)
		}
	}
	return state
}

func (w *world) addTree(state homeTree, top string) {
	root := filepath.Dir(w.home)
	must(w.t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		must(w.t, err)
		if path == w.home+"/.quarters" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		must(w.t, err)
		contents, _ := os.Readlink(path)
		if data, err := disk.Read(path, 1<<20); err == nil && contents == "" {
			contents = string(data)
		}
		state[strings.TrimPrefix(path, root)] = fmt.Sprintf("%v %q", info.Mode(), strings.ReplaceAll(contents, root, ""))
		return nil
	}))
}

func (w *world) addSnapshots(state homeTree, space string) {
	records, _ := filepath.Glob(w.home + "/.quarters/spaces/" + space + "/snapshots/*/snapshot.json")
	for _, record := range records {
		label := filepath.Base(filepath.Dir(record))
		w.ok("snapshot", "verify", space, label)
		// A restore that is cut short may have made its safety copy.
		if !strings.HasPrefix(label, "pre-restore-") {
			state["snapshot "+label] = "whole"
		}
	}
}

func (w *world) addLayer(state homeTree) {
	var diff struct{ Changes []map[string]any }
	w.decode(&diff, "home", layerSpace, "diff")
	for _, change := range diff.Changes {
		state[fmt.Sprint("waits ", change["path"])] = fmt.Sprint(change["change"], change["conflict"], change["flag"], change["notes"], change["hunks"])
	}
	applies, _ := filepath.Glob(w.home + "/.quarters/spaces/agent/home-kept/*/record.json")
	state["applies"] = fmt.Sprint(len(applies))
	const list = `set +e; cd; find .zshrc .profile .bash_history .config .new -printf '%p\t%M\n' 2>/dev/null; grep -Rs -v masked .zshrc .profile .bash_history .config; true`
	for line := range strings.Lines(w.in(layerSpace, list)) {
		state["a run sees "+line] = "yes"
	}
}
