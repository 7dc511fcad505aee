package projects

import (
	"fmt"
	"sync"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestABranchStopsAtARepositoryThatTheForkHasAdded(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.Sh("git init -q ~/lib; cd ~/lib; echo code >file; git add file; git commit -qm lib")
	w.InFork(e2e.LayerSpace, `git -c protocol.file.allow=always submodule -q add ~/lib added; git -C added commit -qm more --allow-empty
		git commit -qm submodule .gitmodules added; git worktree add -q trees/one; echo new >loose`)
	e2e.WantMentions(t, fork(w, "branch"), "a last one with 1 file", "stay in the fork: ~/code/app/added, ~/code/app/trees/one")
	e2e.WantMentions(t, w.Sh("git ls-tree agent added"), "160000 commit")
	e2e.WantText(t, w.Sh("git ls-tree agent trees"), "")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr+w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace), "whatever is only in ~/code/app/added")
}

func TestABranchThatTheUserIsRebasingStays(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "echo one >new; git add new; git commit -qm one new")
	fork(w, "branch")
	w.Sh("git worktree add -q ~/mine agent; cd ~/mine; GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -qi HEAD~1")
	w.InFork(e2e.LayerSpace, "echo two >new; git commit -qm two new")
	e2e.WantMentions(t, forkFails(w, 9, "branch"), "you are rebasing")
	w.Sh("cd ~/mine; git rebase --continue")
}

func TestForksThatAreAppliedAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("seq 100 >shared")
	const forks = 4
	for i := range forks {
		w.Sh(fmt.Sprintf("quarters run --fork f%d sed -i %d0s/$/-edited/ shared", i, i+1))
	}
	var applies sync.WaitGroup
	for i := range forks {
		applies.Go(func() {
			if got := w.Run("fork", fmt.Sprint("f", i), "apply", "--all"); got.Code != 0 {
				t.Errorf("got %+v", got)
			}
		})
	}
	applies.Wait()
	e2e.WantText(t, w.Sh("grep -c edited shared"), fmt.Sprint(forks))
}

func TestAForkFetchesACommitWhoseSubmoduleWasNeverPushed(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`git init -q ~/lib; git -C ~/lib commit -qm lib --allow-empty
		git -c protocol.file.allow=always submodule -q add ~/lib added; git commit -qm submodule .gitmodules added
		quarters create agent --fork; git -C added commit -qm unpushed --allow-empty; git commit -qm bump added`)
	e2e.WantMentions(t, w.InFork(e2e.LayerSpace, "git fetch -q host; git log -1 --format=%s host/main"), "bump")
}

func TestRemovingAForkNamesCommitsThatNoBranchHas(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	const leaveOne = "git switch -q --detach; git commit -qm $0 --allow-empty --only; git switch -q main 2>/dev/null"
	w.Sh("sh -ec '" + leaveOne + "' users")
	w.OK("create", e2e.LayerSpace, "--fork")
	e2e.WantNone(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "neither applied")
	w.InFork(e2e.LayerSpace, "sh -ec '"+leaveOne+"' agents")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "nor pushed: 1 commit.")
}
