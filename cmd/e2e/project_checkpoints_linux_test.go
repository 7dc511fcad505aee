package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func (w *world) intervals() []listedCheckpoint {
	return slices.DeleteFunc(w.checkpoints(), func(c listedCheckpoint) bool { return c.Kind != "interval" })
}

func TestARunThatLastsIsSavedAgainWhenSomethingHasChanged(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.set(`checkpoint = "1s"`)
		shell := w.shellIn(layerSpace)
		shell.ask("echo an hour of work >$TMPDIR/draft; mv $TMPDIR/draft draft; echo")
		var saved string
		eventually(t, "a checkpoint with the draft", func() bool {
			if all := w.intervals(); len(all) > 0 {
				saved = strconv.Itoa(all[len(all)-1].Number)
			}
			return saved != "" && strings.HasPrefix(w.project("--from", saved), "Nothing has changed")
		})
		count := len(w.intervals())
		shell.ask("sleep 2.2; echo")
		if now := len(w.intervals()); now != count {
			t.Errorf("an idle run made %d checkpoints", now-count)
		}

		shell.ask("rm draft; echo")
		w.project("restore", "draft", "--from", saved)
		wantText(t, shell.ask("cat draft"), "an hour of work")
		wantMentions(t, w.project("log"), "during sh")
	})
}

func TestCheckpointsCanBeLimitedToTheLaunchOrTurnedOff(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		change := func(to string) {
			w.sh(`sed -i '/^checkpoint/d' ~/.quarters/spaces/agent/settings.toml`)
			w.set("checkpoint = " + to)
		}
		for _, bad := range []string{`"soon"`, `"0s"`, `"-5m"`, `"5"`} {
			change(bad)
			wantMentions(t, w.exits(2, "exec", layerSpace, "--", "rm", "README").stderr, "checkpoint cannot be", `"launch", "off"`)
		}

		change(`"Off"`)
		wantText(t, w.said("rm README"), "")
		wantMentions(t, w.exits(3, "project", layerSpace, "restore", "--all").stderr, "no checkpoint")
		w.sh(`! grep -rq PORT=8080 ~/.quarters`)
		// What runs code is held back all the same.
		wantMentions(t, w.said("git config core.pager evil; echo ../other >.git/commondir"), ".git/commondir")
		w.project("restore", "--all")
		w.sh("test ! -e .git/commondir; ! git config core.pager")

		change(`"launch"`)
		wantMentions(t, w.said("rm .env"), "The run changed 1 file")
		w.project("restore", "--all")
		wantText(t, w.sh("cat .env; ls"), "PORT=8080\nmain.go\nnotes")
	})
}

func TestWhatIsLeftOutOfACheckpointIsNamedAndNeverDeleted(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.set(`checkpoint_skip = ["dist", "*.log", "data/raw"]`)
		w.sh(`mkdir -p web/dist data/raw data/clean target/debug .venv tagged node_modules/a
			for file in web/dist/a run.log data/raw/a data/clean/a target/debug/a .venv/pyvenv.cfg tagged/CACHEDIR.TAG node_modules/a/a; do echo old >$file; done
			truncate -s 65M large.iso large.bin; truncate -s 64M small.iso`)
		w.said(`rm large.bin small.iso data/clean/a; for file in web/dist/b new.log data/raw/b target/debug/b node_modules/b large.iso; do echo new >>$file; done`)
		var list struct {
			LeftOut []struct{ Path, Reason string } `json:"left_out"`
		}
		w.decode(&list, "project", layerSpace)
		wantText(t, strings.ReplaceAll(fmt.Sprint(list.LeftOut), "~/code/app/", ""), "[{.venv can be made again} {data/raw matches checkpoint_skip} "+
			"{large.iso is ignored by git, and larger than 64 MiB} {node_modules can be made again} {run.log matches checkpoint_skip} "+
			"{tagged can be made again} {target can be made again} {web/dist matches checkpoint_skip}]")

		w.project("restore", "--all")
		wantText(t, w.sh(`stat -c %s large.bin small.iso large.iso; cat data/clean/a web/dist/b new.log data/raw/b target/debug/b node_modules/b`),
			"68157440\n67108864\n68157444\nold\nnew\nnew\nnew\nnew\nnew")
	})
}

