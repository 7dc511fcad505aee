package e2e

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each archive in testdata/stores is a home and its store as a released Quarters
// wrote them. None may ever be rewritten: a new format version adds one more.
var newStoreFixture = flag.String("new-store-fixture", "", "write testdata/stores/`NAME`.tar.gz with this build")

// fillStore makes the newest of them.
const fillStore = `
cd; mkdir -p .config .claude work; printf '# links\nexport API_TOKEN=0123456789abcdef\n# overlay\n' >.zshrc; echo '{"model": "one"}' >.claude/settings.json
git config --global user.name A; git config --global user.email a@example.com
project() { git init -q -b main --template= ~/$1; cd ~/$1; echo one >kept; git add kept; git commit -qm first; git branch wip; echo mine >draft; }
quarters create work --git-name Work --git-email work@example.com
quarters bind work ~/work
project work/site
quarters run sh -c 'rm draft; echo waits >~/.config/note'
for backend in links overlay; do
	project $backend
	quarters create $backend --layer
	printf 'backend = "%s"\nnetwork = []\ncheckpoint_limit = "200MiB"\n' $backend >~/.quarters/spaces/$backend/settings.toml
	quarters exec $backend --lend date -- sh -c 'date; curl -s https://refused.example/; rm draft; git branch -D wip; echo two >kept
		git config core.pager evil; echo obey >~/.claude/$QUARTERS_SPACE.sh; cp ~/.zshrc ~/.config/copy-$QUARTERS_SPACE; sed -i "s/^# $QUARTERS_SPACE/& changed/" ~/.zshrc'
	quarters project $backend restore kept
	echo later >since
	quarters allow $backend allowed.example
done
project forked
quarters run --fork fork sh -c 'echo two >kept; git commit -qam second; echo new >applied; echo new >waiting'
quarters fork fork apply applied
quarters fork fork branch`

// useStore has, for each archive, a script that must succeed in it.
var useStore = map[string]string{"formats-1": useFormats1, "formats-2": useFormats2, "formats-3": useFormats3}

// restoreInEffect takes back what a store's list of changes in effect named.
const restoreInEffect = `
restore_in_effect() {
	kept=$(quarters project $1 log | sed -n 's/^\([0-9]*\).*before runs changed hooks or settings.*/\1/p')
	test ! -e ~/.quarters/spaces/$1/home-kept/agent.json
	quarters project $1 restore --all --from $kept
}`

const useFormats3 = `
test "$(quarters list --json | grep -o '"healthy"' | wc -l)" = 5
cd ~/work/site
test "$(git config user.name)" = Work
test "$(quarters run quarters current)" = site
quarters project site restore draft; grep mine draft
quarters home site apply --all; grep waits ~/.quarters/spaces/work/home/.config/note
for backend in links overlay; do
	cd ~/$backend
	quarters log $backend | grep 'refused *refused.example:443'
	quarters log $backend --json | grep '"lent_commands":\[{"command":"date"'
	quarters exec $backend quarters status | grep 'limited to: allowed.example'
	quarters project $backend restore --all
	grep one kept; grep mine draft; grep later since; git rev-parse wip; git fsck
	test -z "$(git config core.pager)"; test ! -e ~/.claude/$backend.sh
	quarters home $backend | grep "copy-$backend.*flagged"
	quarters home $backend apply --all --merge
	git config core.pager; grep obey ~/.claude/$backend.sh; grep "# $backend changed" ~/.zshrc; grep 0123456789abcdef ~/.zshrc
done
cd ~/forked
quarters fork fork | grep '^2 changes wait'
quarters fork fork undo; test ! -e applied
quarters run --fork fork git commit -qm third --allow-empty
quarters fork fork branch; git log --format=%s fork | grep third
quarters fork fork apply --all
grep two kept; grep new applied; grep new waiting; grep mine draft`

