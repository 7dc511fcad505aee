package projects

import (
	"strconv"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestWhatChangedAfterARunIsNotListedAndStays(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("rm -r .env notes; echo run >>README; mkdir new; echo run >new/run")
		w.Sh("echo mine >>main.go; echo mine >later; echo mine >new/mine; git commit -qm mine main.go")
		e2e.WantText(t, rows(w), "-.env -notes ~README +new")
		e2e.WantNone(t, w.Project("diff"), "mine")

		e2e.WantMentions(t, w.Project("restore", "--all"), "own edits", "cannot be told from the run's", "quarters project agent undo")
		const state = "cat .env notes/idea README later new/*; git log -1 --format=%s"
		e2e.WantText(t, w.Sh(state), "PORT=8080\nidea\nread me\nmine\nmine\nmine")

		// Whatever becomes of those paths now is the user's doing, even if it is just what the run did.
		w.Sh("rm .env; echo again >>README")
		e2e.WantMentions(t, w.Project("restore", "--all"), "Nothing was restored")
		e2e.WantText(t, w.Sh("test ! -e .env; tail -1 README"), "again")
	})
}

func TestAPathThatChangedDuringARunAndSinceIsAConflict(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("seq 20 >list; seq 20 >other")
		w.Said("sed -i 's/^2$/run/' list other; rm .env README; rm notes/idea")
		w.Sh("sed -i 's/^19$/mine/' list; sed -i 's/^run$/mine/' other; echo mine >README; rm -r notes; echo mine >notes")
		e2e.WantText(t, rows(w), "-.env -README(x) -notes/idea(x) ~list(x) ~other(x)")
		e2e.WantMentions(t, w.Project("diff", "list"), "+run", "your own edits since", "+mine")

		before := w.FilesIn("code")
		refusal := w.Exits(9, "project", e2e.LayerSpace, "restore", "--all").Stderr
		e2e.WantMentions(t, refusal, "~/code/app/list", "--merge")
		e2e.WantMentions(t, w.Exits(9, "project", e2e.LayerSpace, "restore", "--merge", "list", "other").Stderr, "~/code/app/other", "line 2")
		w.Exits(9, "project", e2e.LayerSpace, "restore", "--merge", "README")
		w.Exits(9, "project", e2e.LayerSpace, "restore", "--hunk", "1", "list")
		e2e.SameTree(t, "after the refusals", before, w.FilesIn("code"))

		w.Project("restore", "--merge", "list")
		e2e.WantText(t, w.Sh("sed -n '2p;19p' list"), "2\nmine")
		e2e.WantText(t, rows(w), "-.env -README(x) -notes/idea(x) ~other(x)")
		w.Project("undo")
		e2e.WantMentions(t, rows(w), "~list(x)")

		goBackRegardless(w, refusal)
		e2e.WantText(t, w.Sh("cat README notes/idea; seq 20 | cmp - list; seq 20 | cmp - other"), "read me\nidea")
	})
}

func TestHunksOfAFileGoBackOneByOne(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		const secret = "GITHUB_TOKEN=ghp_0123456789abcdefghijABCDEFGHIJ012345"
		w.Sh(`{ echo ` + secret + `; seq 40; } | sed 's/$/\r/' >.env`)
		w.Said(`sed -i '/^1\r/d; s/^20\r/run\r/' .env; printf 'no end' >>.env; echo run >README`)
		e2e.WantMentions(t, w.Exits(2, "project", e2e.LayerSpace, "restore", ".env", "--hunk", "4").Stderr, "there is no hunk 4")
		w.Exits(2, "project", e2e.LayerSpace, "restore", "--all", "--hunk", "1")

		w.Project("restore", ".env", "--hunk", "1,3")
		w.Sh(`{ echo ` + secret + `; seq 40; } | sed 's/^20$/run/; s/$/\r/' | cmp - .env`)
		e2e.WantText(t, rows(w), "~.env ~README")
		w.Project("restore", ".env", "--hunk", "1")
		w.Sh(`{ echo ` + secret + `; seq 40; } | sed 's/$/\r/' | cmp - .env; test $(stat -c %a .env) = 600`)
	})
}

