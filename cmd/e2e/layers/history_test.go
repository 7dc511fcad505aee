package layers

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// inHistory starts a script in the directory of the layer's first apply.
const inHistory = "cd ~/.quarters/spaces/" + e2e.LayerSpace + "/home-kept/1; "

// applyEdits leaves a history in which steps 0 and 1 replaced files, and step 2 made a link.
func applyEdits(w *e2e.World) (before e2e.HomeTree) {
	w.Write(".a", "first\n")
	w.Write(".bashrc", "export API_TOKEN=SECRET-0123456789\n")
	before = realTree(w)
	w.In(e2e.LayerSpace, "cd; echo run >>.a; echo run >>.bashrc; ln -s .a .c")
	w.Review("apply", "--all")
	return before
}

func TestUndoChecksItsHistoryBeforeItChangesAnything(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		before := applyEdits(w)
		applied := realTree(w)
		const flip = `sed 's/[a-z]/X/' %[1]s >t; cat t >%[1]s; rm t`
		for _, file := range []string{"old-0", "old-1", "layer-0", "layer-1", "layer-2"} {
			for _, damage := range []string{`rm %s`, `rm %s; mkdir %[1]s`, `rm %s; : >%[1]s`, flip} {
				if damage == flip && file == "layer-2" {
					continue
				}
				w.Sh(inHistory + "cp -RPp . ../../saved; " + fmt.Sprintf(damage, file))
				if got := w.Exits(7, "home", e2e.LayerSpace, "undo"); !strings.Contains(got.Stderr, file+" is damaged") {
					t.Errorf("after %q on %s: %s", damage, file, got.Stderr)
				}
				e2e.SameTree(t, "the real home", applied, realTree(w))
				w.WantWaiting()
				w.Sh(inHistory + "cd ..; rm -r 1; mv ../saved 1")
			}
		}
		w.Review("undo")
		e2e.SameTree(t, "the real home after undo", before, realTree(w))
	})
}

func TestUndoChecksTheSizesOfAHistoryWithNoDigests(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, _ string) {
		before := applyEdits(w)
		w.Sh(inHistory + `sed -E 's/,"(summed|old_sum|layer_sum|crc32)":[^,}]*//g' steps.json >t; mv t steps.json; mv old-0 saved; : >old-0`)
		e2e.WantMentions(t, w.Exits(7, "home", e2e.LayerSpace, "undo").Stderr, "it has 0 bytes, and had 6")
		w.Sh(inHistory + "mv saved old-0")
		w.Review("undo")
		e2e.SameTree(t, "the real home after undo", before, realTree(w))
	})
}

func TestRemoveFinishesTheHomesPartWhateverElseIsDamaged(t *testing.T) {
	const interrupted = `printf '{"version":1,"committed":true,"purpose":%%s,"steps":[{"path":"%%s/.new","to":{"mode":420},"staged":"%%s/.quarters-staged-0"}]}' \
		'%s' ~ ~ >../journal.json; echo new >~/.quarters-staged-0; %s`
	for name, script := range map[string]string{
		"an apply with no history": fmt.Sprintf(interrupted, `{"apply":2}`, ""),
		"an undo with no copies":   fmt.Sprintf(interrupted, `{"undo":1}`, "rm layer-*"),
		"an undo with no steps":    fmt.Sprintf(interrupted, `{"undo":1}`, "rm steps.json; mkdir steps.json"),
		"a damaged layer":          fmt.Sprintf(interrupted, `{"undo":1}`, "echo junk >../../layer/state.json"),
		"a damaged manifest":       fmt.Sprintf(interrupted, `{"undo":1}`, "echo junk >../../.quarters.json"),
	} {
		t.Run(name, func(t *testing.T) {
			e2e.OnEachBackend(t, func(_ *testing.T, w *e2e.World, _ string) {
				applyEdits(w)
				w.Sh(inHistory + script)
				w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace)
				w.WantInHome(".new", "new\n")
				w.Sh("test ! -e ~/.quarters-staged-0; test ! -e ~/.quarters/spaces/" + e2e.LayerSpace)
			})
		})
	}
}