func TestFilesThatCannotBeSavedDoNotStopALaunch(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`mkdir shut; echo inside >shut/file; echo sealed >sealed; chmod 0 shut sealed; mkfifo pipe; ln -s ~/.ssh keys; mkdir ~/.ssh; echo SECRET >~/.ssh/id
			head -c 8M /dev/urandom >restless`)
		writer := w.begin("sh", "-c", `exec 3>>restless; echo begun; while :; do echo more >&3; done`)
		writer.line()
		wantMentions(t, w.said("rm README"), "Not in the checkpoint:", "~/code/app/sealed (cannot be read)", "~/code/app/shut (cannot be read)")
		must(t, writer.cmd.Process.Kill())
		writer.end()
		// A file that only grows may be caught between two writes. It is then whole, and otherwise named.
		wantMentions(t, w.project(), "~/code/app/restless", "~/code/app/sealed", "~/code/app/shut")
		w.sh(`! grep -rq SECRET ~/.quarters; test -z "$(find ~/.quarters/spaces/agent/checkpoints -maxdepth 0 -perm /077)"`)

		w.sh("chmod 700 shut sealed")
		w.project("restore", "--all")
		wantText(t, w.sh(`chmod 700 shut; cat README sealed shut/file; test -p pipe; test $(stat -c %s restless) -gt 8388608`), "read me\nsealed\ninside")
	})
}

func TestALaunchStopsWhenItsCheckpointDoesNotFit(t *testing.T) {
	t.Parallel()
	onSmallDisks(t, func(t *testing.T, w *world) {
		w.sh(`head -c 20M /dev/urandom >large; echo mine >note`)
		got := w.exits(8, "exec", layerSpace, "--", "rm", "note")
		wantMentions(t, got.stderr, "no checkpoint could be made, so nothing was started", "no space left on device", "checkpoint_skip")
		wantText(t, w.sh(`cat note; find ~/.quarters -size +500k ! -name '*reserve*'`), "mine")

		w.set(`checkpoint_skip = ["large"]`)
		w.in(layerSpace, "rm note")
		w.project("restore", "--all")
		wantText(t, w.sh("cat note"), "mine")
	})
}

func TestTheHistoryIsBoundedButKeepsTheStartOfARunThatGoesOn(t *testing.T) {
	t.Parallel()
	const most = 50
	w := newLayeredWorld(t, "overlay")
	w.sh("echo first >note")
	shell := w.shellIn(layerSpace)
	shell.ask("rm note; echo")
	first := w.checkpoints()[0]
	w.sh(`for n in $(seq 55); do quarters exec agent -- sh -c "echo version-$n. >count"; done`)
	if all := w.checkpoints(); len(all) > most || len(all) < most-10 || all[0] != first {
		t.Fatalf("these are kept: %v", all)
	}
	w.sh(`cd ~/.quarters; grep -rqxF version-54. .; ! grep -rqxF version-2. .`)
	w.project("restore", "--all")
	wantText(t, w.sh("ls; cat note"), "note\nfirst")
}

func TestLookingAtAProjectRunsNoneOfItsCommandsAndWritesNothing(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`printf '#!/bin/sh\necho "$0 $*" >>%s/ran\n' "$XDG_RUNTIME_DIR" >trap; chmod +x trap
			mkdir node_modules target; touch node_modules/a target/a; truncate -s 65M large.iso; echo '* filter=own diff=own' >.gitattributes
			for hook in post-index-change reference-transaction post-checkout fsmonitor-watchman; do cp trap .git/hooks/$hook; done
			for key in core.fsmonitor core.pager diff.external diff.own.textconv filter.own.clean filter.own.smudge filter.own.process; do git config $key "$PWD/trap"; done`)
		const stamps = `find . -printf '%p %i %T@ %C@\n'`
		before := w.sh(stamps)
		wantText(t, w.said("true"), "")
		w.project("log")
		wantText(t, w.sh(stamps), strings.TrimSpace(before))

		w.said(`echo new >>README; touch main.go; echo junk >>.git/index`)
		before = w.sh(stamps)
		wantMentions(t, w.project("diff"), "+new")
		wantText(t, w.sh(stamps), strings.TrimSpace(before))
		w.project("restore", "--all")
		w.project("undo")
		w.sh(`! cat "$XDG_RUNTIME_DIR/ran"`)
	})
}
