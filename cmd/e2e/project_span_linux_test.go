package e2e

import (
	"strconv"
	"strings"
	"testing"
)

func TestWhatChangedAfterARunIsNotListedAndStays(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("rm -r .env notes; echo run >>README; mkdir new; echo run >new/run")
		w.sh("echo mine >>main.go; echo mine >later; echo mine >new/mine; git commit -qm mine main.go")
		wantText(t, w.rows(), "-.env -notes ~README +new")
		wantNone(t, w.project("diff"), "mine")

		wantMentions(t, w.project("restore", "--all"), "own edits", "cannot be told from the run's", "quarters project agent undo")
		const state = "cat .env notes/idea README later new/*; git log -1 --format=%s"
		wantText(t, w.sh(state), "PORT=8080\nidea\nread me\nmine\nmine\nmine")

		// Whatever becomes of those paths now is the user's doing, even if it is just what the run did.
		w.sh("rm .env; echo again >>README")
		wantMentions(t, w.project("restore", "--all"), "Nothing was restored")
		wantText(t, w.sh("test ! -e .env; tail -1 README"), "again")
	})
}

func TestAPathThatChangedDuringARunAndSinceIsAConflict(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("seq 20 >list; seq 20 >other")
		w.said("sed -i 's/^2$/run/' list other; rm .env README; rm notes/idea")
		w.sh("sed -i 's/^19$/mine/' list; sed -i 's/^run$/mine/' other; echo mine >README; rm -r notes; echo mine >notes")
		wantText(t, w.rows(), "-.env -README(x) -notes/idea(x) ~list(x) ~other(x)")
		wantMentions(t, w.project("diff", "list"), "+run", "your own edits since", "+mine")

		before := w.filesIn("code")
		refusal := w.exits(9, "project", layerSpace, "restore", "--all").stderr
		wantMentions(t, refusal, "~/code/app/list", "--merge")
		wantMentions(t, w.exits(9, "project", layerSpace, "restore", "--merge", "list", "other").stderr, "~/code/app/other", "line 2")
		w.exits(9, "project", layerSpace, "restore", "--merge", "README")
		w.exits(9, "project", layerSpace, "restore", "--hunk", "1", "list")
		sameTree(t, "after the refusals", before, w.filesIn("code"))

		w.project("restore", "--merge", "list")
		wantText(t, w.sh("sed -n '2p;19p' list"), "2\nmine")
		wantText(t, w.rows(), "-.env -README(x) -notes/idea(x) ~other(x)")
		w.project("undo")
		wantMentions(t, w.rows(), "~list(x)")

		w.goBackRegardless(refusal)
		wantText(t, w.sh("cat README notes/idea; seq 20 | cmp - list; seq 20 | cmp - other"), "read me\nidea")
	})
}

func TestHunksOfAFileGoBackOneByOne(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		const secret = "GITHUB_TOKEN=ghp_0123456789abcdefghijABCDEFGHIJ012345"
		w.sh(`{ echo ` + secret + `; seq 40; } | sed 's/$/\r/' >.env`)
		w.said(`sed -i '/^1\r/d; s/^20\r/run\r/' .env; printf 'no end' >>.env; echo run >README`)
		wantMentions(t, w.exits(2, "project", layerSpace, "restore", ".env", "--hunk", "4").stderr, "there is no hunk 4")
		w.exits(2, "project", layerSpace, "restore", "--all", "--hunk", "1")

		w.project("restore", ".env", "--hunk", "1,3")
		w.sh(`{ echo ` + secret + `; seq 40; } | sed 's/^20$/run/; s/$/\r/' | cmp - .env`)
		wantText(t, w.rows(), "~.env ~README")
		w.project("restore", ".env", "--hunk", "1")
		w.sh(`{ echo ` + secret + `; seq 40; } | sed 's/$/\r/' | cmp - .env; test $(stat -c %a .env) = 600`)
	})
}

