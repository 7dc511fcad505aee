package projects

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestARestoreLeavesOtherWorkTreesAlone(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git worktree add -q ../fix; git worktree add -q inner")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("rm README; echo")
		w.Sh(`cd ../fix; echo 1 >one; git add one; git commit -qm one; git tag -am mine mine; git switch -qc side; git commit -q --allow-empty -m side; git switch -q fix
			echo 2 >>one; git stash -q; echo 3 >three; git add three; git worktree add -q ../third; echo mine >../app/inner/draft`)
		shell.End()
		e2e.WantText(t, rows(w), "-README +.git/refs/heads/side? +.git/refs/tags/mine? +inner/draft?")
		const theirs = "cd ../fix; " + e2e.GitState + "; git worktree list; git reflog; git -C ../third status -s; cat ../app/inner/draft"
		before := w.Sh(theirs)
		said := w.Project("restore", "--all")
		e2e.WantText(t, w.Sh(theirs+"; cat ../app/README"), before+"read me")

		goBackRegardless(w, said)
		e2e.WantText(t, w.Sh("cd ../fix; git fsck --no-dangling; git log -1 --format=%s; git status -s; git stash list | wc -l; git -C ../third log -1 --format=%s"), "one\nA  three\n2\none")
	})
}

func TestARunThatOnlyLooksIsIdleWhileTheUserCommitsElsewhere(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git worktree add -q ../fix; git clone -q . ../remote; git remote add origin ../remote; git fetch -q")
		w.Said("rm README")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("touch main.go; git status >/dev/null; echo")
		w.Sh("git -C ../remote commit -q --allow-empty -m theirs; cd ../fix; git commit -q --allow-empty -m mine; git fetch -q")
		shell.End()
		e2e.WantText(t, rows(w), "-README")
	})
}

func TestEachBranchAndTagIsARow(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git tag -am one v1; git branch a; git clone -q . ../remote; git remote add origin ../remote; git fetch -q; git pack-refs --all; git branch loose")
		before := w.FilesIn("code/app")
		w.Said(`git commit -qam 'by the run'; git tag -d v1; git tag v2; git branch -f wip; git branch -qD a loose; git branch a/b
			git update-ref -d refs/remotes/origin/main; git switch -qc agent`)
		e2e.WantText(t, rows(w), "-.git/refs/heads/a -.git/refs/heads/loose -.git/refs/tags/v1 ~.git/HEAD ~.git/index +.git/refs/heads/a/b +.git/refs/heads/agent "+
			"~.git/refs/heads/main ~.git/refs/heads/wip ~.git/refs/remotes +.git/refs/tags/v2")
		e2e.WantMentions(t, w.Project(), "branch main moved from", "1 commit would leave it", "by the run", "tag v1 lost")

		w.Project("restore", ".git/refs/tags/v1")
		e2e.WantText(t, w.Sh("git tag; git branch --show-current"), "v1\nv2\nagent")
		// HEAD and the index go with their branch.
		w.Project("restore", ".git/refs/heads/main")
		e2e.WantText(t, w.Sh("git branch --show-current; git status -s; git log -1 --format=%s wip"), "main\n M main.go\n?? notes/\nby the run")
		w.Project("restore", "--all")
		e2e.SameTree(t, "the project", before, w.FilesIn("code/app"))
		e2e.WantMentions(t, w.Sh("git reflog main"), "quarters: restore", "by the run")
		w.Sh("git switch -q a; git commit -q --allow-empty -m works")
	})
}

func TestARemoteTrackingBranchThatMovedStays(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git update-ref refs/remotes/origin/main HEAD")
		w.Said("git commit -qam pushed; git update-ref refs/remotes/origin/main HEAD")
		w.Sh("git status >/dev/null; touch README; git status >/dev/null")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("git log -1 --format=%s main; git log -1 --format=%s origin/main"), "first\npushed")
	})
}

func TestACommitOnTopOfARunsIsAConflict(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("git commit -qam run; rm .env")
		w.Sh("git commit -q --allow-empty -m mine")
		e2e.WantText(t, rows(w), "-.env ~.git/index(x) ~.git/refs/heads/main(x)")
		refusal := w.Exits(9, "project", e2e.LayerSpace, "restore", "--all").Stderr
		e2e.WantMentions(t, refusal, "name the other paths", "--from")
		e2e.WantNone(t, refusal, "--merge")
		w.Exits(9, "project", e2e.LayerSpace, "restore", "--all", "--merge")
		w.Project("restore", ".env")
		e2e.WantText(t, w.Sh("git log -1 --format=%s; cat .env"), "mine\nPORT=8080")
	})
}

