package e2e

import (
	"strings"
	"testing"
)

func TestAForkAndItsProjectLeaveEachOtherAlone(t *testing.T) {
	withEachGuard(t, func(t *testing.T, w *world, hasMounts bool) {
		// The author depends on where the repository is.
		w.sh(`printf '[user]\nname = Work\n' >~/.work; git config --global 'includeIf.gitdir:~/code/.path' '~/.work'; chmod 444 README`)
		const everything = `git status --short --ignored; git stash list; git branch; cat .env notes/link node_modules/dep/index.js; stat -c %a%Y .env README`
		seen, before := w.sh(everything), w.filesIn("code")
		w.sh("quarters create agent --fork; quarters create other --fork")
		wantMentions(t, w.inFork(layerSpace, everything), seen)

		said := w.sh("cd notes; quarters exec agent pwd 2>&1; cd /; quarters exec agent pwd 2>&1")
		if hasMounts {
			wantMentions(t, said, w.dir+"/notes\n"+w.dir+"\n")
			wantNone(t, said, "real project")
			wantMentions(t, w.read(".quarters/spaces/agent/settings.toml"), `network = ["@agent", "@packages"]`)
		} else {
			wantMentions(t, said, "/fork/copy/app/notes\n", "/fork/copy/app\n", "may still point at the real project")
			wantNone(t, w.read(".quarters/spaces/agent/settings.toml"), "network")
		}

		said = w.inFork(layerSpace, `echo fork >>main.go; git commit -qam work; git log -1 --format='by %an'; git config core.pager evil
			git stash clear; git branch -D wip; rm -r notes; echo PORT=1 >.env; echo '#!/bin/sh' >.git/hooks/pre-commit
			{ echo stray >`+w.dir+`/stray; echo stray >~/code/app/stray; } 2>/dev/null || true
			refused touch `+w.home+`/.quarters/spaces/other/fork/copy/app/stray; refused cat `+w.home+`/.quarters/spaces/agent/fork/record.json`)
		wantMentions(t, said, "by Work", "See it with: quarters fork agent")
		sameTree(t, "the project", before, w.filesIn("code"))
		w.wantWaiting()

		w.sh("echo later >later; git add later; git commit -qm later")
		wantMentions(t, w.inFork("other", everything+"; refused test -e later"), seen)
		said = w.inFork(layerSpace, `git fetch -q host; git log -1 --format=%s host/main
			refused git push host HEAD:pushed; refused git push "$(git remote get-url host)" HEAD:pushed`)
		wantMentions(t, said, "later\n")
		wantText(t, w.sh("git branch --list pushed"), "")
	})
}

func TestAForkOfALinkedWorkTreeStandsAlone(t *testing.T) {
	withEachGuard(t, func(t *testing.T, w *world, _ bool) {
		w.sh(`git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib
			git worktree add -q ../linked -b topic; cd ../linked; git submodule -q update --init; echo staged >>long; git add long
			echo "gitdir: $(git -C lib rev-parse --absolute-git-dir)" >lib/.git; git -C lib config core.worktree $PWD/lib`)
		main := w.dir
		w.dir = w.home + "/code/linked"
		before := w.filesIn("code")
		w.sh("quarters create agent --fork")
		said := w.inFork(layerSpace, `git status --short --branch; git worktree list | wc -l; git switch -q main; git switch -q topic
			(cd lib; echo sub >>README; git commit -qam 'in lib'); git commit -qam work; git fsck --no-dangling; git fetch -q host; echo more >>lib/long
			refused touch `+main+`/.git/stray; refused touch `+main+`/stray`)
		wantMentions(t, said, "## topic\nM  long\n1\n")
		sameTree(t, "the project", before, w.filesIn("code"))
		w.wantWaiting()

		w.wantFork("[work] ~lib/README ~lib/long")
		wantMentions(t, w.fork("branch"), "in ~/code/linked now has 1 commit", "in ~/code/linked/lib now has 1 commit")
		wantText(t, w.sh("git rev-parse agent:lib"), strings.TrimSpace(w.sh("git -C lib rev-parse agent")))
		wantText(t, w.sh("git -C lib show agent:long | tail -1; git status --short"), "more\nM  long")
	})
}

