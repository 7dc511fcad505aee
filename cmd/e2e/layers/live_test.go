package layers

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

var liveSeeds = flag.Int("live-seeds", 1, "how many random histories are tried beside running writers")

// For each line that it reads, the writer waits so long and then works in a burst. It appends to each file in turn, keeps one open for two rounds in five, replaces one by rename, and adds
// files to a tree. It notes each number before it uses it, and takes a look at the masked file every time.
const liveWriter = `cd ~/.config/live; n=0
while read -r pause; do sleep $pause; for step in 1 2 3 4; do
	n=$((n+1)); echo $n >>"$1/$0"
	case $((n%5)) in 1) exec 7>>open ;; 3) exec 7>&- ;; esac
	case $((n%5)) in 1 | 2) echo "$0 $n" >&7 ;; *) echo "$0 $n" >>open ;; esac
	for file in kept dropped new; do echo "$0 $n" >>$file; done
	echo "# $0 $n" >>~/.zshrc; read -r first <~/.zshrc; case $first in *SECRET*) echo "saw $first" >&2 ;; esac
	echo "$0 $n" >>tree/$0-$((n/8))
	{ echo "begin $n"; seq 2000; echo "end $n"; } >saved-$0.tmp && mv saved-$0.tmp saved-$0
	sleep 0.01
done; echo rested; done 2>"$1/errors-$0"`

const liveSecret = "export API_TOKEN=SECRET-0123456789\n"

var (
	liveWriters = []string{"one", "two"}
	liveFiles   = []string{".config/live/kept", ".config/live/dropped", ".config/live/new", ".config/live/open", ".zshrc", ".config/live/tree/"}
)

// liveHistory is what the user has done beside the writers.
type liveHistory struct {
	*e2e.World
	notes    string
	edits    []string          // the user's lines
	forgiven map[[2]string]int // by file and writer, the last line that a discard may have taken
	done     map[string]int    // how often each action has succeeded
}

func TestNoWriteIsLostWhileBothSidesWork(t *testing.T) {
	t.Parallel()
	for _, backend := range e2e.Backends() {
		for seed := range *liveSeeds {
			t.Run(fmt.Sprint(backend, "-", seed), func(t *testing.T) {
				t.Parallel()
				h := &liveHistory{World: e2e.NewLayeredWorld(t, backend), notes: t.TempDir(), forgiven: map[[2]string]int{}, done: map[string]int{}}
				const padding, rounds = "a\nb\nc\nd\n", 40
				for _, name := range []string{"kept", "dropped", "tree/first"} {
					h.Write(".config/live/"+name, padding)
				}
				h.Write(".zshrc", liveSecret+padding)
				var runs []*e2e.Running
				for _, writer := range liveWriters {
					runs = append(runs, h.Begin(e2e.Binary, "exec", e2e.LayerSpace, "--", "sh", "-c", liveWriter, writer, h.notes))
					e2e.WantText(t, runs[len(runs)-1].Ask("0"), "rested")
				}
				random := rand.New(rand.NewPCG(16, uint64(seed)))
				for round := 0; round < rounds || min(h.done["apply"], h.done["discard"], h.done["undo"]) == 0; round++ {
					if round > 2*rounds {
						t.Fatalf("too little succeeded to tell anything: %v", h.done)
					}
					busy := runs[:random.IntN(len(runs)+1)]
					for _, run := range busy {
						_, err := fmt.Fprintf(run.In, "0.0%d\n", random.IntN(5))
						e2e.Must(t, err)
					}
					h.act(random)
					for _, run := range busy {
						e2e.WantText(t, run.Line(), "rested")
					}
				}
				for _, run := range runs {
					run.End()
				}
				e2e.WantText(t, h.Sh("cat "+h.notes+"/errors-*"), "")
				t.Log(h.done)

				h.wantEveryLine("the layer", h.In)
				h.applyTheRest()
				h.wantEveryLine("the home", func(_, script string) string { return h.Sh(script) })
			})
		}
	}
}

func (h *liveHistory) begun(writer string) int {
	text, _ := os.ReadFile(h.notes + "/" + writer)
	return strings.Count(string(text), "\n")
}

