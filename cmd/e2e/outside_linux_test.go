package e2e

import (
	"os"
	"testing"

	"example.com/quarters/platform/disk"
)

var layeredModes = []string{"overlay", "links", "links-landlock"}

// withOutside gives the world a directory, $OUT, that is neither in its home nor in /tmp.
func (w *world) withOutside() string {
	w.t.Helper()
	outside, err := os.MkdirTemp("/var/tmp", "quarters-")
	must(w.t, err)
	w.t.Cleanup(func() { must(w.t, disk.RemoveTree(outside)) })
	must(w.t, os.Chmod(outside, 0o777))
	w.env = append(w.env, "OUT="+outside)
	return outside
}

func TestALayerLeavesTheRestOfTheDiskAlone(t *testing.T) {
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		w.withOutside()
		w.sh(`mkdir $OUT/data $OUT/shared $OUT/tmp ../elsewhere; echo text >$OUT/data/file; ln -s $OUT/data ~/data`)
		wantText(t, w.sh(`$RUN `+attempts+`"rm -r $OUT/data" "echo >$OUT/data/file" 'rm ~/data/file' "mkdir $OUT/new" "mv $OUT/data $OUT/moved" \
			'mktemp -p /var/tmp'; cat $OUT/data/file`), "text")
		wantText(t, w.sh(`TMPDIR=$OUT/tmp ${RUN%--} --share $OUT/shared -- `+attempts+`'cat ~/data/file' "touch $OUT/shared/new" "touch $OUT/tmp/new" \
			'touch here' mktemp 'touch ../elsewhere/new' 'touch $XDG_RUNTIME_DIR/x' 'rm $(mktemp -p /dev/shm)' 'script -qec true /dev/null' | wc -l`), "9")
		wantMentions(t, w.sh(`cd /var/tmp; $RUN true 2>&1`), "/var/tmp does not pass through, and is read-only")
		wantMentions(t, w.sh(`${RUN%--} --share $OUT/data/file true 2>&1 || :`), "share the directory that holds it")
	}, layeredModes...)
}

func TestAProjectOutsideTheHomePassesThrough(t *testing.T) {
	need(t, "git")
	inModes(t, func(_ *testing.T, w *world, _ launchMode) {
		w.withOutside()
		w.sh(`cd $OUT; git init -q app; cd app; ` + commitAll + `; git worktree add -q ../linked`)
		for _, tree := range []string{"app", "linked"} {
			w.sh(`cd $OUT/` + tree + `; $RUN sh -ec 'touch made; ` + commitAll + `; ! touch ../beside'; git ls-files --error-unmatch made`)
		}
	}, layeredModes...)
}

func TestACacheOutsideTheHomeIsReplacedByTheSpacesOwn(t *testing.T) {
	need(t, "go", "npm")
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		outside := w.withOutside()
		const writeCaches = `sh -ec 'for dir in "$(go env GOCACHE)" "$(go env GOMODCACHE)" "$(npm config get cache)"; do mkdir -p $dir; echo 1 >>$dir/count; done
			wc -l <$dir/count'`
		w.sh(`mkdir $OUT/cache $OUT/npm $OUT/go; ln -s $OUT/cache ~/.cache`)
		w.env = append(w.env, "GOPATH="+outside+"/go", "npm_config_cache="+outside+"/npm")
		wantText(t, w.sh(`$RUN `+writeCaches+`; $RUN `+writeCaches+`; find $OUT -type f`), "1\n2")
		wantText(t, w.ok("home", "s"), "No changes wait in s.")

		wantText(t, w.sh(`${RUN%--} --share $OUT/npm -- `+writeCaches+`; ls $OUT/npm/count`), "1\n"+outside+"/npm/count")
		wantMentions(t, w.sh(`CARGO_HOME=$OUT/go $RUN true 2>&1`), "CARGO_HOME is outside your home", "--share "+outside+"/go")
		wantText(t, w.sh(`CARGO_HOME=$OUT/go ${RUN%--} --share $OUT/go true 2>&1`), "")
		wantText(t, w.sh(`mkdir $OUT/codex; CODEX_HOME=$OUT/codex $RUN touch $OUT/codex/history.jsonl 2>&1`), "")
	}, layeredModes...)
}

func TestPnpmWorksWithItsStoreOnAnotherDisk(t *testing.T) {
	pnpm := toolWorks["pnpm"]
	need(t, append(pnpm.needs, "git")...)
	t.Parallel()
	for _, backend := range []string{"overlay", "links"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := newGuestWorld(t)
			outside, first := w.withOutside(), w.dir
			w.mount("tmpfs", "disk", outside, 0, "")
			w.sh("mkdir $OUT/app; quarters create s --layer")
			w.dir = outside + "/app"
			defer func() { w.dir = first }() // the clean-up runs a command after the disk has gone
			w.sh("git init -q\n" + pnpm.prepare + "\n" + commitAll)
			run := "quarters exec s --backend " + backend
			w.wantWork("", pnpm.work, "one")
			w.wantWork(run+" --share $OUT/.pnpm-store --", pnpm.work, "two")

			wantMentions(t, w.sh(run+" -- true 2>&1"), "pnpm cannot use the host's store")
			w.sh(run + " -- pnpm install --offline --config.confirmModulesPurge=false")
			w.wantWork(run+" --", pnpm.work, "three")
		})
	}
}
