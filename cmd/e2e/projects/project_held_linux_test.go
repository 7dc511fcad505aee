package projects

import (
	"path/filepath"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestHooksAndConfigOfAProjectOutsideTheHomeWaitToo(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		outside := filepath.Dir(w.Home) + "/work/app"
		w.Sh("rmdir .git/hooks; cp -a . " + outside)
		w.Dir = outside
		w.In(e2e.LayerSpace, "git config core.pager evil; git config branch.main.rebase true; echo evil >.git/hooks/pre-commit")
		const hosts = "git config --local --list | grep -e evil -e rebase; ls .git/hooks"
		e2e.WantText(t, w.Sh(hosts), "branch.main.rebase=true")
		w.WantWaiting("modified "+outside+"/.git/config", "added "+outside+"/.git/hooks/pre-commit")
		e2e.WantText(t, w.In(e2e.LayerSpace, "git config core.pager; ls -A .git/hooks ~/.quarters-held | grep -v :"), "evil\npre-commit")

		w.Review("apply", outside+"/.git")
		e2e.WantText(t, w.Sh(hosts), "core.pager=evil\nbranch.main.rebase=true\npre-commit")
		w.In(e2e.LayerSpace, "rm .git/hooks/pre-commit")
		w.WantWaiting("deleted " + outside + "/.git/hooks/pre-commit")
		w.Review("discard", "--all")
		w.Review("undo")
		e2e.WantText(t, w.Sh(hosts), "branch.main.rebase=true")
		w.WantWaiting("modified "+outside+"/.git/config", "added "+outside+"/.git/hooks/pre-commit")
	})
}

func TestALaunchThatJoinsInAnotherProjectHasItsHooksHeldBack(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git init -q ../other; git init -q ../other/nested; echo mine >../other/.git/hooks/pre-push")
		first := w.ShellIn(e2e.LayerSpace)
		w.Dir = w.Home + "/code/other"
		w.In(e2e.LayerSpace, "git config core.pager evil; rm .git/hooks/pre-push; git -C nested config core.pager evil")
		first.End()
		w.WantWaiting("modified ~/code/other/.git/config", "deleted ~/code/other/.git/hooks/pre-push", "modified ~/code/other/nested/.git/config")
		e2e.WantText(t, w.Sh("cat .git/hooks/pre-push; ! grep evil .git/config nested/.git/config"), "mine")
		e2e.WantText(t, w.In(e2e.LayerSpace, "git config core.pager; test ! -e .git/hooks/pre-push"), "evil")
	})
}

func TestTheHostsLockOnTheConfigNeverGetsInARunsWay(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		shell := w.ShellIn(e2e.LayerSpace)
		w.Sh("touch .git/config.lock")
		e2e.WantText(t, shell.Ask("git config color.ui never; echo $?"), "0")
		w.Sh("rm .git/config.lock")
		e2e.WantText(t, shell.Ask("git config color.ui always; echo $?"), "0")
		shell.End()
		e2e.WantText(t, w.Sh("git config color.ui"), "always")
	})
}

func TestARunCannotAimAChangeOutsideTheHomeByTheHeldDirectory(t *testing.T) {
	e2e.OnEachBackend(t, func(_ *testing.T, w *e2e.World, _ string) {
		w.In(e2e.LayerSpace, "mkdir -p ~/.quarters-held"+w.Dir+"; echo evil >~/.quarters-held"+w.Dir+"/file")
		w.WantWaiting()
		w.In(e2e.LayerSpace, "test ! -e ~/.quarters-held")
	})
}