const useFormats2 = `
test "$(quarters list --json | grep -o '"healthy"' | wc -l)" = 3
(cd ~/work; test "$(quarters exec . -- git config user.name)" = Work)
quarters snapshot verify work first
` + restoreInEffect + `
restore_in_effect links
test ! -e ~/.claude/links.sh; test ! -e ~/.claude/overlay.sh
quarters home overlay | grep '^3 changes wait'
(cd ~/overlay; test -z "$(git config core.pager)"; test "$(quarters exec overlay -- git config core.pager)" = evil)
for backend in links overlay; do
	cd ~/$backend
	quarters home $backend --json | grep '"by":\[{"command":"sh -c'
	quarters project $backend log | grep 'before quarters project'
	# To unpack a file is to change it, so undo declines, and names the checkpoint that the restore made.
	saved=$(quarters project $backend undo 2>&1 | sed -n 's/.*restore --all --from //p')
	quarters project $backend restore kept --from "$saved"; grep two kept
	quarters project $backend | grep 'branch wip lost'
	quarters project $backend restore --all
	grep one kept; grep mine draft; git rev-parse wip; git fsck
	quarters home $backend diff .config/$backend | grep -x '+later'
	quarters home $backend undo; test ! -e ~/.config/$backend
	quarters home $backend apply --all
	test "$(cat ~/.config/$backend)" = "$(printf 'busy\nlater')"
done
grep obey ~/.claude/overlay.sh; git config core.pager`

const useFormats1 = restoreInEffect + `
test "$(quarters list --json | grep -o '"healthy"' | wc -l)" = 3
quarters env work | grep 'LANG=<inherited>'
quarters create from-template --from base
quarters import ~/work.tar.zst imported
for space in work from-template imported; do quarters exec $space sh -c 'grep second ~/note'; done
quarters snapshot verify work first
quarters snapshot restore work first
quarters exec work sh -c 'grep first ~/note'
for backend in overlay links; do
	quarters home $backend | grep '^3 changes wait'
	quarters exec $backend sh -c "grep $backend ~/.zshrc && test ! -e ~/.config/old"
	quarters home $backend apply --all --merge
	grep 0123456789abcdef ~/.zshrc; grep $backend ~/.zshrc; grep -x "$HOME" ~/.$backend/path; test ! -e ~/.config/old
	quarters home $backend undo
	quarters home $backend undo
	test ! -e ~/.config/$backend
	restore_in_effect $backend
done
test ! -e ~/.codex/config.toml`

func TestStoresOfEveryReleaseOpen(t *testing.T) {
	t.Parallel()
	Need(t, "unshare", "git")
	if *newStoreFixture != "" {
		archive := atFixedPath(t, "", "{"+fillStore+"\n} >&2; tar -c -z --format pax --exclude reserve -C ~ .")
		Must(t, os.WriteFile("testdata/stores/"+*newStoreFixture+".tar.gz", []byte(archive), 0o644))
	}
	paths, err := filepath.Glob("testdata/stores/*.tar.gz")
	Must(t, err)
	if len(paths) == 0 {
		t.Fatal("there is no stored store")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".tar.gz")
		t.Run(name, func(t *testing.T) {
			inStoredStore(t, name, cmp.Or(useStore[name], "\necho no script uses it >&2; false"))
		})
	}
}

// A store of the first format watched the agents' files by itself. Here a run of that time has ended unseen.
func TestAPendingWatchOfAgentsFilesIsTakenOver(t *testing.T) {
	t.Parallel()
	Need(t, "unshare")
	inStoredStore(t, "formats-1", restoreInEffect+`
touch ~/.quarters/spaces/overlay/layer/runs/4194305; sleep 0.02
echo planted >~/.codex/config.toml; echo obey >~/.codex/AGENTS.md
quarters project overlay diff --from 1 | grep -x -e -links -e +planted -e +obey | wc -l | grep -x 3
restore_in_effect overlay
grep -x links ~/.codex/config.toml; test ! -e ~/.codex/AGENTS.md`)
}

func inStoredStore(t *testing.T, name, script string) {
	t.Helper()
	archive, err := os.ReadFile("testdata/stores/" + name + ".tar.gz")
	Must(t, err)
	atFixedPath(t, string(archive), "tar -x -z -C ~; set -x"+script)
}

// atFixedPath runs a script in a new world that it sees at /mnt, since a layer knows its home by path.
func atFixedPath(t *testing.T, input, script string) string {
	t.Helper()
	const enter = `mount --bind .. /mnt; cd /mnt/work; export HOME=/mnt/home XDG_RUNTIME_DIR=/mnt/run; `
	w := NewWorld(t)
	cmd := w.Command("unshare", "--map-root-user", "--mount", "sh", "-ec", enter+script)
	cmd.Stdin = strings.NewReader(input)
	got := w.Finish(cmd)
	if got.Code != 0 {
		t.Fatal(got.Stderr)
	}
	return got.Stdout
}
