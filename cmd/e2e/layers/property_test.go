package layers

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

var layerSeeds = flag.Int("layer-seeds", 8, "how many random histories each layer property is tried on")

// editor makes random shell edits to a tree of few names, so that they collide often.
type editor struct {
	*rand.Rand
	root string
}

func (e editor) path() string {
	parts := make([]string, 1+e.IntN(3))
	for i := range parts {
		parts[i] = []string{"a", "b", "c d"}[e.IntN(3)]
	}
	return strings.Join(parts, "/")
}

// Some edits fail, as when a file is in the way; they must fail alike on both sides.
func (e editor) script(edits int) string {
	lines := []string{`set +e; exec 2>/dev/null; umask 022; cd "$HOME/` + e.root + `" || exit`}
	// Root passes over a read-only mode on the host, but has no such power in an overlay.
	shut := "555"
	if os.Getuid() == 0 {
		shut = "750"
	}
	for range edits {
		forms := []string{
			`mkdir -p "$(dirname "$p")"; echo $n >"$p"`,
			`mkdir -p "$(dirname "$p")"; echo $n >"$p"`,
			`echo $n >>"$p"`,
			`mkdir -p "$p"`,
			`rm -f "$p"`,
			`unlock "$p"; rm -rf "$p"`,
			`unlock "$p"; rm -rf "$p"; mkdir "$p" && echo $n >"$p/a"`,
			`unlock "$p"; rm -rf "$p"; echo $n >"$p"`,
			`unlock "$p"; rm -rf "$p"; ln -s "$(basename "$q")" "$p"`,
			`unlock "$p"; [ -e "$q" ] || [ -L "$q" ] || { [ -w "$(dirname "$p")" ] && mv "$p" moving && { mv moving "$q" || rm -rf moving; }; }`,
			`[ -L "$p" ] || chmod 700 "$p"`,
			`[ -L "$p" ] || chmod ` + shut + ` "$p"`,
			`touch -c "$p"`,
		}
		lines = append(lines, fmt.Sprintf("p='%s' q='%s' n=%d; %s", e.path(), e.path(), e.IntN(4), forms[e.IntN(len(forms))]))
	}
	return `unlock() { [ -L "$1" ] || chmod -R u+w "$1"; }` + "\n" + strings.Join(lines, "\n") + "\nexit 0"
}

func forEachSeed(t *testing.T, test func(t *testing.T, w *e2e.World, e editor)) {
	t.Parallel()
	for _, backend := range e2e.Backends() {
		for seed := range *layerSeeds {
			t.Run(fmt.Sprint(backend, "-", seed), func(t *testing.T) {
				t.Parallel()
				e := editor{rand.New(rand.NewPCG(uint64(seed), 1)), ".config"}
				if backend == "overlay" && seed%2 == 1 {
					e.root = "." // only the overlay catches writes at every depth
				}
				w := e2e.NewLayeredWorld(t, backend)
				w.Sh(`mkdir "$HOME/.config"` + "\n" + e.script(25))
				test(t, w, e)
			})
		}
	}
}

func TestApplyGivesWhatTheEditsWouldHaveAndUndoGivesItBack(t *testing.T) {
	forEachSeed(t, func(t *testing.T, w *e2e.World, e editor) {
		first := realTree(w)
		direct := e2e.NewWorld(t)
		w.Sh(packHome + " | tar -x -p -f - -C " + direct.Home)
		for range 2 {
			script := e.script(10)
			t.Log(script)
			w.In(e2e.LayerSpace, script)
			direct.Sh(script)
		}
		want := realTree(direct)
		e2e.SameTree(t, "the real home after the runs", first, realTree(w))
		if changed := first.Differences(want) != ""; changed != (len(w.Waiting()) > 0) {
			t.Fatalf("the tree changed: %v, and yet these wait: %v", changed, w.Waiting())
		} else if !changed {
			return
		}
		for range 2 {
			w.Review("apply", "--all")
			e2e.SameTree(t, "the real home after apply", want, realTree(w))
			if left := w.Waiting(); len(left) > 0 {
				t.Fatalf("still waiting: %v", left)
			}
			if e.IntN(2) == 0 {
				e2e.SameTree(t, "the layer after apply", want, layerTree(w))
			}
			w.Review("undo")
			e2e.SameTree(t, "the real home after undo", first, realTree(w))
			e2e.SameTree(t, "the layer after undo", want, layerTree(w))
		}
		w.Review("discard", "--all")
		e2e.SameTree(t, "the layer after discard", first, layerTree(w))
	})
}

func TestPartialAppliesAndDiscardsBetweenRuns(t *testing.T) {
	forEachSeed(t, func(t *testing.T, w *e2e.World, e editor) {
		history := []e2e.HomeTree{realTree(w)}
		for range 5 {
			script := e.script(6)
			w.In(e2e.LayerSpace, script)
			view, actual := layerTree(w), history[len(history)-1]
			path := e.pick(w)
			t.Log(script, "\nthen:", path)
			switch {
			case path == "":
			case e.IntN(3) > 0:
				t.Log(w.Review("apply", path))
				e2e.SameTree(t, "the layer after a partial apply", view, layerTree(w))
				history = append(history, realTree(w))
				// Whatever changed in the home changed to what the layer showed.
				for name, now := range history[len(history)-1] {
					if now != actual[name] && now != view[name] {
						t.Fatalf("%q became [%s], not [%s]", name, now, view[name])
					}
				}
			case w.Run("home", e2e.LayerSpace, "discard", path).Code == 0:
				t.Log("discarded")
				e2e.SameTree(t, "the real home after a discard", actual, realTree(w))
				after := layerTree(w)
				for _, name := range slices.Concat(slices.Collect(maps.Keys(after)), slices.Collect(maps.Keys(view))) {
					if after[name] != view[name] && after[name] != actual[name] {
						t.Fatalf("%q became [%s], which is neither side", name, after[name])
					}
				}
				if name := strings.TrimPrefix(path, "~/"); after[name] == view[name] && view[name] != actual[name] {
					t.Fatalf("%q is still [%s]", name, view[name])
				}
			}
		}
		view := layerTree(w)
		if len(w.Waiting()) > 0 {
			w.Review("apply", "--all")
			history = append(history, view)
		}
		for _, want := range slices.Backward(history[1:]) {
			e2e.SameTree(t, "the real home on the way back", want, realTree(w))
			w.Review("undo")
		}
		e2e.SameTree(t, "the real home after every undo", history[0], realTree(w))
		e2e.WantMentions(t, w.Exits(3, "home", e2e.LayerSpace, "undo").Stderr, "nothing has been applied")
	})
}

// pick returns one waiting row, or one path inside a row.
func (e editor) pick(w *e2e.World) string {
	rows := w.Waiting()
	if e.IntN(2) == 0 {
		var diff struct{ Changes []e2e.WaitingChange }
		w.Decode(&diff, "home", e2e.LayerSpace, "diff")
		rows = diff.Changes
	}
	if len(rows) == 0 {
		return ""
	}
	return rows[e.IntN(len(rows))].Path
}