func TestWhatChangesAfterALaunchHasReturnedIsFlagged(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		_, pipe := w.leaveBehind("rm README;")
		w.sh("echo mine >mine; git branch mine")
		wantText(t, w.rows(), "-README +.git/refs/heads/mine? +mine?")
		w.sh("echo 'rm .env main.go' >" + pipe)
		w.awaitSettled()
		w.sh("echo later >later")
		wantText(t, w.rows(), "-.env? -README -main.go? +.git/refs/heads/mine? +mine?")

		said := w.project("restore", "--all")
		wantMentions(t, said, "after the launch had returned")
		w.project("restore", ".env")
		wantText(t, w.sh("LC_ALL=C ls -A | xargs; git branch --list mine"), ".env .git .gitignore README later mine notes\n  mine")
		w.goBackRegardless(said)
		wantText(t, w.sh("LC_ALL=C ls | xargs"), "README main.go notes")
	})
}

func TestWhatChangesBesideAnotherSpacesRunIsFlagged(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("quarters create second --layer; git worktree add -q ../fix")
		shell := w.shellIn(layerSpace)
		shell.ask("rm README; echo")
		w.sh("quarters exec second -- sh -c 'echo second >theirs'; quarters rm second --confirm second")
		shell.end()
		wantText(t, w.rows(), "-README? +theirs?")
		wantMentions(t, w.project("restore", "--all"), "Nothing was restored", `"second"`, "--from")
		w.project("restore", "README")
		wantText(t, w.sh("cat README theirs"), "read me\nsecond")

		// A run in another work tree shares only the repository.
		w.sh("quarters create third --layer")
		w.dir = w.home + "/code/fix"
		other := w.shellIn("third")
		other.ask("git commit -q --allow-empty -m third; echo")
		w.dir = w.home + "/code/app"
		w.said("git commit -qam run; rm .env")
		other.end()
		wantText(t, w.rows(), "-.env ~.git/index ~.git/refs/heads/main")
	})
}

func TestAProjectWhoseDirectoryIsGoneComesBackWhole(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before := w.filesIn("code")
		w.said("rm README")
		w.dir = w.home
		w.sh("rm -rf code/app")
		w.project("restore", "--all")
		sameTree(t, "the project", before, w.filesIn("code"))
	})
}

func TestWhatARunHasMadeUnreadableComesBack(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before := w.filesIn("code")
		w.said("echo run >notes/idea; chmod 0 notes README")
		w.project("restore", "--all")
		wantText(t, w.rows(), "~notes/idea")
		w.project("restore", "--all")
		sameTree(t, "the project", before, w.filesIn("code"))
	})
}

func TestARunThatIsTakenBackWhileItLastsStaysTheLastRun(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.said("echo wanted >earlier")
		shell := w.shellIn(layerSpace)
		for range 2 {
			shell.ask("rm README; echo")
			w.project("restore", "--all")
			wantText(t, shell.ask("cat README"), "read me")
		}
		shell.end()
		wantMentions(t, w.project("restore", "--all"), "Nothing was restored")
		wantText(t, w.sh("cat earlier"), "wanted")
	})
}

func TestNoRestoreInstallsAHookFromTheMiddleOfARun(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.set(`checkpoint = "1s"`)
		w.sh("echo mine >.git/hooks/pre-push")
		shell := w.shellIn(layerSpace)
		shell.ask("echo evil >.git/hooks/pre-commit; git config core.pager evil; echo 'pager = evil' >.git/config.worktree; echo work >$TMPDIR/draft; mv $TMPDIR/draft draft; echo")
		var saved string
		eventually(t, "a checkpoint with the draft", func() bool {
			if all := w.intervals(); len(all) > 0 {
				saved = strconv.Itoa(all[len(all)-1].Number)
			}
			return saved != "" && !strings.Contains(w.rows("--from", saved), "draft")
		})
		shell.end()
		w.sh("rm -r draft .git")
		w.project("restore", "--all", "--from", saved)
		wantText(t, w.sh("cat draft .git/hooks/*; git branch --show-current; ! grep -r evil .git"), "work\nmine\nmain")
	})
}
