package projects

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

var layeredModes = []string{"overlay", "links", "links-landlock"}

func TestALayerLeavesTheRestOfTheDiskAlone(t *testing.T) {
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.WithOutside()
		w.Sh(`mkdir $OUT/data $OUT/shared $OUT/tmp ../elsewhere; echo text >$OUT/data/file; ln -s $OUT/data ~/data`)
		e2e.WantText(t, w.Sh(`$RUN `+e2e.Attempts+`"rm -r $OUT/data" "echo >$OUT/data/file" 'rm ~/data/file' "mkdir $OUT/new" "mv $OUT/data $OUT/moved" \
			'mktemp -p /var/tmp'; cat $OUT/data/file`), "text")
		e2e.WantText(t, w.Sh(`TMPDIR=$OUT/tmp ${RUN%--} --share $OUT/shared -- `+e2e.Attempts+`'cat ~/data/file' "touch $OUT/shared/new" "touch $OUT/tmp/new" \
			'touch here' mktemp 'touch ../elsewhere/new' 'touch $XDG_RUNTIME_DIR/x' 'rm $(mktemp -p /dev/shm)' 'script -qec true /dev/null' | wc -l`), "9")
		e2e.WantMentions(t, w.Sh(`cd /var/tmp; $RUN true 2>&1`), "/var/tmp does not pass through, and is read-only")
		e2e.WantMentions(t, w.Sh(`${RUN%--} --share $OUT/data/file true 2>&1 || :`), "share the directory that holds it")
	}, layeredModes...)
}

func TestAProjectOutsideTheHomePassesThrough(t *testing.T) {
	e2e.Need(t, "git")
	e2e.InModes(t, func(_ *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.WithOutside()
		w.Sh(`cd $OUT; git init -q app; cd app; ` + e2e.CommitAll + `; git worktree add -q ../linked`)
		for _, tree := range []string{"app", "linked"} {
			w.Sh(`cd $OUT/` + tree + `; $RUN sh -ec 'touch made; ` + e2e.CommitAll + `; ! touch ../beside'; git ls-files --error-unmatch made`)
		}
	}, layeredModes...)
}

func TestACacheOutsideTheHomeIsReplacedByTheSpacesOwn(t *testing.T) {
	e2e.Need(t, "go", "npm")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		outside := w.WithOutside()
		const writeCaches = `sh -ec 'for dir in "$(go env GOCACHE)" "$(go env GOMODCACHE)" "$(npm config get cache)"; do mkdir -p $dir; echo 1 >>$dir/count; done
			wc -l <$dir/count'`
		w.Sh(`mkdir $OUT/cache $OUT/npm $OUT/go; ln -s $OUT/cache ~/.cache`)
		w.Env = append(w.Env, "GOPATH="+outside+"/go", "npm_config_cache="+outside+"/npm")
		e2e.WantText(t, w.Sh(`$RUN `+writeCaches+`; $RUN `+writeCaches+`; find $OUT -type f`), "1\n2")
		e2e.WantText(t, w.OK("home", "s"), "No changes wait in s.")

		e2e.WantText(t, w.Sh(`${RUN%--} --share $OUT/npm -- `+writeCaches+`; ls $OUT/npm/count`), "1\n"+outside+"/npm/count")
		e2e.WantMentions(t, w.Sh(`CARGO_HOME=$OUT/go $RUN true 2>&1`), "CARGO_HOME is outside your home", "--share "+outside+"/go")
		e2e.WantText(t, w.Sh(`CARGO_HOME=$OUT/go ${RUN%--} --share $OUT/go true 2>&1`), "")
		e2e.WantText(t, w.Sh(`mkdir $OUT/codex; CODEX_HOME=$OUT/codex $RUN touch $OUT/codex/history.jsonl 2>&1`), "")
	}, layeredModes...)
}

func TestPnpmWorksWithItsStoreOnAnotherDisk(t *testing.T) {
	pnpm := toolWorks["pnpm"]
	e2e.Need(t, append(pnpm.needs, "git")...)
	t.Parallel()
	for _, backend := range []string{"overlay", "links"} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewGuestWorld(t)
			outside, first := w.WithOutside(), w.Dir
			w.Mount("tmpfs", "disk", outside, 0, "")
			w.Sh("mkdir $OUT/app; quarters create s --layer")
			w.Dir = outside + "/app"
			defer func() { w.Dir = first }() // the clean-up runs a command after the disk has gone
			w.Sh("git init -q\n" + pnpm.prepare + "\n" + e2e.CommitAll)
			run := "quarters exec s --backend " + backend
			wantWork(w, "", pnpm.work, "one")
			wantWork(w, run+" --share $OUT/.pnpm-store --", pnpm.work, "two")

			e2e.WantMentions(t, w.Sh(run+" -- true 2>&1"), "pnpm cannot use the host's store")
			w.Sh(run + " -- pnpm install --offline --config.confirmModulesPurge=false")
			wantWork(w, run+" --", pnpm.work, "three")
		})
	}
}
