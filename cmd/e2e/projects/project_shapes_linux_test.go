package projects

import (
	"fmt"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// wantRestored runs a script in the space, and checks that one command takes back all that it did in those directories.
func wantRestored(w *e2e.World, script string, dirs ...string) (said string) {
	w.T.Helper()
	before := w.FilesIn(dirs...)
	said = w.Said(script)
	if before.Differences(w.FilesIn(dirs...)) == "" {
		w.T.Fatalf("%s changed nothing", script)
	}
	w.Project("restore", "--all")
	e2e.SameTree(w.T, "after the restore", before, w.FilesIn(dirs...))
	return said
}

// wantHeldBack runs a script that makes git's pager the command "evil", and checks that the host's git never has it.
func wantHeldBack(w *e2e.World, script, hostsGit string) {
	w.T.Helper()
	w.Said(script)
	e2e.WantMentions(w.T, w.Review("diff"), "evil")
	e2e.WantNone(w.T, w.Sh(hostsGit+" config --list"), "evil")
}

func TestADirectoryThatIsNoWorkTreePassesThroughOnlyIfItCanBeSaved(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd; mkdir -p papers/draft videos ../work/repos; echo text >papers/draft/one; echo text >videos/list; git clone -q code/app ../work/repos/app`)
		w.Dir = w.Home + "/papers"
		e2e.WantMentions(t, wantRestored(w, "rm -r draft", "papers"), "1 file in ~/papers, 1 that git cannot bring back")

		w.Dir = w.Home + "/videos"
		w.Sh("seq 20001 | xargs touch")
		e2e.WantMentions(t, w.Said("rm -f list || true"), "~/videos does not pass through", "more than 20,000 files", "--share .")
		e2e.WantText(t, w.Read("videos/list"), "text")

		// Outside the home nothing can catch a write.
		w.Dir = w.Home + "/../work/repos"
		e2e.WantMentions(t, w.Said("! rm app/README; ! touch new"), "does not pass through, and is read-only", "holds other repositories")
		w.OK("exec", e2e.LayerSpace, "--share", ".", "--", "rm", "-rf", "app/README", "app/.git/refs")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("cd app; git fsck >&2; git status --short; cat README"), "read me")
	})
}

func TestALinkedWorkTreeIsSavedWithItsRepository(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("git worktree add -q ../fix; echo unsaved >../fix/draft")
		w.Dir = w.Home + "/code/fix"
		said := wantRestored(w, "git clean -qfd; git stash clear; git branch -qD wip; git commit -q --allow-empty -m more", "code")
		e2e.WantMentions(t, said, "1 file in ~/code/fix", "branch wip lost, 1 stash lost")
		w.Sh("git fsck")
		wantHeldBack(w, "git config core.pager evil", "git")
		// No mount can cover the file that names the repository.
		e2e.WantMentions(t, w.Said(`git init -q own; echo "gitdir: own/.git" >.git`), "~/code/fix/.git")
		w.Project("restore", "--all")
		e2e.WantText(t, w.Sh("git branch --show-current"), "fix")
	})
}

func TestASubmoduleIsSavedAndHeldBackLikeItsProject(t *testing.T) {
	e2e.InProjects(t, func(_ *testing.T, w *e2e.World, _ string) {
		w.Sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib; git -C lib branch idea; echo unsaved >lib/draft`)
		wantRestored(w, "cd lib; git clean -qfd; git branch -qD idea; git commit -q --allow-empty -m more", "code/app")
		w.Sh("git -C lib fsck")
		w.WantWaiting()
		wantHeldBack(w, "git -C lib config core.pager evil; mkdir -p .git/modules/lib/hooks; echo evil >.git/modules/lib/hooks/pre-commit", "git -C lib")
		w.Sh("test ! -e .git/modules/lib/hooks/pre-commit")
	})
}

func TestWritableSharesAreSavedToo(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`cd; mkdir data shelf ../work/out; echo row >data/table; echo ONLY-READ >shelf/book; echo old >../work/out/file; echo one >../work/todo; echo NOT-SHARED >../work/diary`)
		w.Set(fmt.Sprintf(`share = ["~/data", "~/shelf:ro", "%s/../work/todo", "%[1]s/../work/out"]`, w.Home))
		said := wantRestored(w, fmt.Sprintf(`cd %s; rm data/table; echo two >>../work/todo; echo new >../work/out/file`, w.Home), "data", "../work")
		e2e.WantMentions(t, said, "1 file in ~/data", "/work/out")
		w.Sh(`! grep -rq -e ONLY-READ -e NOT-SHARED ~/.quarters/spaces/agent/checkpoints`)
	})
}

func TestOddNamesAndLineEndsComeBackByteForByte(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`git config core.autocrlf true; printf 'one\r\ntwo\r\n' >dos.txt; printf 'no end' >'é t.txt'; printf '\357\273\277marked\n' >-dash; echo upper >Readme
			echo x >"$(printf 'new\nline\033[31m')"; echo x >"$(printf 'latin\351')"; mkdir empty; ln main.go twin; chmod 555 notes`)
		said := wantRestored(w, `chmod 755 notes; rm -r ./*; echo one >dos.txt; mkdir README; ln -s / notes`, "code")
		e2e.WantNone(t, said+w.Project("undo")+w.Project("diff"), "\x1b[31m")
	})
}

func TestSettingsInAnySpellingAreDividedAlike(t *testing.T) {
	const spellings = `spell() { case $1 in crlf) sed 's/$/\r/' ;; bare) head -c -1 ;; marked) printf '\357\273\277'; cat ;; upper) sed 's/^\[core/[CORE/' ;; esac; }; `
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh("cp .git/config ../config; mkdir ~/.claude ~/.codex")
		for _, spelling := range []string{"crlf", "bare", "marked", "upper"} {
			spell := spellings + "as() { spell " + spelling + "; }; "
			w.Sh(spell + `as <../config >.git/config; printf '{\n  "model": "é"\n}\n' | as >~/.claude/settings.json; echo 'model = "é"' | as >~/.codex/config.toml`)
			harmless := spell + `git config branch.main.rebase true; printf '{\n  "model": "ü"\n}\n' | as >~/.claude/settings.json; echo 'model = "ü"' | as >~/.codex/config.toml`
			e2e.WantNone(t, w.Said(harmless), "in effect", "wait")
			e2e.WantText(t, spelling+w.Sh(`git config branch.main.rebase; cat ~/.claude/settings.json ~/.codex/config.toml | grep -c ü`), spelling+"true\n2")
			wantHeldBack(w, "git config Core.PAGER evil", "git")
			e2e.WantText(t, w.Sh("git config branch.main.rebase"), "true")
			w.Review("discard", "--all")
		}
	})
}

func TestARepositoryThatWasRepackedAndPrunedComesBackInARenamedSpace(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		before := w.FilesIn("code")
		w.Said("git stash clear; git commit -qa --amend -m rewritten; git branch -qD wip; git reflog expire --expire=now --all; git gc -q --prune=now")
		w.OK("rename", e2e.LayerSpace, "other")
		w.OK("project", "other", "restore", "--all")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
		e2e.WantText(t, w.Sh("git fsck >&2; git stash show -p | tail -1"), "+stashed")
	})
}
