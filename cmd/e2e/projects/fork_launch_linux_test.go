package projects

import (
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestAForkAndItsProjectLeaveEachOtherAlone(t *testing.T) {
	withEachGuard(t, func(t *testing.T, w *e2e.World, hasMounts bool) {
		// The author depends on where the repository is.
		w.Sh(`printf '[user]\nname = Work\n' >~/.work; git config --global 'includeIf.gitdir:~/code/.path' '~/.work'; chmod 444 README`)
		const everything = `git status --short --ignored; git stash list; git branch; cat .env notes/link node_modules/dep/index.js; stat -c %a%Y .env README`
		seen, before := w.Sh(everything), w.FilesIn("code")
		w.Sh("quarters create agent --fork; quarters create other --fork")
		e2e.WantMentions(t, w.InFork(e2e.LayerSpace, everything), seen)

		said := w.Sh("cd notes; quarters exec agent pwd 2>&1; cd /; quarters exec agent pwd 2>&1")
		if hasMounts {
			e2e.WantMentions(t, said, w.Dir+"/notes\n"+w.Dir+"\n")
			e2e.WantNone(t, said, "real project")
			e2e.WantMentions(t, w.Read(".quarters/spaces/agent/settings.toml"), `network = ["@agent", "@packages"]`)
		} else {
			e2e.WantMentions(t, said, "/fork/copy/app/notes\n", "/fork/copy/app\n", "may still point at the real project")
			e2e.WantNone(t, w.Read(".quarters/spaces/agent/settings.toml"), "network")
		}

		said = w.InFork(e2e.LayerSpace, `echo fork >>main.go; git commit -qam work; git log -1 --format='by %an'; git config core.pager evil
			git stash clear; git branch -D wip; rm -r notes; echo PORT=1 >.env; echo '#!/bin/sh' >.git/hooks/pre-commit
			{ echo stray >`+w.Dir+`/stray; echo stray >~/code/app/stray; } 2>/dev/null || true
			refused touch `+w.Home+`/.quarters/spaces/other/fork/copy/app/stray; refused cat `+w.Home+`/.quarters/spaces/agent/fork/record.json`)
		e2e.WantMentions(t, said, "by Work", "See it with: quarters fork agent")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
		w.WantWaiting()

		w.Sh("echo later >later; git add later; git commit -qm later")
		e2e.WantMentions(t, w.InFork("other", everything+"; refused test -e later"), seen)
		said = w.InFork(e2e.LayerSpace, `git fetch -q host; git log -1 --format=%s host/main
			refused git push host HEAD:pushed; refused git push "$(git remote get-url host)" HEAD:pushed`)
		e2e.WantMentions(t, said, "later\n")
		e2e.WantText(t, w.Sh("git branch --list pushed"), "")
	})
}

func TestAForkOfALinkedWorkTreeStandsAlone(t *testing.T) {
	withEachGuard(t, func(t *testing.T, w *e2e.World, _ bool) {
		w.Sh(`git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib
			git worktree add -q ../linked -b topic; cd ../linked; git submodule -q update --init; echo staged >>long; git add long
			echo "gitdir: $(git -C lib rev-parse --absolute-git-dir)" >lib/.git; git -C lib config core.worktree $PWD/lib`)
		main := w.Dir
		w.Dir = w.Home + "/code/linked"
		before := w.FilesIn("code")
		w.Sh("quarters create agent --fork")
		said := w.InFork(e2e.LayerSpace, `git status --short --branch; git worktree list | wc -l; git switch -q main; git switch -q topic
			(cd lib; echo sub >>README; git commit -qam 'in lib'); git commit -qam work; git fsck --no-dangling; git fetch -q host; echo more >>lib/long
			refused touch `+main+`/.git/stray; refused touch `+main+`/stray`)
		e2e.WantMentions(t, said, "## topic\nM  long\n1\n")
		e2e.SameTree(t, "the project", before, w.FilesIn("code"))
		w.WantWaiting()

		wantFork(w, "[work] ~lib/README ~lib/long")
		e2e.WantMentions(t, fork(w, "branch"), "in ~/code/linked now has 1 commit", "in ~/code/linked/lib now has 1 commit")
		e2e.WantText(t, w.Sh("git rev-parse agent:lib"), strings.TrimSpace(w.Sh("git -C lib rev-parse agent")))
		e2e.WantText(t, w.Sh("git -C lib show agent:long | tail -1; git status --short"), "more\nM  long")
	})
}

func TestAForkOfAMainWorkTreeHasNoTiesToTheOthers(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`git config --global protocol.file.allow always; git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib
		git worktree add -q ../outer wip; git worktree add -q inner; touch .git/index.lock`)
	before := w.FilesIn("code")
	w.OK("create", e2e.LayerSpace, "--fork")
	said := w.InFork(e2e.LayerSpace, `git worktree list | wc -l; git branch -D wip; git -C inner commit -qm inner --allow-empty
		git -C lib commit -qm lib --allow-empty; git add lib; refused touch ../outer/stray`)
	e2e.WantMentions(t, said, "2\n")
	e2e.SameTree(t, "the project", before, w.FilesIn("code"))
}