// act does one thing that a user may do.
func (h *liveHistory) act(random *rand.Rand) {
	actions := []string{
		"apply --all --merge", "apply --all --merge", "apply .config/live/kept --merge", "apply .zshrc", "apply .config/live/tree", "undo", "undo",
		"discard .config/live/dropped", "discard .config/live/new", "edit",
	}
	action := strings.Fields(actions[random.IntN(len(actions))])
	if action[0] == "edit" {
		h.edits = append(h.edits, fmt.Sprintf("user %d\n", len(h.edits)))
		h.T.Log(h.edits)
		h.Write("edited", h.edits[len(h.edits)-1]+h.Read(liveFiles[0]))
		e2e.Must(h.T, os.Rename(h.Home+"/edited", h.Home+"/"+liveFiles[0]))
		return
	}
	got := h.Run(slices.Concat([]string{"home", e2e.LayerSpace}, action)...)
	h.T.Log(action, got.Code, got.Stdout, got.Stderr)
	switch got.Code {
	case 0:
		h.done[action[0]]++
	case 3, 5, 9: // nothing to do, in use, or a conflict
	default:
		h.T.Fatalf("%v exited %d: %s", action, got.Code, got.Stderr)
	}
	for _, writer := range liveWriters {
		if action[0] == "discard" {
			h.forgiven[[2]string{action[1], writer}] = h.begun(writer)
		}
	}
	h.wantWholeFiles(strings.Join(action, " "))
}

// applyTheRest gives up a file that cannot be merged. A write that crosses a merge or an undo can make one a conflict.
func (h *liveHistory) applyTheRest() {
	for len(h.Waiting()) > 0 {
		got := h.Run("home", e2e.LayerSpace, "apply", "--all", "--merge")
		name, _, conflict := strings.Cut(strings.TrimPrefix(got.Stderr, "quarters: ~/"), " cannot be merged")
		if got.Code == 0 {
			break
		} else if !conflict {
			h.T.Fatalf("the last apply exited %d: %s", got.Code, got.Stderr)
		}
		h.Review("discard", name)
		file := liveFiles[max(0, slices.IndexFunc(liveFiles, func(file string) bool { return strings.HasPrefix(name, file) }))]
		for _, writer := range liveWriters {
			h.forgiven[[2]string{file, writer}] = h.begun(writer)
		}
	}
	h.wantWholeFiles("the last apply")
}

var (
	wholeSave  = regexp.MustCompile(`(?s)^begin (\d+)\n1\n.*\n2000\nend (\d+)\n$`)
	wholeLines = regexp.MustCompile(`^(([a-d]|(# )?(one|two|user) \d+)\n)*$`)
)

// wantWholeFiles checks that no real file is half written, and that they have the user's edits and secret.
func (h *liveHistory) wantWholeFiles(after string) {
	for _, writer := range liveWriters {
		text, err := os.ReadFile(h.Home + "/.config/live/saved-" + writer)
		if found := wholeSave.FindSubmatch(text); err == nil && (found == nil || string(found[1]) != string(found[2])) {
			h.T.Fatalf("after %s, a real file is half written: %.40q", after, text)
		}
	}
	for _, name := range liveFiles {
		text, _ := os.ReadFile(h.Home + "/" + name)
		if lines, hasSecret := strings.CutPrefix(string(text), liveSecret); !wholeLines.MatchString(lines) || hasSecret != (name == ".zshrc") {
			h.T.Fatalf("after %s, the real %s is:\n%s", after, name, text)
		}
	}
	e2e.WantMentions(h.T, h.Read(liveFiles[0]), h.edits...)
}

func (h *liveHistory) wantEveryLine(where string, run func(space, script string) string) {
	for _, file := range liveFiles {
		// A version that was written to while it made way is kept beside the file.
		seen := strings.ReplaceAll("\n"+run(e2e.LayerSpace, "cat ~/"+file+"* || true"), "# ", "")
		for _, writer := range liveWriters {
			for n, last := h.forgiven[[2]string{file, writer}]+1, h.begun(writer); n <= last; n++ {
				if !strings.Contains(seen, fmt.Sprintf("\n%s %d\n", writer, n)) {
					h.T.Fatalf("line %d of %s is lost from %s in %s", n, writer, file, where)
				}
			}
		}
	}
}

func TestApplyAllGetsPastAProgramThatKeepsMakingFiles(t *testing.T) {
	e2e.OnEachBackend(t, func(t *testing.T, w *e2e.World, backend string) {
		w.Write(".config/tool/conf", "old\n")
		shell := w.ShellIn(e2e.LayerSpace, "--backend", backend)
		shell.Ask(`cd ~/.config/tool; echo new >conf; n=0; while [ ! -e stop ]; do n=$((n+1)); echo >$n.tmp; sleep 0.01; rm $n.tmp; done & echo`)
		w.Review("apply", "--all")
		e2e.WantText(t, w.Read(".config/tool/conf"), "new")
		shell.Ask("touch stop; wait; echo")
	})
}
