package e2e

import (
	"strings"
	"testing"
)

func TestAForksFilesAreAppliedMergedAndUndone(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh("git add notes; git commit -qm notes notes; quarters create agent --fork")
	shell := w.shellIn(layerSpace)
	inRun := func(script string) {
		wantText(t, shell.ask("{ "+script+"; } >/dev/null 2>&1 && echo done || echo failed"), "done")
	}
	inRun(`sed -i 's/^2$/two/' long; git commit -qm two long; sed -i 's/^29$/nine/' long; rm -r notes; mkdir -p new/deep; echo new >new/deep/file; chmod +x README`)
	w.sh(`sed -i 's/^15$/mine/' long; echo mine >notes/mine; git add notes/mine`)
	w.wantFork("[two] -notes/idea -notes/link ~README ~long +new/deep/file")
	wantMentions(t, w.fork("diff", "long"), "-2\n+two", "hunk 2", "your own edits since", "+mine")
	before, git := w.filesIn("code"), w.sh(gitState)

	w.fork("apply", "long", "--hunk", "2")
	wantText(t, w.sh("grep '[a-z]' long"), "mine\nnine")
	wantNone(t, w.fork("diff", "long"), "+nine")
	w.forkFails(2, "apply", "long", "--hunk", "2")
	w.forkFails(3, "apply", "main.go")
	w.fork("apply", "--all")
	wantText(t, w.sh("grep '[a-z]' long; ls notes; cat new/deep/file; test -x README"), "two\nmine\nnine\nmine\nnew")
	wantText(t, w.sh(gitState), strings.TrimSpace(git))
	w.wantFork("[two]")

	// The fork goes on from what was applied, and what the user does to that stays the user's.
	inRun(`sed -i 's/^two$/second/' long`)
	w.sh("rm -r new")
	w.wantFork("[two] ~long")
	w.fork("apply", "long")
	wantText(t, w.sh("grep '[a-z]' long"), "second\nmine\nnine")

	w.sh("echo later >>long")
	wantMentions(t, w.forkFails(9, "undo"), "you have changed ~/code/app/long")
	w.sh("sed -i '$d' long")
	for range 3 {
		w.fork("undo")
	}
	w.forkFails(3, "undo")
	sameTree(t, "the project", before, w.filesIn("code"))
	w.wantFork("[two] -notes/idea -notes/link ~README ~long +new/deep/file")
}

func TestAConflictKeepsAllOfAForksFilesBack(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.inFork(layerSpace, `echo fork >>README; echo fork >both; echo same >same; rm long; echo fork >notes/new; echo fine >fine`)
	w.sh(`echo mine >>README; echo mine >both; echo same >same; echo mine >>long; mv notes ../elsewhere; ln -s ../elsewhere notes`)
	w.wantFork("-long(x) ~README(x) +both(x) +fine +notes/new(x)")
	before := w.filesIn("code")
	wantMentions(t, w.forkFails(9, "apply", "--all"), "README (line 2)", "both", "long", "notes/new", "nothing was applied")
	sameTree(t, "the project", before, w.filesIn("code"))
	w.fork("apply", "fine")
	wantText(t, w.read("code/app/fine"), "fine")
}

func TestFlaggedFilesOfAForkComeOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`echo 'export API_TOKEN=SECRET-0123456789' >~/.zshrc; mkdir logs; touch logs/old.iso; git config core.hooksPath hooks; quarters create agent --fork`)
	w.inFork(layerSpace, `mkdir -p .vscode hooks dist pkg/__pycache__ web/node_modules/new; printf 'dist\n' >>.gitignore; sed -i /env/d .gitignore
		for file in .env .vscode/tasks.json hooks/pre-commit dist/a dist/b pkg/code pkg/a.iso pkg/__pycache__/a logs/old.iso logs/README forced.iso \
			node_modules/dep/index.js node_modules/dep/more.js web/node_modules/new/index.js; do echo fork >$file; done
		git add -f forced.iso; git commit -qm forced; cp ~/.zshrc copied; ln -s ~/.ssh out; ln -s README in`)
	const flagged = "+.vscode/tasks.json? +hooks/pre-commit? ~.env? "
	w.wantFork("[forced] " + flagged + "~.gitignore +copied? +dist? +forced.iso +in +logs/README ~logs/old.iso? +out? +pkg/__pycache__/a +pkg/a.iso? +pkg/code +web")
	wantMentions(t, w.fork("apply", "."), "Applied 7 changes", "name one to apply it")
	w.wantFork("[forced] " + flagged + "+copied? +dist? ~logs/old.iso? +out? +pkg/a.iso?")
	w.sh("test ! -e .vscode; test ! -e dist; test ! -e web/node_modules; grep -q PORT .env; grep -q installed node_modules/dep/index.js")

	w.sh("echo mine >node_modules/dep/mine.js")
	w.fork("apply", ".vscode", "~/code/app/.env", w.dir+"/dist/a", "node_modules", "web/node_modules/new")
	wantText(t, w.sh("cat .vscode/* .env dist/* web/node_modules/*/* node_modules/dep/* | uniq -c | tr -s ' '"), "5 fork\n 1 mine\n 1 fork")
	w.inFork(layerSpace, "echo again >node_modules/dep/index.js; echo fork >node_modules/dep/mine.js; echo again >dist/a")
	w.wantFork("[forced] +hooks/pre-commit? +copied? ~dist? ~logs/old.iso? +out? +pkg/a.iso?")
	w.forkFails(9, "apply", "node_modules")
	w.fork("apply", "node_modules/dep/index.js")
	wantText(t, w.read("code/app/node_modules/dep/index.js"), "again")
}

