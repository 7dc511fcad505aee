package e2e

import (
	"strconv"
	"strings"
	"testing"
)

// checkpointMiB is the room that the space's checkpoints take, without the reserve.
func (w *world) checkpointMiB() int {
	w.t.Helper()
	size, err := strconv.Atoi(strings.Fields(w.sh("du -sm ~/.quarters/spaces/agent/checkpoints/.objects"))[0])
	must(w.t, err)
	return size
}

func TestCheckpointsKeepToTheirBudget(t *testing.T) {
	t.Parallel()
	w := newLayeredWorld(t, "links")
	for _, bad := range []string{`"200"`, `"-1GB"`, `"lots"`, `"nanGB"`} {
		w.sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
		w.set("checkpoint_limit = " + bad)
		wantMentions(t, w.exits(2, "exec", layerSpace, "--", "true").stderr, "checkpoint_limit cannot be", "200MiB")
	}
	w.sh(`sed -i 's/^checkpoint_limit.*/checkpoint_limit = "8 mib"/' ~/.quarters/spaces/agent/settings.toml; mkdir ~/gone`)
	// The end of this run has a root that is missing.
	w.sh(`quarters exec agent --share ~/gone -- touch ~/gone/file; quarters exec agent --share ~/gone -- sh -c "rm -r $HOME/gone || true"`)
	for range 8 {
		w.in(layerSpace, "head -c 2M /dev/urandom >data")
		if size := w.checkpointMiB(); size > 8 {
			t.Fatalf("they take %d MiB", size)
		}
	}

	// The last run that changed anything stays, whatever it takes.
	w.sh("head -c 10M /dev/urandom >data; cksum data >~/sum")
	w.in(layerSpace, "head -c 10M /dev/urandom >data")
	w.in(layerSpace, "true")
	w.project("restore", "--all")
	w.sh("cksum data | cmp - ~/sum")
}

func TestPruneFreesCachesAndOlderCheckpoints(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("rm README")
		w.project("restore", "--all")
		for range 3 {
			w.said("head -c 3M /dev/urandom >data")
		}
		w.sh("mkdir -p ~/.cache/mine; echo mine >~/.cache/mine/file")
		w.said(`cd; mkdir -p .cache/tool .cache/linked .local/bin; head -c 2M /dev/urandom >.cache/tool/blob; chmod 555 .cache/tool
			echo needed >.cache/linked/run; ln -s ~/.cache/linked/run .local/bin/run; echo waits >.note`)
		waiting, before := w.review("list"), w.checkpointMiB()

		wantMentions(t, w.ok("prune", layerSpace, "--dry-run"), "would free", "~/.cache/tool", "2.0 MiB", "older checkpoints")
		var pruned struct {
			Freed int64 `json:"freed_bytes"`
		}
		shell := w.shellIn(layerSpace)
		wantMentions(t, w.ok("prune", layerSpace, "--dry-run"), "stays while programs run")
		shell.end()
		if w.checkpointMiB() < before {
			t.Error("a dry run has freed room")
		}
		w.decode(&pruned, "prune", layerSpace)
		if after := w.checkpointMiB(); pruned.Freed < 5<<20 || after > before-3 {
			t.Errorf("it freed %d bytes, and the checkpoints went from %d to %d MiB", pruned.Freed, before, after)
		}

		wantText(t, w.review("list"), strings.TrimSpace(waiting))
		wantText(t, w.in(layerSpace, "cat ~/.local/bin/run; ls ~/.cache/tool 2>/dev/null || true")+w.read(".cache/mine/file"), "needed\nmine")
		wantText(t, w.rows(), "~data")
		w.project("undo")
		w.sh("test ! -e README; quarters create clean")
		w.exits(6, "prune", "clean")
	})
}

func TestARunThatFillsTheDiskDoesNotBlockARestore(t *testing.T) {
	t.Parallel()
	onSmallDisks(t, func(t *testing.T, w *world) {
		w.sh("mkdir ~/app; cd ~/app; echo KEY=mine >.env; echo mine >notes")
		w.dir = w.home + "/app"
		defer func() { w.dir = w.home }()
		w.run("exec", layerSpace, "--", "sh", "-c", "echo KEY=run >.env; rm notes; cat /dev/urandom >filler; "+fillBlocks)
		w.project("restore", ".env")
		w.project("restore", "notes")
		wantText(t, w.sh("cat .env notes; test -s filler"), "KEY=mine\nmine")
		w.project("undo")
		w.project("undo")
		wantText(t, w.sh("cat .env; ls"), "KEY=run\nfiller")
	})
}

func TestADamagedObjectIsSavedAgain(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		for _, damage := range []string{`echo PORT=6666 >"$object"`, `: >"$object"`, `rm "$object"`} {
			w.sh("sleep 0.05; quarters exec agent -- true; sleep 0.02")
			w.sh(`for object in $(grep -rl PORT=8080 ~/.quarters/spaces/agent/checkpoints/.objects); do ` + damage + `; done; test -n "$object"`)
			w.said("rm .env")
			w.project("restore", "--all")
			wantText(t, w.sh("cat .env"), "PORT=8080")
		}
	})
}

func TestADamagedLayerStateDoesNotBlockARestore(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("rm .env")
		const state = "~/.quarters/spaces/agent/layer/state.json"
		w.sh("echo '{' >" + state)
		wantText(t, w.rows(), "-.env")
		w.project("restore", "--all")
		wantText(t, w.sh("cat .env "+state), "PORT=8080\n{")
		w.project("undo")
		w.exits(7, "home", layerSpace)
	})
}