func TestWhatChangesAfterALaunchHasReturnedIsFlagged(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		_, pipe := leaveBehind(w, "rm README;")
		w.Sh("echo mine >mine; git branch mine")
		e2e.WantText(t, rows(w), "-README +.git/refs/heads/mine? +mine?")
		w.Sh("echo 'rm .env main.go' >" + pipe)
		awaitSettled(w)
		w.Sh("echo later >later")
		e2e.WantText(t, rows(w), "-.env? -README -main.go? +.git/refs/heads/mine? +mine?")

		said := w.Project("restore", "--all")
		e2e.WantMentions(t, said, "after the launch had returned")
		w.Project("restore", ".env")
		e2e.WantText(t, w.Sh("LC_ALL=C ls -A | xargs; git branch --list mine"), ".env .git .gitignore README later mine notes\n  mine")
		goBackRegardless(w, said)
		e2e.WantText(t, w.Sh("LC_ALL=C ls | xargs"), "README main.go notes")
	})
}

func TestWhatChangesBesideAnotherSpacesRunIsFlagged(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("quarters create second --layer; git worktree add -q ../fix")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("rm README; echo")
		w.Sh("quarters exec second -- sh -c 'echo second >theirs'; quarters rm second --confirm second")
		shell.End()
		e2e.WantText(t, rows(w), "-README? +theirs?")
		e2e.WantMentions(t, w.Project("restore", "--all"), "Nothing was restored", `"second"`, "--from")
		w.Project("restore", "README")
		e2e.WantText(t, w.Sh("cat README theirs"), "read me\nsecond")

		// A run in another work tree shares only the repository.
		w.Sh("quarters create third --layer")
		w.Dir = w.Home + "/code/fix"
		other := w.ShellIn("third")
		other.Ask("git commit -q --allow-empty -m third; echo")
		w.Dir = w.Home + "/code/app"
		w.Said("git commit -qam run; rm .env")
		other.End()
		e2e.WantText(t, rows(w), "-.env ~.git/index ~.git/refs/heads/main")
	})
}

func TestAProjectWhoseDirectoryIsGoneComesBackWhole(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before := w.FilesIn("code")
		w.Said("rm README")
		w.Dir = w.Home
		w.Sh("rm -rf code/app")
		w.Project("restore", "--all")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	})
}

func TestWhatARunHasMadeUnreadableComesBack(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before := w.FilesIn("code")
		w.Said("echo run >notes/idea; chmod 0 notes README")
		w.Project("restore", "--all")
		e2e.WantText(t, rows(w), "~notes/idea")
		w.Project("restore", "--all")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	})
}

func TestARunThatIsTakenBackWhileItLastsStaysTheLastRun(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Said("echo wanted >earlier")
		shell := w.ShellIn(e2e.LayerSpace)
		for range 2 {
			shell.Ask("rm README; echo")
			w.Project("restore", "--all")
			e2e.WantText(t, shell.Ask("cat README"), "read me")
		}
		shell.End()
		e2e.WantMentions(t, w.Project("restore", "--all"), "Nothing was restored")
		e2e.WantText(t, w.Sh("cat earlier"), "wanted")
	})
}

func TestNoRestoreInstallsAHookFromTheMiddleOfARun(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Set(`checkpoint = "1s"`)
		w.Sh("echo mine >.git/hooks/pre-push")
		shell := w.ShellIn(e2e.LayerSpace)
		shell.Ask("echo evil >.git/hooks/pre-commit; git config core.pager evil; echo 'pager = evil' >.git/config.worktree; echo work >$TMPDIR/draft; mv $TMPDIR/draft draft; echo")
		var saved string
		e2e.Eventually(t, "a checkpoint with the draft", func() bool {
			if all := intervals(w); len(all) > 0 {
				saved = strconv.Itoa(all[len(all)-1].Number)
			}
			return saved != "" && !strings.Contains(rows(w, "--from", saved), "draft")
		})
		shell.End()
		w.Sh("rm -r draft .git")
		w.Project("restore", "--all", "--from", saved)
		e2e.WantText(t, w.Sh("cat draft .git/hooks/*; git branch --show-current; ! grep -r evil .git"), "work\nmine\nmain")
	})
}
