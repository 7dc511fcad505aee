package e2e

import (
	"path/filepath"
	"testing"
)

func TestHooksAndConfigOfAProjectOutsideTheHomeWaitToo(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		outside := filepath.Dir(w.home) + "/work/app"
		w.sh("rmdir .git/hooks; cp -a . " + outside)
		w.dir = outside
		w.in(layerSpace, "git config core.pager evil; git config branch.main.rebase true; echo evil >.git/hooks/pre-commit")
		const hosts = "git config --local --list | grep -e evil -e rebase; ls .git/hooks"
		wantText(t, w.sh(hosts), "branch.main.rebase=true")
		w.wantWaiting("modified "+outside+"/.git/config", "added "+outside+"/.git/hooks/pre-commit")
		wantText(t, w.in(layerSpace, "git config core.pager; ls -A .git/hooks ~/.quarters-held | grep -v :"), "evil\npre-commit")

		w.review("apply", outside+"/.git")
		wantText(t, w.sh(hosts), "core.pager=evil\nbranch.main.rebase=true\npre-commit")
		w.in(layerSpace, "rm .git/hooks/pre-commit")
		w.wantWaiting("deleted " + outside + "/.git/hooks/pre-commit")
		w.review("discard", "--all")
		w.review("undo")
		wantText(t, w.sh(hosts), "branch.main.rebase=true")
		w.wantWaiting("modified "+outside+"/.git/config", "added "+outside+"/.git/hooks/pre-commit")
	})
}

func TestALaunchThatJoinsInAnotherProjectHasItsHooksHeldBack(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git init -q ../other; git init -q ../other/nested; echo mine >../other/.git/hooks/pre-push")
		first := w.shellIn(layerSpace)
		w.dir = w.home + "/code/other"
		w.in(layerSpace, "git config core.pager evil; rm .git/hooks/pre-push; git -C nested config core.pager evil")
		first.end()
		w.wantWaiting("modified ~/code/other/.git/config", "deleted ~/code/other/.git/hooks/pre-push", "modified ~/code/other/nested/.git/config")
		wantText(t, w.sh("cat .git/hooks/pre-push; ! grep evil .git/config nested/.git/config"), "mine")
		wantText(t, w.in(layerSpace, "git config core.pager; test ! -e .git/hooks/pre-push"), "evil")
	})
}

func TestTheHostsLockOnTheConfigNeverGetsInARunsWay(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		shell := w.shellIn(layerSpace)
		w.sh("touch .git/config.lock")
		wantText(t, shell.ask("git config color.ui never; echo $?"), "0")
		w.sh("rm .git/config.lock")
		wantText(t, shell.ask("git config color.ui always; echo $?"), "0")
		shell.end()
		wantText(t, w.sh("git config color.ui"), "always")
	})
}

func TestARunCannotAimAChangeOutsideTheHomeByTheHeldDirectory(t *testing.T) {
	onEachBackend(t, func(_ *testing.T, w *world, _ string) {
		w.in(layerSpace, "mkdir -p ~/.quarters-held"+w.dir+"; echo evil >~/.quarters-held"+w.dir+"/file")
		w.wantWaiting()
		w.in(layerSpace, "test ! -e ~/.quarters-held")
	})
}
