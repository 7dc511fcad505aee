package projects

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func intervals(w *e2e.World) []listedCheckpoint {
	return slices.DeleteFunc(checkpoints(w), func(c listedCheckpoint) bool { return c.Kind != "interval" })
}

func TestARunThatLastsIsSavedAgainWhenSomethingHasChanged(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Set(`checkpoint = "1s"`)
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("echo an hour of work >$TMPDIR/draft; mv $TMPDIR/draft draft; echo")
		var saved string
		e2e.Eventually(t, "a checkpoint with the draft", func() bool {
			if all := intervals(w); len(all) > 0 {
				saved = strconv.Itoa(all[len(all)-1].Number)
			}
			return saved != "" && strings.HasPrefix(w.Project("--from", saved), "Nothing has changed")
		})
		count := len(intervals(w))
		shell.Ask("sleep 2.2; echo")
		if now := len(intervals(w)); now != count {
			t.Errorf("an idle run made %d checkpoints", now-count)
		}

		shell.Ask("rm draft; echo")
		w.Project("restore", "draft", "--from", saved)
		e2e.WantText(t, shell.Ask("cat draft"), "an hour of work")
		e2e.WantMentions(t, w.Project("log"), "during sh")
	})
}

func TestCheckpointsCanBeLimitedToTheLaunchOrTurnedOff(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		change := func(to string) {
			w.Sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
			w.Set("checkpoint = " + to)
		}
		for _, bad := range []string{`"soon"`, `"0s"`, `"-5m"`, `"5"`} {
			change(bad)
			e2e.WantMentions(t, w.Exits(2, "exec", e2e.LayerSpace, "--", "rm", "README").Stderr, "checkpoint cannot be", `"launch", "off"`)
		}

		change(`"Off"`)
		e2e.WantText(t, w.Said("rm README"), "")
		e2e.WantMentions(t, w.Exits(3, "project", e2e.LayerSpace, "restore", "--all").Stderr, "no checkpoint")
		w.Sh(`! grep -rq PORT=8080 ~/.quarters`)
		// What runs code is held back all the same.
		e2e.WantMentions(t, w.Said("git config core.pager evil; echo ../other >.git/commondir"), ".git/commondir")
		w.Project("restore", "--all")
		w.Sh("test ! -e .git/commondir; ! git config core.pager")

		change(`"launch"`)
		e2e.WantMentions(t, w.Said("rm .env"), "The run changed 1 file")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat .env; ls"), "PORT=8080\nmain.go\nnotes")
	})
}

func TestWhatIsLeftOutOfACheckpointIsNamedAndNeverDeleted(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Set(`checkpoint_skip = ["dist", "*.log", "data/raw"]`)
		w.Sh(`mkdir -p web/dist data/raw data/clean target/debug .venv tagged node_modules/a
			for file in web/dist/a run.log data/raw/a data/clean/a target/debug/a .venv/pyvenv.cfg tagged/CACHEDIR.TAG node_modules/a/a; do echo old >$file; done
			truncate -s 65M large.iso large.bin; truncate -s 64M small.iso`)
		w.Said(`rm large.bin small.iso data/clean/a; for file in web/dist/b new.log data/raw/b target/debug/b node_modules/b large.iso; do echo new >>$file; done`)
		var list struct {
			LeftOut []struct{ Path, Reason string } `json:"left_out"`
		}
		w.Decode(&list, "project", e2e.LayerSpace)
		e2e.WantText(t, strings.ReplaceAll(fmt.Sprint(list.LeftOut), "~/code/app/", ""), "[{.venv can be made again} {data/raw matches checkpoint_skip} "+
			"{large.iso is ignored by git, and larger than 64 MiB} {node_modules can be made again} {run.log matches checkpoint_skip} "+
			"{tagged can be made again} {target can be made again} {web/dist matches checkpoint_skip}]")

		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh(`stat -c %s large.bin small.iso large.iso; cat data/clean/a web/dist/b new.log data/raw/b target/debug/b node_modules/b`),
			"68157440\n67108864\n68157444\nold\nnew\nnew\nnew\nnew\nnew")
	})
}