func TestAForkThatRebasesHasOnlyItsOwnChanges(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh("git commit -qm saved main.go; quarters create agent --fork")
	w.inFork(layerSpace, `sed -i 's/^2$/fork/' long; git commit -qam fork`)
	w.sh(`sed -i 's/^2$/mine/' long; mkdir dir; seq 3 >dir/added; git rm -q README; git add long dir; git commit -qm mine`)
	w.wantFork("[fork] ~long(x)")

	w.inFork(layerSpace, "git fetch -q host; refused git rebase host/main")
	w.wantFork("~long")
	w.inFork(layerSpace, "git rebase --abort")
	w.wantFork("[fork] ~long(x)")

	w.inFork(layerSpace, `git rebase -X theirs host/main; sed -i /2/d dir/added`)
	w.wantFork("[fork] ~dir/added ~long")
	w.fork("apply", "--all")
	wantText(t, w.sh("sed -n 2p long; cat dir/added"), "fork\n1\n3")
	w.wantFork("[fork]")
	w.fork("undo")
	w.wantFork("[fork] ~dir/added ~long")
}

func TestAForksCommitsComeAsABranch(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	lostWith := func() string { return w.exits(2, "rm", layerSpace).stderr }
	wantNone(t, lostWith(), "neither applied")
	w.inFork(layerSpace, `git switch -qc topic; echo one >>long; echo one >>README; git commit -qm one long README; git checkout -q HEAD~ README
		echo new >new; rm notes/idea; echo PORT=1 >.env; echo '*.key filter=crypt' >.gitattributes; echo plain >a.key`)
	wantMentions(t, lostWith(), "neither applied, brought over nor pushed: 1 commit and changes to", "~/code/app/new", "~/code/app/.env")
	w.fork("apply", "new")
	files, status := w.sh("cat long README main.go; ls -AR notes"), w.sh("git status --short --branch")

	wantMentions(t, w.fork("branch"), "now has 1 commit", "a last one with 3 files", "~/code/app/a.key")
	// What the user had not committed is no work of the fork's.
	wantText(t, w.sh("git log --format=%an:%s main..agent; git diff --name-only main agent"), "A:Add what the fork agent has not committed\nA:one\n.gitattributes\nlong\nnew")
	wantText(t, w.sh("cat long README main.go; ls -AR notes; git status --short --branch"), strings.TrimSpace(files+status))
	wantMentions(t, w.fork("branch"), "is up to date")
	wantMentions(t, lostWith(), "pushed: changes to", "~/code/app/.env", "a.key")
	wantNone(t, lostWith(), "1 commit", "gitattributes")

	w.inFork(layerSpace, "rm a.key .gitattributes; git add new README; git commit -qm two")
	w.fork("branch")
	wantText(t, w.sh("git log --format=%s main..agent"), "two\none")
	w.sh("git worktree add -q ../look agent")
	w.inFork(layerSpace, "echo three >>new")
	wantMentions(t, w.forkFails(9, "branch"), "is checked out")
	w.sh("cd ../look; git commit -qm mine --allow-empty; git switch -q --detach")
	wantMentions(t, w.forkFails(9, "branch"), "you have committed")
	wantMentions(t, w.forkFails(9, "branch", "wip"), "not this fork's")
	for _, name := range []string{"a..b", "HEAD", "@{-1}", "a b"} {
		w.forkFails(2, "branch", name)
	}
	w.fork("branch", "feature/other")
	w.inFork(layerSpace, "git fetch -q host; git merge -q host/agent")
	w.fork("branch")
	wantText(t, w.sh("git log -2 --format=%s agent; git fsck --no-dangling"), "Add what the fork agent has not committed\nmine")

	w.inFork(layerSpace, "git stash -q; git switch -qc side; git commit -qm side --allow-empty; git switch -q topic")
	wantMentions(t, w.ok("rm", layerSpace, "--confirm", layerSpace), "With it went 1 commit and a stash")
}

