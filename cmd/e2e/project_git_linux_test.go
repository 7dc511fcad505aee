package e2e

import "testing"

func TestARestoreLeavesOtherWorkTreesAlone(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git worktree add -q ../fix; git worktree add -q inner")
		shell := w.shellIn(layerSpace)
		shell.ask("rm README; echo")
		w.sh(`cd ../fix; echo 1 >one; git add one; git commit -qm one; git tag -am mine mine; git switch -qc side; git commit -q --allow-empty -m side; git switch -q fix
			echo 2 >>one; git stash -q; echo 3 >three; git add three; git worktree add -q ../third; echo mine >../app/inner/draft`)
		shell.end()
		wantText(t, w.rows(), "-README +.git/refs/heads/side? +.git/refs/tags/mine? +inner/draft?")
		const theirs = "cd ../fix; " + gitState + "; git worktree list; git reflog; git -C ../third status -s; cat ../app/inner/draft"
		before := w.sh(theirs)
		said := w.project("restore", "--all")
		wantText(t, w.sh(theirs+"; cat ../app/README"), before+"read me")

		w.goBackRegardless(said)
		wantText(t, w.sh("cd ../fix; git fsck --no-dangling; git log -1 --format=%s; git status -s; git stash list | wc -l; git -C ../third log -1 --format=%s"), "one\nA  three\n2\none")
	})
}

func TestARunThatOnlyLooksIsIdleWhileTheUserCommitsElsewhere(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git worktree add -q ../fix; git clone -q . ../remote; git remote add origin ../remote; git fetch -q")
		w.said("rm README")
		shell := w.shellIn(layerSpace)
		shell.ask("touch main.go; git status >/dev/null; echo")
		w.sh("git -C ../remote commit -q --allow-empty -m theirs; cd ../fix; git commit -q --allow-empty -m mine; git fetch -q")
		shell.end()
		wantText(t, w.rows(), "-README")
	})
}

func TestEachBranchAndTagIsARow(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git tag -am one v1; git branch a; git clone -q . ../remote; git remote add origin ../remote; git fetch -q; git pack-refs --all; git branch loose")
		before := w.filesIn("code/app")
		w.said(`git commit -qam 'by the run'; git tag -d v1; git tag v2; git branch -f wip; git branch -qD a loose; git branch a/b
			git update-ref -d refs/remotes/origin/main; git switch -qc agent`)
		wantText(t, w.rows(), "-.git/refs/heads/a -.git/refs/heads/loose -.git/refs/tags/v1 ~.git/HEAD ~.git/index +.git/refs/heads/a/b +.git/refs/heads/agent "+
			"~.git/refs/heads/main ~.git/refs/heads/wip ~.git/refs/remotes +.git/refs/tags/v2")
		wantMentions(t, w.project(), "branch main moved from", "1 commit would leave it", "by the run", "tag v1 lost")

		w.project("restore", ".git/refs/tags/v1")
		wantText(t, w.sh("git tag; git branch --show-current"), "v1\nv2\nagent")
		// HEAD and the index go with their branch.
		w.project("restore", ".git/refs/heads/main")
		wantText(t, w.sh("git branch --show-current; git status -s; git log -1 --format=%s wip"), "main\n M main.go\n?? notes/\nby the run")
		w.project("restore", "--all")
		sameTree(t, "the project", before, w.filesIn("code/app"))
		wantMentions(t, w.sh("git reflog main"), "quarters: restore", "by the run")
		w.sh("git switch -q a; git commit -q --allow-empty -m works")
	})
}

func TestARemoteTrackingBranchThatMovedStays(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git update-ref refs/remotes/origin/main HEAD")
		w.said("git commit -qam pushed; git update-ref refs/remotes/origin/main HEAD")
		w.sh("git status >/dev/null; touch README; git status >/dev/null")
		w.project("restore", "--all")
		wantText(t, w.sh("git log -1 --format=%s main; git log -1 --format=%s origin/main"), "first\npushed")
	})
}

func TestACommitOnTopOfARunsIsAConflict(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("git commit -qam run; rm .env")
		w.sh("git commit -q --allow-empty -m mine")
		wantText(t, w.rows(), "-.env ~.git/index(x) ~.git/refs/heads/main(x)")
		w.exits(9, "project", layerSpace, "restore", "--all", "--merge")
		w.project("restore", ".env")
		wantText(t, w.sh("git log -1 --format=%s; cat .env"), "mine\nPORT=8080")
	})
}

func TestLostObjectsStashesAndReflogEntriesComeBackBesideLaterOnes(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git switch -q wip; git commit -q --allow-empty -m only-on-wip; git switch -q main")
		w.said("git stash clear; git branch -qD wip; git reflog expire --expire=now --all; git gc -q --prune=now")
		w.sh("echo later >>README; git stash push -q -m later README; git commit -q --allow-empty -m later; git gc -q --prune=now")
		w.project("restore", "--all")
		wantText(t, w.sh("git fsck --no-dangling; git log -1 --format=%s wip; git log -1 --format=%s; git stash show -p 0 | tail -1; git stash show -p 1 | tail -1"),
			"only-on-wip\nlater\n+later\n+stashed")
		wantMentions(t, w.sh("git reflog"), "only-on-wip", "commit: later")

		// Objects stay even so, since something may have been built on them.
		kept := w.sh("git rev-parse wip")
		w.project("undo")
		wantText(t, w.sh("git stash list | wc -l; git branch --list wip; git cat-file -t "+kept), "1\ncommit")
	})
}

func TestOtherWorkTreesWorkAgainAfterARunHasEmptiedTheRepository(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git worktree add -q ../fix; git worktree add -q ../run; cd ../fix; echo staged >staged; git add staged")
		for _, top := range []string{"app", "run"} {
			before := w.filesIn("code")
			w.dir = w.home + "/code/" + top
			w.said(`cd "$(git rev-parse --git-common-dir)"; rm -rf HEAD index logs objects refs worktrees`)
			w.project("restore", "--all")
			sameTree(t, "after a run in "+top, before, w.filesIn("code"))
		}
	})
}

func TestABranchThatIsCheckedOutElsewhereIsLeftAloneAndNamed(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git worktree add -q ../fix; git -C ../fix commit -q --allow-empty -m mine")
		w.said("git update-ref refs/heads/fix main")
		wantMentions(t, w.project("restore", "--all"), "is checked out in ~/code/fix", "git reset --soft")
		w.exits(9, "project", layerSpace, "restore", ".git/refs/heads/fix")
		wantText(t, w.sh("git log -1 --format=%s fix"), "first")
	})
}

func TestAnUndoKeepsWhatWasStagedSinceTheRestore(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("git commit -qam run")
		w.project("restore", "--all")
		w.sh("sleep 0.02; git add notes")
		wantMentions(t, w.exits(9, "project", layerSpace, "undo").stderr, ".git/index")
		w.sh("git reset -q")
		w.project("undo")
		wantText(t, w.sh("git log -1 --format=%s; git status -s"), "run\n?? notes/")
	})
}

func TestARepositoryThatARunMadeGoesOnlyIfNoOneHasUsedItSince(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("git clone -q . unused; git clone -q . used")
		w.sh("touch unused/README; git -C unused status >/dev/null; git -C used commit -q --allow-empty -m mine")
		refusal := w.exits(9, "project", layerSpace, "restore", "--all").stderr
		w.project("restore", "unused")
		w.goBackRegardless(refusal)
		wantText(t, w.sh("test ! -e unused; git -C used log -1 --format=%s"), "mine")
	})
}