func TestFilesThatCannotBeSavedDoNotStopALaunch(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir shut; echo inside >shut/file; echo sealed >sealed; chmod 0 shut sealed; mkfifo pipe; ln -s ~/.ssh keys; mkdir ~/.ssh; echo SECRET >~/.ssh/id
			head -c 8M /dev/urandom >restless`)
		writer := w.Begin("sh", "-c", `exec 3>>restless; echo begun; while :; do echo more >&3; done`)
		writer.Line()
		e2e.WantMentions(t, w.Said("rm README"), "Not in the checkpoint:", "~/code/app/sealed (cannot be read)", "~/code/app/shut (cannot be read)")
		e2e.Must(t, writer.Cmd.Process.Kill())
		writer.End()
		// A file that only grows may be caught between two writes. It is then whole, and otherwise named.
		e2e.WantMentions(t, w.Project(), "~/code/app/restless", "~/code/app/sealed", "~/code/app/shut")
		w.Sh(`! grep -rq SECRET ~/.quarters; test -z "$(find ~/.quarters/spaces/agent/checkpoints -maxdepth 0 -perm /077)"`)

		w.Sh("chmod 700 shut sealed")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh(`chmod 700 shut; cat README sealed shut/file; test -p pipe; test $(stat -c %s restless) -gt 8388608`), "read me\nsealed\ninside")
	})
}

func TestALaunchStopsWhenItsCheckpointDoesNotFit(t *testing.T) {
	t.Parallel()
	e2e.OnSmallDisks(t, func(t *testing.T, w *e2e.World) {
		w.Sh(`head -c 20M /dev/urandom >large; echo mine >note`)
		got := w.Exits(8, "exec", e2e.LayerSpace, "--", "rm", "note")
		e2e.WantMentions(t, got.Stderr, "no checkpoint could be made, so nothing was started", "no space left on device", "checkpoint_skip")
		e2e.WantText(t, w.Sh(`cat note; find ~/.quarters -size +500k ! -name '*reserve*'`), "mine")

		w.Set(`checkpoint_skip = ["large"]`)
		w.In(e2e.LayerSpace, "rm note")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cat note"), "mine")
	})
}

func TestTheHistoryIsBoundedButKeepsTheStartOfARunThatGoesOn(t *testing.T) {
	t.Parallel()
	const most = 50
	w := e2e.NewLayeredWorld(t, "overlay")
	w.Sh("echo first >note")
	shell := w.ShellIn(e2e.LayerSpace)
	shell.Ask("rm note; echo")
	first := checkpoints(w)[0]
	w.Sh(`for n in $(seq 55); do quarters exec agent -- sh -c "echo version-$n. >count"; done`)
	if all := checkpoints(w); len(all) > most || len(all) < most-10 || all[0] != first {
		t.Fatalf("these are kept: %v", all)
	}
	w.Sh(`cd ~/.quarters; grep -rqxF version-54. .; ! grep -rqxF version-2. .`)
	w.Project("restore", "--all")
	e2e.WantText(t, w.Sh("ls; cat note"), "note\nfirst")
}

func TestLookingAtAProjectRunsNoneOfItsCommandsAndWritesNothing(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`printf '#!/bin/sh\necho "$0 $*" >>%s/ran\n' "$XDG_RUNTIME_DIR" >trap; chmod +x trap
			mkdir node_modules target; touch node_modules/a target/a; truncate -s 65M large.iso; echo '* filter=own diff=own' >.gitattributes
			for hook in post-index-change reference-transaction post-checkout fsmonitor-watchman; do cp trap .git/hooks/$hook; done
			for key in core.fsmonitor core.pager diff.external diff.own.textconv filter.own.clean filter.own.smudge filter.own.process; do git config $key "$PWD/trap"; done`)
		const stamps = `find . -printf '%p %i %T@ %C@\n'`
		before := w.Sh(stamps)
		e2e.WantText(t, w.Said("true"), "")
		w.Project("log")
		e2e.WantText(t, w.Sh(stamps), strings.TrimSpace(before))

		w.Said(`echo new >>README; touch main.go; echo junk >>.git/index`)
		before = w.Sh(stamps)
		e2e.WantMentions(t, w.Project("diff"), "+new")
		e2e.WantText(t, w.Sh(stamps), strings.TrimSpace(before))
		w.Project("restore", "--all")
		w.Project("undo")
		w.Sh(`! cat "$XDG_RUNTIME_DIR/ran"`)
	})
}
