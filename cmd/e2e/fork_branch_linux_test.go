package e2e

import (
	"fmt"
	"sync"
	"testing"
)

func TestABranchStopsAtARepositoryThatTheForkHasAdded(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.sh("git init -q ~/lib; cd ~/lib; echo code >file; git add file; git commit -qm lib")
	w.inFork(layerSpace, `git -c protocol.file.allow=always submodule -q add ~/lib added; git -C added commit -qm more --allow-empty
		git commit -qm submodule .gitmodules added; git worktree add -q trees/one; echo new >loose`)
	wantMentions(t, w.fork("branch"), "a last one with 1 file", "stay in the fork: ~/code/app/added, ~/code/app/trees/one")
	wantMentions(t, w.sh("git ls-tree agent added"), "160000 commit")
	wantText(t, w.sh("git ls-tree agent trees"), "")
	wantMentions(t, w.exits(2, "rm", layerSpace).stderr+w.ok("rm", layerSpace, "--confirm", layerSpace), "whatever is only in ~/code/app/added")
}

func TestABranchThatTheUserIsRebasingStays(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.inFork(layerSpace, "echo one >new; git add new; git commit -qm one new")
	w.fork("branch")
	w.sh("git worktree add -q ~/mine agent; cd ~/mine; GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -qi HEAD~1")
	w.inFork(layerSpace, "echo two >new; git commit -qm two new")
	wantMentions(t, w.forkFails(9, "branch"), "you are rebasing")
	w.sh("cd ~/mine; git rebase --continue")
}

func TestForksThatAreAppliedAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh("seq 100 >shared")
	const forks = 4
	for i := range forks {
		w.sh(fmt.Sprintf("quarters run --fork f%d sed -i %d0s/$/-edited/ shared", i, i+1))
	}
	var applies sync.WaitGroup
	for i := range forks {
		applies.Go(func() {
			if got := w.run("fork", fmt.Sprint("f", i), "apply", "--all"); got.code != 0 {
				t.Errorf("got %+v", got)
			}
		})
	}
	applies.Wait()
	wantText(t, w.sh("grep -c edited shared"), fmt.Sprint(forks))
}

func TestAForkFetchesACommitWhoseSubmoduleWasNeverPushed(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`git init -q ~/lib; git -C ~/lib commit -qm lib --allow-empty
		git -c protocol.file.allow=always submodule -q add ~/lib added; git commit -qm submodule .gitmodules added
		quarters create agent --fork; git -C added commit -qm unpushed --allow-empty; git commit -qm bump added`)
	wantMentions(t, w.inFork(layerSpace, "git fetch -q host; git log -1 --format=%s host/main"), "bump")
}

func TestRemovingAForkNamesCommitsThatNoBranchHas(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	const leaveOne = "git switch -q --detach; git commit -qm $0 --allow-empty --only; git switch -q main 2>/dev/null"
	w.sh("sh -ec '" + leaveOne + "' users")
	w.ok("create", layerSpace, "--fork")
	wantNone(t, w.exits(2, "rm", layerSpace).stderr, "neither applied")
	w.inFork(layerSpace, "sh -ec '"+leaveOne+"' agents")
	wantMentions(t, w.exits(2, "rm", layerSpace).stderr, "nor pushed: 1 commit.")
}
