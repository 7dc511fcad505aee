package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
)

// faultCase is a command, and the world in which it is interrupted.
type faultCase struct {
	name    string
	prepare func(w *world)
	args    []string
}

func faultCases() []faultCase {
	key, _ := age.GenerateX25519Identity() //nolint:staticcheck // the classic kind is the quickest
	export := "export src out.age --with-credentials --recipient " + key.Recipient().String()
	clean := func(then ...string) func(*world) {
		return func(w *world) {
			must(w.t, os.WriteFile(w.dir+"/key.txt", []byte(key.String()), 0o600))
			w.ok("create", "src")
			w.in("src", `cd; mkdir -p a/b; echo one >a/b/c; ln a/b/c d; ln -s "$HOME/d" e; echo "dir=$HOME" >.toolrc; chmod 500 a/b`)
			for _, line := range then {
				w.sh("quarters " + line)
			}
		}
	}
	const snapshot, edit = "snapshot create src s", `exec src -- sh -c 'echo two >~/d; rm ~/e'`
	cases := []faultCase{
		{"create", func(*world) {}, strings.Fields("create new")},
		{"create-layered", func(*world) {}, strings.Fields("create new --layer")},
		{"rename-layered", func(w *world) { w.ok("create", "src", "--layer") }, strings.Fields("rename src new")},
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
	for _, backend := range backends() {
		for _, each := range slices.Concat(layerFaultCases(backend), projectFaultCases(backend)) {
			each.name += "-" + backend
			cases = append(cases, each)
		}
	}
	return cases
}

const (
	livedInHome = `cd; mkdir -p .config/app .config/old/deep .config/was-dir .config/again .config/shut .ssh .claude dotfiles
		{ echo 'export API_TOKEN=SECRET-0123456789'; seq 20; } >.zshrc; echo '{"host":1}' >.claude.json; echo '{}' >.claude/settings.json
		for f in .config/app/conf .config/old/a .config/old/deep/b .config/was-dir/a .config/was-file .config/again/a .config/shut/a \
			.ssh/id dotfiles/profile; do echo old >$f; done; ln -s dotfiles/profile .profile; chmod 555 .config/shut`
	everyKindOfEdit = `cd; sed -i 's/^1$/one/; s/^20$/twenty/' .zshrc; sed -i s/old/new/ .profile; echo ls >.bash_history; cd .config
		rm -r old was-dir was-file again; echo new >was-dir; mkdir -p was-file again tree/sub; chmod 700 app
		for f in app/conf was-file/a again/b tree/sub/a shut/a; do echo new >$f; done; ln -s sub/a tree/link; chmod 555 tree/sub`
	usersOwnEdits = `cd; echo mine >.config/mine; echo '[user]' >.gitconfig; rm .claude.json`
	agentsEdits   = `cd; echo '{"host":1,"run":2}' >.claude.json; mkdir -p .codex; echo login >.codex/auth.json; echo '{"hooks":1}' >.claude/settings.json`
)

func layerFaultCases(backend string) []faultCase {
	layered := func(edits string, then ...string) func(*world) {
		return func(w *world) {
			w.sh(livedInHome + "; quarters create agent --layer; echo 'backend = \"" + backend + "\"' >.quarters/spaces/agent/settings.toml")
			if edits != "" {
				w.in(layerSpace, edits)
			}
			for _, script := range then {
				w.sh(script)
			}
		}
	}
	other := map[string]string{"links": "overlay", "overlay": "links"}[backend]
	home := func(line string) []string { return strings.Fields("home agent " + line) }
	launch := strings.Fields("exec agent -- true")
	// One tree that can be moved whole, and one inside a directory that cannot.
	const trees = fillTree + "fill new; fill .config/more/tree; echo x >.config/more/tool; chmod 4755 .config/more/tool" + atRest
	return []faultCase{
		{"apply-trees", layered(trees), home("apply --all")},
		{"undo-trees", layered(trees, "quarters home agent apply --all"), home("undo")},
		{"first-launch", layered(""), launch},
		{"refresh", layered("touch ~/.claude.json ~/.config/shut/a; "+everyKindOfEdit, usersOwnEdits), launch},
		{"leave", layered("echo ls >~/.bash_history; mkdir -p ~/.config/app/Cache; touch ~/.zshrc"), strings.Fields("exec agent --backend " + other + " -- true")},
		{"write-back", layered("true"), []string{"exec", layerSpace, "--", "sh", "-ec", agentsEdits}},
		{"apply", layered(everyKindOfEdit), home("apply --all")},
		{"apply-part", layered(everyKindOfEdit), home("apply .config/old/deep/b .config/again/b .config/tree/link")},
		{"apply-hunk", layered(everyKindOfEdit), home("apply .zshrc --hunk 2")},
		{"undo", layered(everyKindOfEdit, "quarters home agent apply --all", "quarters exec agent -- sh -c 'echo later >>~/.zshrc'"), home("undo")},
		{"discard", layered(everyKindOfEdit), home("discard --all")},
		{"discard-part", layered(everyKindOfEdit), home("discard .config/old/deep/b .config/again/b .zshrc")},
		{"rm-layered", layered("echo new >~/.new"), strings.Fields("rm agent --confirm agent")},
	}
}

func TestAKilledRenameIsFinishedByWhatNeedsIt(t *testing.T) {
	t.Parallel()
	prepared := func() *world {
		w := newWorld(t)
		w.ok("create", "src")
		w.in("src", `cd; echo "dir=$HOME" >.toolrc; ln -s "$HOME/.toolrc" link`)
		return w
	}
	_, calls := prepared().injected(0, mishap{}, "rename", "src", "new")
	for _, next := range []string{"rename src new", "snapshot create new"} {
		w := prepared()
		w.injected(1+slices.Index(calls, "syncfs"), mishaps[0], "rename", "src", "new")
		w.ok(strings.Fields(next)...)
		w.in("new", `test "$(cat ~/link)" = "dir=$HOME"; test ! -e ~/../.moved-from`)
	}
}
