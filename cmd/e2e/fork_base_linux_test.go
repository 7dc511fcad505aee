package e2e

import "testing"

// newForkOf forks a repository that has committed a and b, of 20 lines each, after the user has run a script in it.
func newForkOf(t *testing.T, script string) *world {
	t.Helper()
	need(t, "git")
	w := newOrdinaryWorld(t)
	w.sh(`git config --global user.name A; git config --global user.email a@example.com; git config --global protocol.file.allow always
		git init -q -b main ~/code/app; cd ~/code/app; seq 20 >a; seq 20 >b; git add .; git commit -qm start`)
	w.dir = w.home + "/code/app"
	w.sh(script + "\nquarters create agent --fork")
	return w
}

func TestAForkTakesBackUncommittedWorkOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	for name, tidy := range map[string]string{"stash": "git stash -qu", "clean": "git reset -q --hard; git clean -qfd"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, `for file in cut gone mode; do seq 20 >$file; done; printf '\0a' >binary; ln -s a link; git add .; git commit -qm more
				echo wip >>b; sed -i 5d cut; rm gone; chmod +x mode; printf '\0b' >binary; ln -sf b link; echo precious >notes; mkdir dir; touch dir/new`)
			w.inFork(layerSpace, "echo fork >>a; git commit -qm fork a; "+tidy)
			const flagged = "~binary? ~cut? +gone? ~link? ~mode?"
			w.wantFork("[fork] -dir/new? -notes? ~a ~b? " + flagged)
			wantMentions(t, w.fork("apply", "--all"), "takes back what you had not committed")
			wantText(t, w.sh("tail -qn1 a b notes; ls dir"), "fork\nwip\nprecious\nnew")
			wantNone(t, w.exits(2, "rm", layerSpace).stderr, "1 commit", "changes to")
			wantNone(t, w.fork("branch"), "a last one")

			w.inFork(layerSpace, "sed -i 's/^12$/fork/' b cut")
			w.wantFork("[fork] -dir/new? -notes? ~b? " + flagged)
			w.fork("apply", "b", "dir")
			w.inFork(layerSpace, "echo more >>b")
			w.wantFork("[fork] -notes? ~b " + flagged)
		})
	}
}

func TestAForkThatBuildsOnUncommittedWorkIsNotFlagged(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, `git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
		printf '*.txt text eol=crlf\n*.rot filter=rot\n' >.gitattributes; printf '1\r\n2\r\n' >w.txt; echo plain >x.rot; git add .; git commit -qm more
		echo wip >>b; printf 'wip\r\n' >>w.txt; seq 9 | tee notes replaced >staged; git add staged; echo wip >>staged`)
	w.inFork(layerSpace, "rm a; sed -i 1d b w.txt notes; echo fork | tee -a b notes >x.rot; git checkout staged; echo fork >replaced")
	w.wantFork("-a ~b ~notes ~replaced? ~staged? ~w.txt ~x.rot")
}

const catchUp = "git fetch -q host; git rebase -q --autostash host/main; "

func TestWhatWasAppliedOutlastsAForksRebase(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	write := func(version string) string { return "sed -i 5s/.*/" + version + "/ a; echo " + version + " >new; " }
	const commit = "git add .; git commit -qm version"
	w.inFork(layerSpace, write("v1")+commit)
	w.fork("apply", "--all")
	w.sh("sed -i 15s/.*/mine/ a; git add .; git commit -qm mine")
	w.inFork(layerSpace, write("v2")+commit)
	w.fork("apply", "--all")
	w.inFork(layerSpace, "git fetch -q host; git rebase -q -X theirs host/main")
	w.wantFork("[version]")
	w.inFork(layerSpace, write("v1"))
	w.wantFork("[version] ~a ~new")
	w.inFork(layerSpace, write("v3"))
	w.fork("apply", "--all")
	wantText(t, w.sh("grep '[a-z]' a; cat new"), "v3\nmine\nv3")

	// A commit that rewords what was applied is the later of the two.
	w.sh(write("reworded") + "git commit -qam reworded")
	w.inFork(layerSpace, "git fetch -q host; git reset -q --hard host/main")
	w.sh(write("again"))
	w.wantFork("")

	// An apply that takes an earlier one back is later than the commit of that.
	w.sh("git checkout -q .")
	w.inFork(layerSpace, write("v4"))
	w.fork("apply", "--all")
	w.sh("git commit -qam v4")
	w.inFork(layerSpace, write("reworded"))
	w.fork("apply", "--all")
	w.inFork(layerSpace, catchUp+write("v5"))
	w.wantFork("~a ~new")
}