func TestNothingOfAForksRepositoryRunsOrLeadsAnywhereOnTheHost(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	other := strings.TrimSpace(w.sh(`git init -q ~/other; cd ~/other; echo private >file; git add .; git commit -qm private; git rev-parse HEAD`))
	w.inFork(layerSpace, `echo work >>long; git commit -qm work long; echo new >new; mkdir .git/info; echo '* filter=x diff=x' >.git/info/attributes
		printf '#!/bin/sh\ntouch `+w.home+`/ran\n' >.git/tool; chmod +x .git/tool; tool=`+w.home+`/.quarters/spaces/agent/fork/copy/app/.git/tool
		for hook in reference-transaction post-index-change pre-commit pre-auto-gc; do cp .git/tool .git/hooks/$hook; done
		for key in core.fsmonitor filter.x.clean diff.x.textconv uploadpack.packObjectsHook core.alternateRefsCommand gpg.program core.pager; do
			git config $key $tool
		done; rm -r notes; ln -s ~/other notes`)
	wantNone(t, w.fork("diff"), "private")
	w.fork("branch")
	w.fork("apply", "--all")
	w.exits(2, "rm", layerSpace)
	wantText(t, w.sh("test ! -e ~/ran; git show agent:new; cat new; ls ~/other"), "new\nnew\nfile")

	for _, leadElsewhere := range []string{
		"mkdir -p .git/objects/info; echo ~/other/.git/objects >.git/objects/info/alternates",
		"rm -rf .git/objects/" + other[:2] + "; ln -s ~/other/.git/objects/" + other[:2] + " .git/objects",
		"echo ~/other/.git >.git/commondir",
		"rm -rf .git; ln -s ~/other/.git .git",
		"rm .git; echo gitdir: ~/other/.git >.git",
	} {
		w.inFork(layerSpace, "if test -d .git -a ! -L .git; then echo "+other+" >.git/refs/heads/main; fi; "+leadElsewhere)
		wantNone(t, w.fork(), "private")
		w.forkFails(1, "branch", "taken")
		w.sh("! git cat-file -e " + other)
	}
}

func TestAForksDatabaseComesWithItsLog(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`echo 'dev.db*' >>.gitignore; { printf 'SQLite format 3\0'; head -c 496 /dev/zero; } >dev.db; quarters create agent --fork`)
	w.inFork(layerSpace, `printf '\067\177\006\202 of the fork' >dev.db-wal`)
	w.wantFork("~dev.db?")
	wantMentions(t, w.fork("apply", "--all"), "Nothing was applied")
	w.fork("apply", "dev.db")
	wantMentions(t, w.read("code/app/dev.db-wal"), "of the fork")
	w.fork("undo")
	w.sh("test ! -e dev.db-wal; head -c 512 /dev/zero >>dev.db")
	w.forkFails(9, "apply", "dev.db")
}

func TestForksAndTheirRowsAreCompleted(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.sh("quarters create plain --layer; quarters exec agent touch new")
	offered := func(words ...string) string {
		before, _, _ := strings.Cut(w.ok(append([]string{"__complete", "fork"}, words...)...), ":")
		return before
	}
	wantMentions(t, offered(""), layerSpace)
	wantNone(t, offered(""), "plain")
	wantText(t, offered(layerSpace, ""), "list\ndiff\napply\nbranch\nundo")
	wantText(t, offered(layerSpace, "branch", ""), "")
	w.fork("apply", strings.TrimSpace(offered(layerSpace, "apply", "")))
	w.wantFork("")
}

func TestAForkMayAddAndRemoveSubmodules(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`git config --global protocol.file.allow always; git init -q ../lib; (cd ../lib; touch file; git add .; git commit -qm lib)
		git submodule -q add ../lib old; git commit -qm old; quarters create agent --fork`)
	w.inFork(layerSpace, `git rm -q old; git submodule -q add ../lib new; git commit -qm swap; git clone -q ../lib cloned`)
	w.wantFork("[swap] ~.gitmodules? -old/file +cloned/file? +new/file?")
	wantNone(t, w.fork("branch"), "last one", "app/old")
	wantMentions(t, w.sh("git ls-tree agent new"), "160000 commit")
	wantMentions(t, w.exits(2, "rm", layerSpace).stderr, "~/code/app/cloned")
}