func TestLostObjectsStashesAndReflogEntriesComeBackBesideLaterOnes(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git switch -q wip; git commit -q --allow-empty -m only-on-wip; git switch -q main")
		w.Said("git stash clear; git branch -qD wip; git reflog expire --expire=now --all; git gc -q --prune=now")
		w.Sh("echo later >>README; git stash push -q -m later README; git commit -q --allow-empty -m later; git gc -q --prune=now")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("git fsck --no-dangling; git log -1 --format=%s wip; git log -1 --format=%s; git stash show -p 0 | tail -1; git stash show -p 1 | tail -1"),
			"only-on-wip\nlater\n+later\n+stashed")
		e2e.WantMentions(t, w.Sh("git reflog"), "only-on-wip", "commit: later")

		// Objects stay even so, since something may have been built on them.
		kept := w.Sh("git rev-parse wip")
		w.Project("undo")
		e2e.WantText(t, w.Sh("git stash list | wc -l; git branch --list wip; git cat-file -t "+kept), "1\ncommit")
	})
}

func TestOtherWorkTreesWorkAgainAfterARunHasEmptiedTheRepository(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git worktree add -q ../fix; git worktree add -q ../run; cd ../fix; echo staged >staged; git add staged")
		for _, top := range []string{"app", "run"} {
			before := w.FilesIn("code")
			w.Dir = w.Home + "/code/" + top
			w.Said(`cd "$(git rev-parse --git-common-dir)"; rm -rf HEAD index logs objects refs worktrees`)
			w.Project("restore", "--all")
			e2e.SameTree(t, "after a run in "+top, before, w.FilesIn("code"))
		}
	})
}

func TestABranchThatIsCheckedOutElsewhereIsLeftAloneAndNamed(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git worktree add -q ../fix; git -C ../fix commit -q --allow-empty -m mine")
		w.Said("git update-ref refs/heads/fix main")
		e2e.WantMentions(t, w.Project("restore", "--all"), "is checked out in ~/code/fix", "git reset --soft")
		w.Exits(9, "project", e2e.LayerSpace, "restore", ".git/refs/heads/fix")
		e2e.WantText(t, w.Sh("git log -1 --format=%s fix"), "first")
	})
}

func TestAnUndoKeepsWhatWasStagedSinceTheRestore(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("git commit -qam run")
		w.Project("restore", "--all")
		w.Sh("sleep 0.02; git add notes")
		e2e.WantMentions(t, w.Exits(9, "project", e2e.LayerSpace, "undo").Stderr, ".git/index")
		w.Sh("git reset -q")
		w.Project("undo")
		e2e.WantText(t, w.Sh("git log -1 --format=%s; git status -s"), "run\n?? notes/")
	})
}

func TestARepositoryThatARunMadeGoesOnlyIfNoOneHasUsedItSince(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("git clone -q . unused; git clone -q . used")
		w.Sh("touch unused/README; git -C unused status >/dev/null; git -C used commit -q --allow-empty -m mine")
		refusal := w.Exits(9, "project", e2e.LayerSpace, "restore", "--all").Stderr
		w.Project("restore", "unused")
		goBackRegardless(w, refusal)
		e2e.WantText(t, w.Sh("test ! -e unused; git -C used log -1 --format=%s"), "mine")
	})
}

func TestABranchThatARunRewindsInAnotherWorkTreeIsNamed(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		for _, script := range []string{
			`git worktree add -q "$TMPDIR/one" wip; git -C "$TMPDIR/one" reset -q --hard main`,
			`git worktree add -q -B also "$TMPDIR/two" main`,
		} {
			precious := w.Sh(`id=$(git commit-tree -m precious -p main main^{tree}); git update-ref refs/heads/wip $id; git update-ref refs/heads/also $id; printf %.7s $id`)
			w.Said(script)
			e2e.WantMentions(t, w.Project(), "moved from "+precious)
		}
	})
}

func TestASubmoduleThatARunHasSetUpGoesWhole(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`git config --global protocol.file.allow always; git init -q ~/lib; git -C ~/lib commit -qm lib --allow-empty
			git submodule -q add ~/lib lib; git commit -qm submodule; git submodule -q deinit lib; rm -rf .git/modules`)
		w.Said("git submodule -q update --init")
		w.Project("restore", "--all")
		w.Review("discard", "--all")
		e2e.WantText(t, w.Sh("test ! -e .git/modules/lib; git submodule -q update --init; git -C lib remote"), "origin")
	})
}
