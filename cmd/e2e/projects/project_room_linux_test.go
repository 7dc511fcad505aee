package projects

import (
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// checkpointMiB is the room that the space's checkpoints take, without the reserve.
func checkpointMiB(w *e2e.World) int {
	w.T.Helper()
	size, err := strconv.Atoi(strings.Fields(w.Sh("du -sm ~/.quarters/spaces/agent/checkpoints/.objects"))[0])
	e2e.Must(w.T, err)
	return size
}

func TestCheckpointsKeepToTheirBudget(t *testing.T) {
	t.Parallel()
	w := e2e.NewLayeredWorld(t, "links")
	for _, bad := range []string{`"200"`, `"-1GB"`, `"lots"`, `"nanGB"`} {
		w.Sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
		w.Set("checkpoint_limit = " + bad)
		e2e.WantMentions(t, w.Exits(2, "exec", e2e.LayerSpace, "--", "true").Stderr, "checkpoint_limit cannot be", "200MiB")
	}
	w.Sh(`sed -i 's/^checkpoint_limit.*/checkpoint_limit = "8 mib"/' ~/.quarters/spaces/agent/settings.toml; mkdir ~/gone`)
	// The end of this run has a root that is missing.
	w.Sh(`quarters exec agent --share ~/gone -- touch ~/gone/file; quarters exec agent --share ~/gone -- sh -c "rm -r $HOME/gone || true"`)
	for range 8 {
		w.In(e2e.LayerSpace, "head -c 2M /dev/urandom >data")
		if size := checkpointMiB(w); size > 8 {
			t.Fatalf("they take %d MiB", size)
		}
	}

	// The last run that changed anything stays, whatever it takes.
	w.Sh("head -c 10M /dev/urandom >data; cksum data >~/sum")
	w.In(e2e.LayerSpace, "head -c 10M /dev/urandom >data")
	w.In(e2e.LayerSpace, "true")
	w.Project("restore", "--all")
	w.Sh("cksum data | cmp - ~/sum")
}

func TestPruneFreesCachesAndOlderCheckpoints(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("rm README")
		w.Project("restore", "--all")
		for range 3 {
			w.Said("head -c 3M /dev/urandom >data")
		}
		w.Sh("mkdir -p ~/.cache/mine; echo mine >~/.cache/mine/file")
		w.Said(`cd; mkdir -p .cache/tool .cache/linked .local/bin; head -c 2M /dev/urandom >.cache/tool/blob; chmod 555 .cache/tool
			echo needed >.cache/linked/run; ln -s ~/.cache/linked/run .local/bin/run; echo waits >.note`)
		waiting, before := w.Review("list"), checkpointMiB(w)

		e2e.WantMentions(t, w.OK("prune", e2e.LayerSpace, "--dry-run"), "would free", "~/.cache/tool", "2.0 MiB", "older checkpoints")
		var pruned struct {
			Freed int64 `json:"freed_bytes"`
		}
		shell := w.ShellIn(e2e.LayerSpace)
		e2e.WantMentions(t, w.OK("prune", e2e.LayerSpace, "--dry-run"), "stays while programs run")
		shell.End()
		if checkpointMiB(w) < before {
			t.Error("a dry run has freed room")
		}
		w.Decode(&pruned, "prune", e2e.LayerSpace)
		if after := checkpointMiB(w); pruned.Freed < 5<<20 || after > before-3 {
			t.Errorf("it freed %d bytes, and the checkpoints went from %d to %d MiB", pruned.Freed, before, after)
		}

		e2e.WantText(t, w.Review("list"), strings.TrimSpace(waiting))
		e2e.WantText(t, w.In(e2e.LayerSpace, "cat ~/.local/bin/run; ls ~/.cache/tool 2>/dev/null || true")+w.Read(".cache/mine/file"), "needed\nmine")
		e2e.WantText(t, rows(w), "~data")
		w.Project("undo")
		w.Sh("test ! -e README; quarters create clean")
		w.Exits(6, "prune", "clean")
	})
}

func TestARunThatFillsTheDiskDoesNotBlockARestore(t *testing.T) {
	t.Parallel()
	e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
		w.Sh("mkdir ~/app; cd ~/app; echo KEY=mine >.env; echo mine >notes")
		w.Dir = w.Home + "/app"
		defer func() { w.Dir = w.Home }()
		w.Run("exec", e2e.LayerSpace, "--", "sh", "-c", "echo KEY=run >.env; rm notes; cat /dev/urandom >filler; "+e2e.FillBlocks)
		w.Project("restore", ".env")
		w.Project("restore", "notes")
		e2e.WantText(t, w.Sh("cat .env notes; test -s filler"), "KEY=mine\nmine")
		w.Project("undo")
		w.Project("undo")
		e2e.WantText(t, w.Sh("cat .env; ls"), "KEY=run\nfiller")
	})
}

func TestADamagedObjectIsSavedAgain(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		for _, damage := range []string{`echo PORT=6666 >"$object"`, `: >"$object"`, `rm "$object"`} {
			w.Sh("sleep 0.05; quarters exec agent -- true; sleep 0.02")
			w.Sh(`for object in $(grep -rl PORT=8080 ~/.quarters/spaces/agent/checkpoints/.objects); do ` + damage + `; done; test -n "$object"`)
			w.Said("rm .env")
			w.Project("restore", "--all")
			e2e.WantText(t, w.Sh("cat .env"), "PORT=8080")
		}
	})
}

func TestADamagedLayerStateDoesNotBlockARestore(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("rm .env")
		const state = "~/.quarters/spaces/agent/layer/state.json"
		w.Sh("echo '{' >" + state)
		e2e.WantText(t, rows(w), "-.env")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat .env "+state), "PORT=8080\n{")
		w.Project("undo")
		w.Exits(7, "home", e2e.LayerSpace)
	})
}

func TestTheBudgetSparesWhatAnUndoNeeds(t *testing.T) {
	e2e.InProjects(t, func(_ *testing.T, w *e2e.World, _ string) {
		const regenerate = "head -c 1M /dev/urandom >data"
		w.Set(`checkpoint_limit = "1MiB"`)
		w.Sh(regenerate)
		w.Said(regenerate)
		w.Sh("echo later >later")
		w.Project("restore", "--all", "--from", "1")
		w.Sh(regenerate)
		w.Said("true")
		goBackRegardless(w, w.Exits(9, "project", e2e.LayerSpace, "undo").Stderr)
		w.WantInHome("code/app/later", "later\n")
	})
}