func TestAForkHoldsWhateverTheSettingsSay(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	// With so many entries beside a hidden file, Landlock has to complete what the mounts do.
	w.Sh(`mkdir -m 700 ~/.quarters; printf 'backend = "links"\nhide = ["~/code/app/.env"]\n' >~/.quarters/defaults.toml; cd; touch .netrc $(seq 2100)`)
	e2e.WantMentions(t, w.OK("create", e2e.LayerSpace, "--fork"), ".env", "is hidden")
	w.Sh(`sed -i 's|^hide = \[|&"~/code/app/notes", |' ~/.quarters/spaces/agent/settings.toml`)
	before := w.FilesIn("code")
	said := w.Sh(`quarters exec agent --share . -- sh -c 'echo new >new; cat .env notes/idea; true' 2>&1`)
	e2e.WantMentions(t, said, "is not shared: the fork has its own")
	e2e.WantNone(t, said, "PORT", "\nidea")
	e2e.SameTree(t, "the project", before, w.FilesIn("code"))
	wantFork(w, "+new")
}

func TestAForkOutlastsARenameAWreckAndItsProject(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.OK("create", "first", "--fork")
	w.InFork("first", "echo work >>long; git commit -qm work long")
	w.InFork("first", "rm -rf .git long README")
	w.OK("rename", "first", e2e.LayerSpace)
	e2e.WantMentions(t, fork(w), "Its commits cannot be listed")
	e2e.WantMentions(t, forkFails(w, 1, "branch"), "quarters project agent")
	e2e.WantMentions(t, w.Project("diff", "README"), "-read me")
	w.Project("restore", "--all")
	wantFork(w, "[work] ~long")

	w.Dir = w.Home
	w.Sh("mv code/app code/moved")
	e2e.WantMentions(t, forkFails(w, 3), "no longer at")
	e2e.WantMentions(t, w.InFork(e2e.LayerSpace, "tail -1 long"), "work\n")
	e2e.WantMentions(t, w.Exits(2, "rm", e2e.LayerSpace).Stderr, "work that could not be checked")
}

func TestWhatCannotBeForkedIsRefused(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	e2e.WantMentions(t, w.Exits(2, "create", "a", "--fork", "--from", "x").Stderr, "leave out --fork")
	w.OK("create", "plain", "--layer")
	e2e.WantMentions(t, w.Exits(6, "fork", "plain").Stderr, "is not a fork")
	w.Dir = w.Home
	e2e.WantMentions(t, w.Exits(2, "create", "a", "--fork").Stderr, "cannot be forked: it is the home")
	w.Sh("mkdir claimed loose; echo gitdir: ~/code/app/.git >claimed/.git; echo old >loose/file")
	w.Dir = w.Home + "/claimed"
	e2e.WantMentions(t, w.Exits(6, "create", "a", "--fork").Stderr, "does not lead to a repository that is this project's")
	e2e.WantText(t, w.Sh("ls ~/.quarters/spaces; ls ~/.quarters/trash"), "plain")

	// A directory with no repository has files to apply, and no branch.
	w.Dir = w.Home + "/loose"
	w.OK("create", e2e.LayerSpace, "--fork")
	w.InFork(e2e.LayerSpace, "echo new >file")
	e2e.WantMentions(t, forkFails(w, 6, "branch"), "is no git repository")
	fork(w, "apply", "--all")
	e2e.WantText(t, w.Read("loose/file"), "new")
}

func TestAForkOnACleanSpaceWorksAsThat(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh("quarters create acme --git-name Acme --git-email me@acme.example; quarters create agent --fork --on acme")
	said := w.InFork(e2e.LayerSpace, "git commit -qm work main.go; git fetch -q host; echo new >new; git log -1 --format='by %an'")
	e2e.WantMentions(t, said, "by Acme")
	fork(w, "branch")
	fork(w, "apply", "new")
	e2e.WantText(t, w.Sh("cat new; git log -1 --format=%ae agent"), "new\nme@acme.example")
}

func TestAForkIsLentTheRemotesOfItsProject(t *testing.T) {
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(`mkdir sub; mv ~/.quarters/spaces/s/settings.toml ~/.quarters/defaults.toml; quarters rm s --confirm s; quarters create s --fork`)
		before := f.FilesIn("code")
		got := f.Lent("--lend git --lend 'gh pr'", `git switch -qc login; echo two >file; git commit -qam two; git verify-commit HEAD; git push -q ssh login
			git remote add other work:other.git; refused git push -q other login
			(cd sub; gh pr create); gh pr send --body-file=file; gh pr run touch made; test -e made; rm made`)
		e2e.WantMentions(t, got, "opened login in sub\ntwo\n")
		e2e.WantText(t, f.Sh("git -C $WORK/ssh.git log -1 --format=%s login"), "two")
		e2e.SameTree(t, "the project", before, f.FilesIn("code"))
		e2e.WantNone(t, f.Exits(2, "rm", "s").Stderr, "neither applied")
	})
}

func TestAForkMadeWhileTheUserCommitsHasAWholeRepository(t *testing.T) {
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(`(for i in $(seq 30); do echo $i >../new; mv ../new long; git commit -qam $i; sleep 0.03; done) &
		for name in one two three; do quarters create $name --fork; done; wait $!`)
	for _, name := range []string{"one", "two", "three"} {
		w.InFork(name, "git fsck --no-dangling; git commit -qm mine --allow-empty")
	}
}
