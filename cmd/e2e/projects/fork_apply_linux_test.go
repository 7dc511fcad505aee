package projects

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestAForksFilesAreAppliedMergedAndUndone(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("git add notes; git commit -qm notes notes; quarters create agent --fork")
	shell := w.ShellIn(e2e.LayerSpace)
	inRun := func(script string) {
		e2e.WantText(t, shell.Ask("{ "+script+"; } >/dev/null 2>&1 && echo done || echo failed"), "done")
	}
	inRun(`sed -i 's/^2$/two/' long; git commit -qm two long; sed -i 's/^29$/nine/' long; rm -r notes; mkdir -p new/deep; echo new >new/deep/file; chmod +x README`)
	w.Sh(`sed -i 's/^15$/mine/' long; echo mine >notes/mine; git add notes/mine`)
	wantFork(w, "[two] -notes/idea -notes/link ~README ~long +new/deep/file")
	e2e.WantMentions(t, fork(w, "diff", "long"), "-2\n+two", "hunk 2", "your own edits since", "+mine")
	before, git := w.FilesIn("code"), w.Sh(e2e.GitState)

	fork(w, "apply", "long", "--hunk", "2")
	e2e.WantText(t, w.Sh("grep '[a-z]' long"), "mine\nnine")
	e2e.WantNone(t, fork(w, "diff", "long"), "+nine")
	forkFails(w, 2, "apply", "long", "--hunk", "2")
	forkFails(w, 3, "apply", "main.go")
	fork(w, "apply", "--all")
	e2e.WantText(t, w.Sh("grep '[a-z]' long; ls notes; cat new/deep/file; test -x README"), "two\nmine\nnine\nmine\nnew")
	e2e.WantText(t, w.Sh(e2e.GitState), strings.TrimSpace(git))
	wantFork(w, "[two]")

	// The fork goes on from what was applied, and what the user does to that stays the user's.
	inRun(`sed -i 's/^two$/second/' long`)
	w.Sh("rm -r new")
	wantFork(w, "[two] ~long")
	fork(w, "apply", "long")
	e2e.WantText(t, w.Sh("grep '[a-z]' long"), "second\nmine\nnine")

	w.Sh("echo later >>long")
	e2e.WantMentions(t, forkFails(w, 9, "undo"), "you have changed ~/code/app/long")
	w.Sh("sed -i '$d' long")
	for range 3 {
		fork(w, "undo")
	}
	forkFails(w, 3, "undo")
	e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	wantFork(w, "[two] -notes/idea -notes/link ~README ~long +new/deep/file")
}

func TestAnApplyThatTheUserTookBackByHandCanStillBeUndone(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, "echo new >new")
	fork(w, "apply", "--all")
	w.Sh("rm new")
	e2e.WantMentions(t, fork(w, "undo"), "You had taken its changes back already")
	wantFork(w, "+new")
}

func TestAConflictKeepsAllOfAForksFilesBack(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.InFork(e2e.LayerSpace, `echo fork >>README; echo fork >both; echo same >same; rm long; echo fork >notes/new; echo fine >fine`)
	w.Sh(`echo mine >>README; echo mine >both; echo same >same; echo mine >>long; mv notes ../elsewhere; ln -s ../elsewhere notes`)
	wantFork(w, "-long(x) ~README(x) +both(x) +fine +notes/new(x)")
	before := w.FilesIn("code")
	e2e.WantMentions(t, forkFails(w, 9, "apply", "--all"), "README (line 2)", "both", "long", "notes/new", "nothing was applied")
	e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	fork(w, "apply", "fine")
	e2e.WantText(t, w.Read("code/app/fine"), "fine")
}

func TestFlaggedFilesOfAForkComeOnlyWhenNamed(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`echo 'export API_TOKEN=SECRET-0123456789' >~/.zshrc; mkdir logs; touch logs/old.iso; git config core.hooksPath hooks; quarters create agent --fork`)
	w.InFork(e2e.LayerSpace, `mkdir -p .vscode hooks dist pkg/__pycache__ web/node_modules/new; printf 'dist\n' >>.gitignore; sed -i /env/d .gitignore
		for file in .env .vscode/tasks.json hooks/pre-commit dist/a dist/b pkg/code pkg/a.iso pkg/__pycache__/a logs/old.iso logs/README forced.iso \
			node_modules/dep/index.js node_modules/dep/more.js web/node_modules/new/index.js; do echo fork >$file; done
		git add -f forced.iso; git commit -qm forced; cp ~/.zshrc copied; ln -s ~/.ssh out; ln -s README in`)
	const flagged = "+.vscode/tasks.json? +hooks/pre-commit? ~.env? "
	wantFork(w, "[forced] "+flagged+"~.gitignore +copied? +dist? +forced.iso +in +logs/README ~logs/old.iso? +out? +pkg/__pycache__/a +pkg/a.iso? +pkg/code +web")
	e2e.WantMentions(t, fork(w, "apply", "."), "Applied 7 changes", "name one to apply it")
	wantFork(w, "[forced] "+flagged+"+copied? +dist? ~logs/old.iso? +out? +pkg/a.iso?")
	w.Sh("test ! -e .vscode; test ! -e dist; test ! -e web/node_modules; grep -q PORT .env; grep -q installed node_modules/dep/index.js")

	w.Sh("echo mine >node_modules/dep/mine.js")
	fork(w, "apply", ".vscode", "~/code/app/.env", w.Dir+"/dist/a", "node_modules", "web/node_modules/new")
	e2e.WantText(t, w.Sh("cat .vscode/* .env dist/* web/node_modules/*/* node_modules/dep/* | uniq -c | tr -s ' '"), "5 fork\n 1 mine\n 1 fork")
	w.InFork(e2e.LayerSpace, "echo again >node_modules/dep/index.js; echo fork >node_modules/dep/mine.js; echo again >dist/a")
	wantFork(w, "[forced] +hooks/pre-commit? +copied? ~dist? ~logs/old.iso? +out? +pkg/a.iso?")
	forkFails(w, 9, "apply", "node_modules")
	fork(w, "apply", "node_modules/dep/index.js")
	e2e.WantText(t, w.Read("code/app/node_modules/dep/index.js"), "again")
}

