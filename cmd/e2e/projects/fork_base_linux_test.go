package projects

import (
	"testing"

	"example.com/quarters/cmd/e2e"
)

// newForkOf forks a repository that has committed a and b, of 20 lines each, after the user has run a script in it.
func newForkOf(t *testing.T, script string) *e2e.World {
	t.Helper()
	e2e.Need(t, "git")
	w := e2e.NewOrdinaryWorld(t)
	w.Sh(`git config --global user.name A; git config --global user.email a@example.com; git config --global protocol.file.allow always
		git init -q -b main ~/code/app; cd ~/code/app; seq 20 >a; seq 20 >b; git add .; git commit -qm start`)
	w.Dir = w.Home + "/code/app"
	w.Sh(script + "\nquarters create agent --fork")
	return w
}

func TestAForkTakesBackUncommittedWorkOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	for name, tidy := range map[string]string{"stash": "git stash -qu", "clean": "git reset -q --hard; git clean -qfd"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, `for file in cut gone mode; do seq 20 >$file; done; printf '\0a' >binary; ln -s a link; git add .; git commit -qm more
				echo wip >>b; sed -i 5d cut; rm gone; chmod +x mode; printf '\0b' >binary; ln -sf b link; echo precious >notes; mkdir dir; touch dir/new`)
			w.InFork(e2e.LayerSpace, "echo fork >>a; git commit -qm fork a; "+tidy)
			const flagged = "~binary? ~cut? +gone? ~link? ~mode?"
			wantFork(w, "[fork] -dir/new? -notes? ~a ~b? "+flagged)
			e2e.WantMentions(t, fork(w, "apply", "--all"), "takes back what you had not committed")
			e2e.WantText(t, w.Sh("tail -qn1 a b notes; ls dir"), "fork\nwip\nprecious\nnew")
			e2e.WantNone(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "1 commit", "changes to")
			e2e.WantNone(t, fork(w, "branch"), "a last one")

			w.InFork(e2e.LayerSpace, "sed -i 's/^12$/fork/' b cut")
			wantFork(w, "[fork] -dir/new? -notes? ~b? "+flagged)
			fork(w, "apply", "b", "dir")
			w.InFork(e2e.LayerSpace, "echo more >>b")
			wantFork(w, "[fork] -notes? ~b "+flagged)
		})
	}
}

func TestAForkThatBuildsOnUncommittedWorkIsNotFlagged(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, `git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
		printf '*.txt text eol=crlf\n*.rot filter=rot\n' >.gitattributes; printf '1\r\n2\r\n' >w.txt; echo plain >x.rot; git add .; git commit -qm more
		echo wip >>b; printf 'wip\r\n' >>w.txt; seq 9 | tee notes replaced >staged; git add staged; echo wip >>staged`)
	w.InFork(e2e.LayerSpace, "rm a; sed -i 1d b w.txt notes; echo fork | tee -a b notes >x.rot; git checkout staged; echo fork >replaced")
	wantFork(w, "-a ~b ~notes ~replaced? ~staged? ~w.txt ~x.rot")
}

const catchUp = "git fetch -q host; git rebase -q --autostash host/main; "

func TestWhatWasAppliedOutlastsAForksRebase(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	write := func(version string) string { return "sed -i 5s/.*/" + version + "/ a; echo " + version + " >new; " }
	const commit = "git add .; git commit -qm version"
	w.InFork(e2e.LayerSpace, write("v1")+commit)
	fork(w, "apply", "--all")
	w.Sh("sed -i 15s/.*/mine/ a; git add .; git commit -qm mine")
	w.InFork(e2e.LayerSpace, write("v2")+commit)
	fork(w, "apply", "--all")
	w.InFork(e2e.LayerSpace, "git fetch -q host; git rebase -q -X theirs host/main")
	wantFork(w, "[version]")
	w.InFork(e2e.LayerSpace, write("v1"))
	wantFork(w, "[version] ~a ~new")
	w.InFork(e2e.LayerSpace, write("v3"))
	fork(w, "apply", "--all")
	e2e.WantText(t, w.Sh("grep '[a-z]' a; cat new"), "v3\nmine\nv3")

	// A commit that rewords what was applied is the later of the two.
	w.Sh(write("reworded") + "git commit -qam reworded")
	w.InFork(e2e.LayerSpace, "git fetch -q host; git reset -q --hard host/main")
	w.Sh(write("again"))
	wantFork(w, "")

	// An apply that takes an earlier one back is later than the commit of that.
	w.Sh("git checkout -q .")
	w.InFork(e2e.LayerSpace, write("v4"))
	fork(w, "apply", "--all")
	w.Sh("git commit -qam v4")
	w.InFork(e2e.LayerSpace, write("reworded"))
	fork(w, "apply", "--all")
	w.InFork(e2e.LayerSpace, catchUp+write("v5"))
	wantFork(w, "~a ~new")
}

