package projects

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestAForkThatHasStoppedHalfwayBringsNothingUnasked(t *testing.T) {
	t.Parallel()
	const commits = "sed -i 2s/2/fork/ long; git commit -qm one long; echo two >two; git add two; git commit -qm two two; git fetch -q host; "
	for name, c := range map[string]struct{ script, said string }{
		"rebase":    {commits + "refused git rebase host/main", "in the middle of a rebase"},
		"merge":     {commits + "refused git merge host/main", "in the middle of a merge"},
		"no marker": {commits + "GIT_SEQUENCE_EDITOR='sed -i 1s/^pick/edit/' git rebase -qi HEAD~2", "in the middle of a rebase"},
		"stash":     {"sed -i 2s/2/fork/ long; git stash -q; git pull -q host main; refused git stash pop", "has yet to resolve a conflict in ~/code/app/long"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := e2e.NewForkWorld(t)
			w.Sh("git add -A; git commit -qm all; quarters create agent --fork; sed -i 2s/2/user/ long; git commit -qam user")
			w.InFork(e2e.LayerSpace, c.script)
			e2e.WantMentions(t, fork(w, "apply", "--all"), "Nothing was applied")
			e2e.WantMentions(t, forkFails(w, 9, "branch"), c.said)
			e2e.WantText(t, w.Sh("git status --short; git branch --list agent"), "")
		})
	}
}

func TestABranchSaysWhatItHasLost(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "for n in one two; do echo $n >$n; git add $n; git commit -qm $n $n; done; echo loose >loose")
	fork(w, "branch")
	w.Sh("echo mine >mine; git add mine; git commit -qm mine mine")
	w.InFork(e2e.LayerSpace, "git fetch -q host; git rebase -q --autostash host/main")
	e2e.WantNone(t, fork(w, "branch"), "lost")
	e2e.WantMentions(t, w.OnTerminal("quarters fork agent list"), "It has been brought over as the branch agent")
	was := w.Sh("git rev-parse agent")
	w.InFork(e2e.LayerSpace, "git reset -q --keep HEAD~1")
	e2e.WantMentions(t, fork(w, "branch"), "It has lost 1 commit", was[:12])
}

func TestABranchLeavesOutWhatGitIsToldToPassOver(t *testing.T) {
	t.Parallel()
	for _, mark := range []string{"--skip-worktree", "--assume-unchanged", "--split-index --skip-worktree", "--index-version 4 --skip-worktree"} {
		t.Run(mark, func(t *testing.T) {
			w := e2e.NewForkWorld(t)
			w.Sh("git update-index " + mark + " long; sed -i 1s/1/private/ long; quarters create agent --fork")
			w.InFork(e2e.LayerSpace, "echo 31 >>long; echo new >new")
			e2e.WantMentions(t, fork(w, "branch"), "only as the fork committed them: ~/code/app/long")
			e2e.WantText(t, w.Sh("git diff --name-only main agent"), "new")
			e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "changes to ~/code/app/long")
		})
	}
}

func TestNoBranchIsMadeFromAnIndexThatCannotBeRead(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("git update-index --skip-worktree long; sed -i 1s/1/private/ long; quarters create agent --fork")
	w.InFork(e2e.LayerSpace, "echo 31 >>long; echo damaged >.git/index")
	e2e.WantMentions(t, w.Exits(1, "fork", e2e.LayerSpace, "branch").Stderr, "index", "quarters project agent")
	e2e.WantText(t, w.Sh("git branch --list agent"), "")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "changes to ~/code/app/long")
}

func TestABranchHasTheCommitsThatItNamesInASubmodule(t *testing.T) {
	t.Parallel()
	for _, afterwards := range []string{"git -C lib checkout -q HEAD~1", "git submodule -q deinit -f lib"} {
		w := e2e.NewForkWorld(t)
		w.Sh(`git init -q ~/lib; cd ~/lib; echo one >file; git add file; git commit -qm lib; cd -
			git -c protocol.file.allow=always submodule -q add ~/lib lib; git commit -qam submodule; quarters create agent --fork`)
		w.InFork(e2e.LayerSpace, "echo two >lib/file; git -C lib commit -qam two; git commit -qm bump lib; "+afterwards)
		e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "nor pushed: 1 commit")
		fork(w, "branch")
		e2e.WantText(t, w.Sh("quarters rm agent --confirm agent >/dev/null; git switch -q agent; git submodule -q update --no-fetch; cat lib/file"), "two")
	}
}