func TestAForkThatRebasesHasOnlyItsOwnChanges(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("git commit -qm saved main.go; quarters create agent --fork")
	w.InFork(e2e.LayerSpace, `sed -i 's/^2$/fork/' long; git commit -qam fork`)
	w.Sh(`sed -i 's/^2$/mine/' long; mkdir dir; seq 3 >dir/added; git rm -q README; git add long dir; git commit -qm mine`)
	wantFork(w, "[fork] ~long(x)")

	w.InFork(e2e.LayerSpace, "git fetch -q host; refused git rebase host/main")
	wantFork(w, "~long?")
	w.InFork(e2e.LayerSpace, "git rebase --abort")
	wantFork(w, "[fork] ~long(x)")

	w.InFork(e2e.LayerSpace, `git rebase -X theirs host/main; sed -i /2/d dir/added`)
	wantFork(w, "[fork] ~dir/added ~long")
	fork(w, "apply", "--all")
	e2e.WantText(t, w.Sh("sed -n 2p long; cat dir/added"), "fork\n1\n3")
	wantFork(w, "[fork]")
	fork(w, "undo")
	wantFork(w, "[fork] ~dir/added ~long")
}

func TestAForksCommitsComeAsABranch(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	lostWith := func() string { return w.Exits(2, "rm", e2e.LayerSpace).Stderr }
	e2e.WantNone(t, lostWith(), "neither applied")
	w.InFork(e2e.LayerSpace, `git switch -qc topic; echo one >>long; echo one >>README; git commit -qm one long README; git checkout -q HEAD~ README
		echo new >new; rm notes/idea; echo PORT=1 >.env; echo '*.key filter=crypt' >.gitattributes; echo plain >a.key`)
	e2e.WantMentions(t, lostWith(), "neither applied, brought over nor pushed: 1 commit and changes to", "~/code/app/new", "~/code/app/.env")
	fork(w, "apply", "new")
	files, status := w.Sh("cat long README main.go; ls -AR notes"), w.Sh("git status --short --branch")

	e2e.WantMentions(t, fork(w, "branch"), "now has 1 commit", "a last one with 3 files", "~/code/app/a.key")
	// What the user had not committed is no work of the fork's.
	e2e.WantText(t, w.Sh("git log --format=%an:%s main..agent; git diff --name-only main agent"), "A:Add what the fork agent has not committed\nA:one\n.gitattributes\nlong\nnew")
	e2e.WantText(t, w.Sh("cat long README main.go; ls -AR notes; git status --short --branch"), strings.TrimSpace(files+status))
	e2e.WantMentions(t, fork(w, "branch"), "is up to date")
	e2e.WantMentions(t, lostWith(), "pushed: changes to", "~/code/app/.env", "a.key")
	e2e.WantNone(t, lostWith(), "1 commit", "gitattributes")

	w.InFork(e2e.LayerSpace, "rm a.key .gitattributes; git add new README; git commit -qm two")
	fork(w, "branch")
	e2e.WantText(t, w.Sh("git log --format=%s main..agent"), "two\none")
	w.Sh("git worktree add -q ../look agent")
	w.InFork(e2e.LayerSpace, "echo three >>new")
	e2e.WantMentions(t, forkFails(w, 9, "branch"), "is checked out")
	w.Sh("cd ../look; git commit -qm mine --allow-empty; git switch -q --detach")
	e2e.WantMentions(t, forkFails(w, 9, "branch"), "you have committed")
	e2e.WantMentions(t, forkFails(w, 9, "branch", "wip"), "not this fork's")
	for _, name := range []string{"a..b", "HEAD", "@{-1}", "a b"} {
		forkFails(w, 2, "branch", name)
	}
	fork(w, "branch", "feature/other")
	w.InFork(e2e.LayerSpace, "git fetch -q host; git merge -q host/agent")
	fork(w, "branch")
	e2e.WantText(t, w.Sh("git log -2 --format=%s agent; git fsck --no-dangling"), "Add what the fork agent has not committed\nmine")

	w.InFork(e2e.LayerSpace, "git stash -q; git switch -qc side; git commit -qm side --allow-empty; git switch -q topic")
	e2e.WantMentions(t, w.OK("rm", e2e.LayerSpace, "--confirm", e2e.LayerSpace), "With it went 1 commit (see its other branches: side) and a stash")
}