func TestAForkOfAMainWorkTreeHasNoTiesToTheOthers(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib
		git worktree add -q ../outer wip; git worktree add -q inner; touch .git/index.lock`)
	before := w.filesIn("code")
	w.ok("create", layerSpace, "--fork")
	said := w.inFork(layerSpace, `git worktree list | wc -l; git branch -D wip; git -C inner commit -qm inner --allow-empty
		git -C lib commit -qm lib --allow-empty; git add lib; refused touch ../outer/stray`)
	wantMentions(t, said, "2\n")
	sameTree(t, "the project", before, w.filesIn("code"))
}

func TestAForkHoldsWhateverTheSettingsSay(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	// With so many entries beside a hidden file, Landlock has to complete what the mounts do.
	w.sh(`mkdir -m 700 ~/.quarters; printf 'backend = "links"\nhide = ["~/code/app/.env"]\n' >~/.quarters/defaults.toml; cd; touch .netrc $(seq 2100)`)
	wantMentions(t, w.ok("create", layerSpace, "--fork"), ".env", "is hidden")
	w.sh(`sed -i 's|^hide = \[|&"~/code/app/notes", |' ~/.quarters/spaces/agent/settings.toml`)
	before := w.filesIn("code")
	said := w.sh(`quarters exec agent --share . -- sh -c 'echo new >new; cat .env notes/idea; true' 2>&1`)
	wantMentions(t, said, "is not shared: the fork has its own")
	wantNone(t, said, "PORT", "\nidea")
	sameTree(t, "the project", before, w.filesIn("code"))
	w.wantFork("+new")
}

func TestAForkOutlastsARenameAWreckAndItsProject(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.ok("create", "first", "--fork")
	w.inFork("first", "echo work >>long; git commit -qm work long")
	w.inFork("first", "rm -rf .git long README")
	w.ok("rename", "first", layerSpace)
	wantMentions(t, w.fork(), "Its commits cannot be listed")
	wantMentions(t, w.forkFails(1, "branch"), "quarters project agent")
	wantMentions(t, w.project("diff", "README"), "-read me")
	w.project("restore", "--all")
	w.wantFork("[work] ~long")

	w.dir = w.home
	w.sh("mv code/app code/moved")
	wantMentions(t, w.forkFails(3), "no longer at")
	wantMentions(t, w.inFork(layerSpace, "tail -1 long"), "work\n")
	wantMentions(t, w.exits(2, "rm", layerSpace).stderr, "work that could not be checked")
}

func TestWhatCannotBeForkedIsRefused(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	wantMentions(t, w.exits(2, "create", "a", "--fork", "--from", "x").stderr, "leave out --fork")
	w.ok("create", "plain", "--layer")
	wantMentions(t, w.exits(6, "fork", "plain").stderr, "is not a fork")
	w.dir = w.home
	wantMentions(t, w.exits(2, "create", "a", "--fork").stderr, "cannot be forked: it is the home")
	w.sh("mkdir claimed loose; echo gitdir: ~/code/app/.git >claimed/.git; echo old >loose/file")
	w.dir = w.home + "/claimed"
	wantMentions(t, w.exits(6, "create", "a", "--fork").stderr, "does not lead to a repository that is this project's")
	wantText(t, w.sh("ls ~/.quarters/spaces; ls ~/.quarters/trash"), "plain")

	// A directory with no repository has files to apply, and no branch.
	w.dir = w.home + "/loose"
	w.ok("create", layerSpace, "--fork")
	w.inFork(layerSpace, "echo new >file")
	wantMentions(t, w.forkFails(6, "branch"), "is no git repository")
	w.fork("apply", "--all")
	wantText(t, w.read("loose/file"), "new")
}

func TestAForkOnACleanSpaceWorksAsThat(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh("quarters create acme --git-name Acme --git-email me@acme.example; quarters create agent --fork --on acme")
	said := w.inFork(layerSpace, "git commit -qm work main.go; git fetch -q host; echo new >new; git log -1 --format='by %an'")
	wantMentions(t, said, "by Acme")
	w.fork("branch")
	w.fork("apply", "new")
	wantText(t, w.sh("cat new; git log -1 --format=%ae agent"), "new\nme@acme.example")
}

func TestAForkIsLentTheRemotesOfItsProject(t *testing.T) {
	inForges(t, func(t *testing.T, f *forge) {
		f.sh(`mkdir sub; mv ~/.quarters/spaces/s/settings.toml ~/.quarters/defaults.toml; quarters rm s --confirm s; quarters create s --fork`)
		before := f.filesIn("code")
		got := f.lent("--lend git --lend 'gh pr'", `git switch -qc login; echo two >file; git commit -qam two; git verify-commit HEAD; git push -q ssh login
			git remote add other work:other.git; refused git push -q other login
			(cd sub; gh pr create); gh pr send --body-file=file; gh pr run touch made; test -e made; rm made`)
		wantMentions(t, got, "opened login in sub\ntwo\n")
		wantText(t, f.sh("git -C $WORK/ssh.git log -1 --format=%s login"), "two")
		sameTree(t, "the project", before, f.filesIn("code"))
		wantNone(t, f.exits(2, "rm", "s").stderr, "neither applied")
	})
}

func TestAForkMadeWhileTheUserCommitsHasAWholeRepository(t *testing.T) {
	t.Parallel()
	w := newForkWorld(t)
	w.sh(`(for i in $(seq 30); do echo $i >../new; mv ../new long; git commit -qam $i; sleep 0.03; done) &
		for name in one two three; do quarters create $name --fork; done; wait $!`)
	for _, name := range []string{"one", "two", "three"} {
		w.inFork(name, "git fsck --no-dangling; git commit -qm mine --allow-empty")
	}
}