func TestALastCommitThatTheUserHasMergedCountsAsApplied(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "echo 1 >new; echo kept >kept; sed -i 5s/5/one/ long")
	for _, edit := range []string{"echo 2 >new; sed -i 5s/one/two/ long", "echo 3 >new; sed -i 5s/two/three/ long"} {
		fork(w, "branch")
		w.Sh("git merge -q --ff-only agent")
		wantFork(w, "")
		e2e.WantMentions(t, fork(w, "branch"), "up to date")
		w.InFork(e2e.LayerSpace, edit)
		wantFork(w, "~long ~new")
	}
	w.InFork(e2e.LayerSpace, "git commit -qm three long")
	fork(w, "branch", "whole")
	e2e.WantText(t, w.Sh("git show whole:kept whole:new"), "kept\n3")
	fork(w, "apply", "--all")
	e2e.WantText(t, w.Sh("sed -n 5p long; cat new kept"), "three\n3\nkept")
}

func TestAForkThatLeavesTheUsersBranchDoesNotUndoIt(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("git commit -qam all; git switch -qc feature; echo mine >mine; sed -i 3s/3/mine/ long; git add mine; git commit -qam feature; quarters create agent --fork")
	w.InFork(e2e.LayerSpace, "git switch -qc fix main; sed -i 20s/20/fixed/ long; echo more >>README; git commit -qam fix")
	wantFork(w, "[fix] -mine? ~README ~long?")
	w.InFork(e2e.LayerSpace, "git rebase -q feature")
	wantFork(w, "[fix] ~README ~long")
}

func TestAForkOfAPartialCloneCatchesUp(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD ~/partial")
	w.Dir = w.Home + "/partial"
	w.Sh(`quarters create agent --fork
		cd ~/code/app; for n in one two; do echo $n >new; git add new; git commit -qm $n new; done
		cd ~/partial; git pull -q; rm -rf ~/code/app`)
	e2e.WantMentions(t, w.InFork(e2e.LayerSpace, "git fetch -q host; git rebase -q host/main; echo has $(cat new)"), "has two")
}

func TestALargeIgnoredFileThatAForkWritesIsListed(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("truncate -s 70M data.iso still.iso; quarters create agent --fork")
	w.InFork(e2e.LayerSpace, "echo trained >>data.iso")
	wantFork(w, "~data.iso?")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "changes to ~/code/app/data.iso")
	fork(w, "apply", "data.iso")
	e2e.WantText(t, w.Sh("tail -c 8 data.iso"), "trained")
	wantFork(w, "")
}

func TestAForkWhoseProjectHasMovedSaysSo(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.Sh("mv ~/code/app ~/code/moved")
	w.Dir = w.Home + "/code/moved"
	e2e.WantMentions(t, w.Run("doctor", e2e.LayerSpace).Stdout, "is no longer at")
	e2e.WantMentions(t, w.Exits(3, "run", "--fork", e2e.LayerSpace, "true").Stderr, "is no longer at")
}

func TestRemovingAForkNamesTheBranchesThatItsListDoesNotShow(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "git switch -qc side; git commit -qm side --allow-empty --only; git switch -q main")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "1 commit (see its other branches: side)")
}

func TestABranchMergesAgainAfterTheForkHasCommittedItsLastCommitsFiles(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "echo 0 >new")
	for _, round := range []string{"1", "2", "3"} {
		fork(w, "branch")
		e2e.WantMentions(t, fork(w, "branch"), "up to date")
		w.Sh("git merge -q --ff-only agent")
		wantFork(w, "")
		w.InFork(e2e.LayerSpace, "echo "+round+" >new; git add new; git commit -qm round new")
		wantFork(w, "[round] ~new")
	}
}