func TestNothingOfAForksRepositoryRunsOrLeadsAnywhereOnTheHost(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	other := strings.TrimSpace(w.Sh(`git init -q ~/other; cd ~/other; echo private >file; git add .; git commit -qm private; git rev-parse HEAD`))
	w.InFork(e2e.LayerSpace, `echo work >>long; git commit -qm work long; echo new >new; mkdir .git/info; echo '* filter=x diff=x' >.git/info/attributes
		printf '#!/bin/sh\ntouch `+w.Home+`/ran\n' >.git/tool; chmod +x .git/tool; tool=`+w.Home+`/.quarters/spaces/agent/fork/copy/app/.git/tool
		for hook in reference-transaction post-index-change pre-commit pre-auto-gc; do cp .git/tool .git/hooks/$hook; done
		for key in core.fsmonitor filter.x.clean diff.x.textconv uploadpack.packObjectsHook core.alternateRefsCommand gpg.program core.pager; do
			git config $key $tool
		done; rm -r notes; ln -s ~/other notes`)
	e2e.WantNone(t, fork(w, "diff"), "private")
	fork(w, "branch")
	fork(w, "apply", "--all")
	w.Exits(2, "rm", e2e.LayerSpace)
	e2e.WantText(t, w.Sh("test ! -e ~/ran; git show agent:new; cat new; ls ~/other"), "new\nnew\nfile")

	for _, leadElsewhere := range []string{
		"mkdir -p .git/objects/info; echo ~/other/.git/objects >.git/objects/info/alternates",
		"rm -rf .git/objects/" + other[:2] + "; ln -s ~/other/.git/objects/" + other[:2] + " .git/objects",
		"echo ~/other/.git >.git/commondir",
		"rm -rf .git; ln -s ~/other/.git .git",
		"rm .git; echo gitdir: ~/other/.git >.git",
	} {
		w.InFork(e2e.LayerSpace, "if test -d .git -a ! -L .git; then echo "+other+" >.git/refs/heads/main; fi; "+leadElsewhere)
		e2e.WantNone(t, fork(w), "private")
		forkFails(w, 1, "branch", "taken")
		w.Sh("! git cat-file -e " + other)
	}
}

func TestAForksDatabaseComesWithItsLog(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`echo 'dev.db*' >>.gitignore; { printf 'SQLite format 3\0'; head -c 496 /dev/zero; } >dev.db; quarters create agent --fork`)
	w.InFork(e2e.LayerSpace, `printf '\067\177\006\202 of the fork' >dev.db-wal`)
	wantFork(w, "~dev.db?")
	e2e.WantMentions(t, fork(w, "apply", "--all"), "Nothing was applied")
	fork(w, "apply", "dev.db")
	e2e.WantMentions(t, w.Read("code/app/dev.db-wal"), "of the fork")
	fork(w, "undo")
	w.Sh("test ! -e dev.db-wal; head -c 512 /dev/zero >>dev.db")
	forkFails(w, 9, "apply", "dev.db")
}

func TestForksAndTheirRowsAreCompleted(t *testing.T) {
	t.Parallel()
	w := newFork(t)
	w.Sh("quarters create plain --layer; quarters exec agent touch new")
	offered := func(words ...string) string {
		before, _, _ := strings.Cut(w.OK(append([]string{"__complete", "fork"}, words...)...), ":")
		return before
	}
	e2e.WantMentions(t, offered(""), e2e.LayerSpace)
	e2e.WantNone(t, offered(""), "plain")
	e2e.WantText(t, offered(e2e.LayerSpace, ""), "list\ndiff\napply\nbranch\nundo")
	e2e.WantText(t, offered(e2e.LayerSpace, "branch", ""), "")
	fork(w, "apply", strings.TrimSpace(offered(e2e.LayerSpace, "apply", "")))
	wantFork(w, "")
}

func TestAForkMayAddAndRemoveSubmodules(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`git config --global protocol.file.allow always; git init -q ../lib; (cd ../lib; touch file; git add .; git commit -qm lib)
		git submodule -q add ../lib old; git commit -qm old; quarters create agent --fork`)
	w.InFork(e2e.LayerSpace, `git rm -q old; git submodule -q add ../lib new; git commit -qm swap; git clone -q ../lib cloned`)
	wantFork(w, "[swap] ~.gitmodules? -old/file +cloned/file? +new/file?")
	e2e.WantNone(t, fork(w, "branch"), "last one", "app/old")
	e2e.WantMentions(t, w.Sh("git ls-tree agent new"), "160000 commit")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "~/code/app/cloned")
}
