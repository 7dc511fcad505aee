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
