package e2e

import (
	"fmt"
	"testing"
)

// wantRestored runs a script in the space, and checks that one command takes back all that it did in those directories.
func (w *world) wantRestored(script string, dirs ...string) (said string) {
	w.t.Helper()
	before := w.filesIn(dirs...)
	said = w.said(script)
	if before.differences(w.filesIn(dirs...)) == "" {
		w.t.Fatalf("%s changed nothing", script)
	}
	w.project("restore", "--all")
	sameTree(w.t, "after the restore", before, w.filesIn(dirs...))
	return said
}

// wantHeldBack runs a script that makes git's pager the command "evil", and checks that the host's git never has it.
func (w *world) wantHeldBack(script, hostsGit string) {
	w.t.Helper()
	w.said(script)
	wantMentions(w.t, w.review("diff"), "evil")
	wantNone(w.t, w.sh(hostsGit+" config --list"), "evil")
}

func TestADirectoryThatIsNoWorkTreePassesThroughOnlyIfItCanBeSaved(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd; mkdir -p papers/draft videos ../work/repos; echo text >papers/draft/one; echo text >videos/list; git clone -q code/app ../work/repos/app`)
		w.dir = w.home + "/papers"
		wantMentions(t, w.wantRestored("rm -r draft", "papers"), "1 file in ~/papers, 1 that git cannot bring back")

		w.dir = w.home + "/videos"
		w.sh("seq 20001 | xargs touch")
		wantMentions(t, w.said("rm -f list || true"), "~/videos does not pass through", "more than 20,000 files", "--share .")
		wantText(t, w.read("videos/list"), "text")

		// Outside the home nothing can catch a write.
		w.dir = w.home + "/../work/repos"
		wantMentions(t, w.said("! rm app/README; ! touch new"), "does not pass through, and is read-only", "holds other repositories")
		w.ok("exec", layerSpace, "--share", ".", "--", "rm", "-rf", "app/README", "app/.git/refs")
		w.project("restore", "--all")
		wantText(t, w.sh("cd app; git fsck >&2; git status --short; cat README"), "read me")
	})
}

func TestALinkedWorkTreeIsSavedWithItsRepository(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("git worktree add -q ../fix; echo unsaved >../fix/draft")
		w.dir = w.home + "/code/fix"
		said := w.wantRestored("git clean -qfd; git stash clear; git branch -qD wip; git commit -q --allow-empty -m more", "code")
		wantMentions(t, said, "1 file in ~/code/fix", "branch wip lost, 1 stash lost")
		w.sh("git fsck")
		w.wantHeldBack("git config core.pager evil", "git")
		// No mount can cover the file that names the repository.
		wantMentions(t, w.said(`git init -q own; echo "gitdir: own/.git" >.git`), "~/code/fix/.git")
		w.project("restore", "--all")
		wantText(t, w.sh("git branch --show-current"), "fix")
	})
}

func TestASubmoduleIsSavedAndHeldBackLikeItsProject(t *testing.T) {
	inProjects(t, func(_ *testing.T, w *world, _ string) {
		w.sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib; git -C lib branch idea; echo unsaved >lib/draft`)
		w.wantRestored("cd lib; git clean -qfd; git branch -qD idea; git commit -q --allow-empty -m more", "code/app")
		w.sh("git -C lib fsck")
		w.wantWaiting()
		w.wantHeldBack("git -C lib config core.pager evil; mkdir -p .git/modules/lib/hooks; echo evil >.git/modules/lib/hooks/pre-commit", "git -C lib")
		w.sh("test ! -e .git/modules/lib/hooks/pre-commit")
	})
}

func TestWritableSharesAreSavedToo(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`cd; mkdir data shelf ../work/out; echo row >data/table; echo ONLY-READ >shelf/book; echo old >../work/out/file; echo one >../work/todo; echo NOT-SHARED >../work/diary`)
		w.set(fmt.Sprintf(`share = ["~/data", "~/shelf:ro", "%s/../work/todo", "%[1]s/../work/out"]`, w.home))
		said := w.wantRestored(fmt.Sprintf(`cd %s; rm data/table; echo two >>../work/todo; echo new >../work/out/file`, w.home), "data", "../work")
		wantMentions(t, said, "1 file in ~/data", "/work/out")
		w.sh(`! grep -rq -e ONLY-READ -e NOT-SHARED ~/.quarters/spaces/agent/checkpoints`)
	})
}

func TestOddNamesAndLineEndsComeBackByteForByte(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`git config core.autocrlf true; printf 'one\r\ntwo\r\n' >dos.txt; printf 'no end' >'é t.txt'; printf '\357\273\277marked\n' >-dash; echo upper >Readme
			echo x >"$(printf 'new\nline\033[31m')"; echo x >"$(printf 'latin\351')"; mkdir empty; ln main.go twin; chmod 555 notes`)
		said := w.wantRestored(`chmod 755 notes; rm -r ./*; echo one >dos.txt; mkdir README; ln -s / notes`, "code")
		wantNone(t, said+w.project("undo")+w.project("diff"), "\x1b[31m")
	})
}

func TestSettingsInAnySpellingAreDividedAlike(t *testing.T) {
	const spellings = `spell() { case $1 in crlf) sed 's/$/\r/' ;; bare) head -c -1 ;; marked) printf '\357\273\277'; cat ;; upper) sed 's/^\[core/[CORE/' ;; esac; }; `
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh("cp .git/config ../config; mkdir ~/.claude ~/.codex")
		for _, spelling := range []string{"crlf", "bare", "marked", "upper"} {
			spell := spellings + "as() { spell " + spelling + "; }; "
			w.sh(spell + `as <../config >.git/config; printf '{\n  "model": "é"\n}\n' | as >~/.claude/settings.json; echo 'model = "é"' | as >~/.codex/config.toml`)
			harmless := spell + `git config branch.main.rebase true; printf '{\n  "model": "ü"\n}\n' | as >~/.claude/settings.json; echo 'model = "ü"' | as >~/.codex/config.toml`
			wantNone(t, w.said(harmless), "in effect", "wait")
			wantText(t, spelling+w.sh(`git config branch.main.rebase; cat ~/.claude/settings.json ~/.codex/config.toml | grep -c ü`), spelling+"true\n2")
			w.wantHeldBack("git config Core.PAGER evil", "git")
			wantText(t, w.sh("git config branch.main.rebase"), "true")
			w.review("discard", "--all")
		}
	})
}

func TestARepositoryThatWasRepackedAndPrunedComesBackInARenamedSpace(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		before := w.filesIn("code")
		w.said("git stash clear; git commit -qa --amend -m rewritten; git branch -qD wip; git reflog expire --expire=now --all; git gc -q --prune=now")
		w.ok("rename", layerSpace, "other")
		w.ok("project", "other", "restore", "--all")
		sameTree(t, "the project", before, w.filesIn("code"))
		wantText(t, w.sh("git fsck >&2; git stash show -p | tail -1"), "+stashed")
	})
}
