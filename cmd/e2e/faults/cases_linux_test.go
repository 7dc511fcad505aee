package faults

import (
	"os"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"example.com/quarters/cmd/e2e"
)

// faultCase is a command, and the world in which it is interrupted.
type faultCase struct {
	name    string
	prepare func(w *e2e.World)
	args    []string
}

func faultCases() []faultCase {
	key, _ := age.GenerateX25519Identity() //nolint:staticcheck // the classic kind is the quickest
	export := "export src out.age --with-credentials --recipient " + key.Recipient().String()
	clean := func(then ...string) func(*e2e.World) {
		return func(w *e2e.World) {
			e2e.Must(w.T, os.WriteFile(w.Dir+"/key.txt", []byte(key.String()), 0o600))
			w.OK("create", "src")
			w.In("src", `cd; mkdir -p a/b; echo one >a/b/c; ln a/b/c d; ln -s "$HOME/d" e; echo "dir=$HOME" >.toolrc; chmod 500 a/b`)
			for _, line := range then {
				w.Sh("quarters " + line)
			}
		}
	}
	const snapshot, edit = "snapshot create src s", `exec src -- sh -c 'echo two >~/d; rm ~/e'`
	cases := []faultCase{
		{"create", func(*e2e.World) {}, strings.Fields("create new")},
		{"create-layered", func(*e2e.World) {}, strings.Fields("create new --layer")},
		{"rename-layered", func(w *e2e.World) { w.OK("create", "src", "--layer") }, strings.Fields("rename src new")},
		{"rm", clean(snapshot), strings.Fields("rm src --confirm src")},
		{"rename", clean(), strings.Fields("rename src new")},
		{"clone", clean(), strings.Fields("clone src new --with-credentials")},
		{"template", clean(), strings.Fields("template save src new")},
		{"snapshot", clean(snapshot, edit), strings.Fields("snapshot create src new")},
		{"snapshot-rm", clean(snapshot, edit, "snapshot create src new"), strings.Fields("snapshot rm src s")},
		{"restore", clean(snapshot, edit), strings.Fields("snapshot restore src s")},
		{"restore-in-place", clean(snapshot, `exec src -- sh -c 'cd; echo two >.toolrc; rm e; mkdir -p new .cache/tool; echo x >new/x'`), strings.Fields("snapshot restore src s")},
		{"restore-paths", clean(snapshot, edit), strings.Fields("snapshot restore src s d e")},
		{"bind", clean(), strings.Fields("bind src")},
		{"rename-bound", clean("bind src"), strings.Fields("rename src new")},
		{"rm-bound", clean("bind src"), strings.Fields("rm src --confirm src")},
		{"export", clean(), strings.Fields(export)},
		{"import", clean(export), strings.Fields("import out.age new --identity key.txt")},
	}
	cases = append(cases, forkFaultCases()...)
	for _, backend := range e2e.Backends() {
		for _, each := range slices.Concat(layerFaultCases(backend), projectFaultCases(backend)) {
			each.name += "-" + backend
			cases = append(cases, each)
		}
	}
	return cases
}

func layerFaultCases(backend string) []faultCase {
	layered := func(edits string, then ...string) func(*e2e.World) {
		return func(w *e2e.World) {
			w.Sh(e2e.LivedInHome + "; quarters create agent --layer; echo 'backend = \"" + backend + "\"' >.quarters/spaces/agent/settings.toml")
			if edits != "" {
				w.In(e2e.LayerSpace, edits)
			}
			for _, script := range then {
				w.Sh(script)
			}
		}
	}
	other := map[string]string{"links": "overlay", "overlay": "links"}[backend]
	home := func(line string) []string { return strings.Fields("home agent " + line) }
	launch := strings.Fields("exec agent -- true")
	// One tree that can be moved whole, and one inside a directory that cannot.
	const trees = e2e.FillTree + "fill new; fill .config/more/tree; echo x >.config/more/tool; chmod 4755 .config/more/tool" + e2e.AtRest
	return []faultCase{
		{"apply-trees", layered(trees), home("apply --all")},
		{"undo-trees", layered(trees, "quarters home agent apply --all"), home("undo")},
		{"first-launch", layered(""), launch},
		{"refresh", layered("touch ~/.claude.json ~/.config/shut/a; "+e2e.EveryKindOfEdit, e2e.UsersOwnEdits), launch},
		{"leave", layered("echo ls >~/.bash_history; mkdir -p ~/.config/app/Cache; touch ~/.zshrc"), strings.Fields("exec agent --backend " + other + " -- true")},
		{"write-back", layered("true"), []string{"exec", e2e.LayerSpace, "--", "sh", "-ec", e2e.AgentsEdits}},
		{"apply", layered(e2e.EveryKindOfEdit), home("apply --all")},
		{"apply-part", layered(e2e.EveryKindOfEdit), home("apply .config/old/deep/b .config/again/b .config/tree/link")},
		{"apply-hunk", layered(e2e.EveryKindOfEdit), home("apply .zshrc --hunk 2")},
		{"undo", layered(e2e.EveryKindOfEdit, "quarters home agent apply --all", "quarters exec agent -- sh -c 'echo later >>~/.zshrc'"), home("undo")},
		{"discard", layered(e2e.EveryKindOfEdit), home("discard --all")},
		{"discard-part", layered(e2e.EveryKindOfEdit), home("discard .config/old/deep/b .config/again/b .zshrc")},
		{"rm-layered", layered("echo new >~/.new"), strings.Fields("rm agent --confirm agent")},
	}
}

func TestAKilledRenameIsFinishedByWhatNeedsIt(t *testing.T) {
	t.Parallel()
	prepared := func() *e2e.World {
		w := e2e.NewWorld(t)
		w.OK("create", "src")
		w.In("src", `cd; echo "dir=$HOME" >.toolrc; ln -s "$HOME/.toolrc" link`)
		return w
	}
	_, calls := prepared().Injected(0, e2e.Mishap{}, "rename", "src", "new")
	for _, next := range []string{"rename src new", "snapshot create new"} {
		w := prepared()
		w.Injected(1+slices.Index(calls, "syncfs"), e2e.Mishaps[0], "rename", "src", "new")
		w.OK(strings.Fields(next)...)
		w.In("new", `test "$(cat ~/link)" = "dir=$HOME"; test ! -e ~/../.moved-from`)
	}
}