func TestUncommittedWorkStaysTheUsersThroughAForksRebase(t *testing.T) {
	t.Parallel()
	for since, want := range map[string]string{"15": "two", "reworded": "two\nreworded", "wip": "two\nwip"} {
		t.Run(since, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, "sed -i 15s/.*/wip/ b")
			w.Sh("git checkout -q b; sed -i 2s/.*/two/ b; git commit -qam two; sed -i 15s/.*/" + since + "/ b")
			w.InFork(e2e.LayerSpace, catchUp+"echo fork >>a")
			wantFork(w, "~a")
			fork(w, "apply", "--all")
			e2e.WantText(t, w.Sh("grep '[a-z]' b"), want)
			fork(w, "branch")
			e2e.WantText(t, w.Sh("git diff --name-only main agent"), "a")

			w.Sh("sed -i 15s/.*/wip/ b")
			w.InFork(e2e.LayerSpace, "git checkout -q b")
			wantFork(w, "~b?")
			w.Sh("git commit -qm wip b")
			w.InFork(e2e.LayerSpace, catchUp+"sed -i /wip/d b")
			wantFork(w, "~b")
		})
	}
}

func TestAForksRebaseTakesInFilesAsGitChecksThemOut(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]string{
		"eol":      "echo '*.txt text eol=crlf' >.gitattributes",
		"autocrlf": "git config core.autocrlf true",
		"filter":   "echo '*.txt filter=zip' >.gitattributes; git config --global filter.zip.clean 'gzip -n'; git config --global filter.zip.smudge 'touch ~/ran; gunzip'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, setUp+"; seq 20 | tee v.txt >w.txt; git add .; git commit -qm text; rm *.txt; git checkout -q .")
			w.Sh("sed -i s/^2/two/ *.txt; git commit -qam two; sed -i s/^two/second/ w.txt; rm -f ~/ran")
			w.InFork(e2e.LayerSpace, catchUp+"sed -i s/^15/fork/ v.txt")
			wantFork(w, "~v.txt")
			fork(w, "apply", "--all")
			e2e.WantText(t, w.Sh("test ! -e ~/ran; grep -c 'two\\|fork' v.txt; grep -c second w.txt"), "3\n2")
		})
	}
}

func TestAForkTakesInTheUsersSubmoduleCommits(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, `git init -q -b main ../lib; cd ../lib; for v in 0 1 2 3; do echo $v >file; git add .; git commit -qm $v; git tag v$v; done
		cd ../app; git submodule -q add ../lib lib; git -C lib checkout -q v1; git commit -qam lib`)
	for _, version := range []string{"v2", "v0"} {
		w.Sh("git -C lib checkout -q " + version + "; git commit -qam bump")
		w.InFork(e2e.LayerSpace, catchUp+"git submodule -q update")
		w.Sh("git -C lib checkout -q v3; git commit -qam again")
		wantFork(w, "")
	}
	w.InFork(e2e.LayerSpace, catchUp+"git submodule -q update; echo fork >lib/file")
	wantFork(w, "~lib/file")

	w.Sh("echo wip >>lib/file; quarters rm agent --confirm agent; quarters create agent --fork")
	w.InFork(e2e.LayerSpace, "git submodule -q update --force")
	wantFork(w, "~lib/file?")
}

func TestWhatAForkHasFetchedStaysTheUsers(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]string{
		"switch": "git switch -qc old HEAD~1",
		"amend":  "sed -i s/mine/amended/ b m; git commit -qam amended --amend",
		"reset":  "git update-ref refs/remotes/origin/main HEAD; git reset -q --hard HEAD~1",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, "")
			w.Sh("echo mine | tee -a b >m; git add .; git commit -qm mine")
			w.InFork(e2e.LayerSpace, "echo fork >>a; git commit -qam fork; "+catchUp)
			w.Sh(move)
			wantFork(w, "[fork] ~a")
			w.Sh("git update-ref -d refs/remotes/origin/main; git reflog expire --expire=now --all; git gc -q --prune=now")
			wantFork(w, "[fork] ~a")
			fork(w, "apply", "--all")
			e2e.WantText(t, w.Sh("git status --short"), "M a")
		})
	}
}

func TestAForksCommitsStayItsOwnInTheRealRepository(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	w.InFork(e2e.LayerSpace, "echo fork >>a; git commit -qam fork")
	fork(w, "branch")
	w.Sh("git branch mine agent; git commit -qm moved --allow-empty")
	e2e.WantMentions(t, fork(w, "branch"), "1 commit of the fork's")
	wantFork(w, "[fork] ~a")
	w.Sh("git switch -q mine")
	wantFork(w, "")
	e2e.WantMentions(t, fork(w, "branch"), "1 commit of the fork's")
	w.Sh("git switch -q agent; git commit -qm review --allow-empty; git switch -q main")
	w.InFork(e2e.LayerSpace, "git fetch -q host; git merge -q host/agent")
	wantFork(w, "[fork] ~a")
}

func TestAHunkBesideAForksConflictIsNone(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	w.InFork(e2e.LayerSpace, "sed -i '2s/.*/fork/; 18s/.*/fork/' a")
	w.Sh("sed -i 2s/.*/mine/ a")
	forkFails(w, 9, "apply", "a", "--hunk", "1")
	e2e.WantNone(t, fork(w, "apply", "a", "--hunk", "2"), "conflict")
	e2e.WantText(t, w.Sh("grep '[a-z]' a"), "mine\nfork")
}