func TestUncommittedWorkStaysTheUsersThroughAForksRebase(t *testing.T) {
	t.Parallel()
	for since, want := range map[string]string{"15": "two", "reworded": "two\nreworded", "wip": "two\nwip"} {
		t.Run(since, func(t *testing.T) {
			t.Parallel()
			w := newForkOf(t, "sed -i 15s/.*/wip/ b")
			w.sh("git checkout -q b; sed -i 2s/.*/two/ b; git commit -qam two; sed -i 15s/.*/" + since + "/ b")
			w.inFork(layerSpace, catchUp+"echo fork >>a")
			w.wantFork("~a")
			w.fork("apply", "--all")
			wantText(t, w.sh("grep '[a-z]' b"), want)
			w.fork("branch")
			wantText(t, w.sh("git diff --name-only main agent"), "a")

			w.sh("sed -i 15s/.*/wip/ b")
			w.inFork(layerSpace, "git checkout -q b")
			w.wantFork("~b?")
			w.sh("git commit -qm wip b")
			w.inFork(layerSpace, catchUp+"sed -i /wip/d b")
			w.wantFork("~b")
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
			w.sh("sed -i s/^2/two/ *.txt; git commit -qam two; sed -i s/^two/second/ w.txt; rm -f ~/ran")
			w.inFork(layerSpace, catchUp+"sed -i s/^15/fork/ v.txt")
			w.wantFork("~v.txt")
			w.fork("apply", "--all")
			wantText(t, w.sh("test ! -e ~/ran; grep -c 'two\\|fork' v.txt; grep -c second w.txt"), "3\n2")
		})
	}
}

func TestAForkTakesInTheUsersSubmoduleCommits(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, `git init -q -b main ../lib; cd ../lib; for v in 0 1 2 3; do echo $v >file; git add .; git commit -qm $v; git tag v$v; done
		cd ../app; git submodule -q add ../lib lib; git -C lib checkout -q v1; git commit -qam lib`)
	for _, version := range []string{"v2", "v0"} {
		w.sh("git -C lib checkout -q " + version + "; git commit -qam bump")
		w.inFork(layerSpace, catchUp+"git submodule -q update")
		w.sh("git -C lib checkout -q v3; git commit -qam again")
		w.wantFork("")
	}
	w.inFork(layerSpace, catchUp+"git submodule -q update; echo fork >lib/file")
	w.wantFork("~lib/file")

	w.sh("echo wip >>lib/file; quarters rm agent --confirm agent; quarters create agent --fork")
	w.inFork(layerSpace, "git submodule -q update --force")
	w.wantFork("~lib/file?")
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
			w.sh("echo mine | tee -a b >m; git add .; git commit -qm mine")
			w.inFork(layerSpace, "echo fork >>a; git commit -qam fork; "+catchUp)
			w.sh(move)
			w.wantFork("[fork] ~a")
			w.sh("git update-ref -d refs/remotes/origin/main; git reflog expire --expire=now --all; git gc -q --prune=now")
			w.wantFork("[fork] ~a")
			w.fork("apply", "--all")
			wantText(t, w.sh("git status --short"), "M a")
		})
	}
}

func TestAForksCommitsStayItsOwnInTheRealRepository(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	w.inFork(layerSpace, "echo fork >>a; git commit -qam fork")
	w.fork("branch")
	w.sh("git branch mine agent; git commit -qm moved --allow-empty")
	wantMentions(t, w.fork("branch"), "1 commit of the fork's")
	w.wantFork("[fork] ~a")
	w.sh("git switch -q mine")
	w.wantFork("")
	wantMentions(t, w.fork("branch"), "1 commit of the fork's")
	w.sh("git switch -q agent; git commit -qm review --allow-empty; git switch -q main")
	w.inFork(layerSpace, "git fetch -q host; git merge -q host/agent")
	w.wantFork("[fork] ~a")
}

func TestAHunkBesideAForksConflictIsNone(t *testing.T) {
	t.Parallel()
	w := newForkOf(t, "")
	w.inFork(layerSpace, "sed -i '2s/.*/fork/; 18s/.*/fork/' a")
	w.sh("sed -i 2s/.*/mine/ a")
	w.forkFails(9, "apply", "a", "--hunk", "1")
	wantNone(t, w.fork("apply", "a", "--hunk", "2"), "conflict")
	wantText(t, w.sh("grep '[a-z]' a"), "mine\nfork")
}
