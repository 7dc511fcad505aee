package e2e

import (
	"regexp"
	"strings"
	"testing"
)

// withProject is a world whose working directory is a repository in the home, with work that git does not have.
func withProject(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	need(t, "git")
	w := newWorld(t)
	w.write("app/main.go", "committed\n")
	w.dir = w.home + "/app"
	w.sh(`git init -q; git add .; git -c user.name=A -c user.email=a@example.test commit -qm first; git branch wip
		echo uncommitted >> main.go; echo ideas > notes`)
	w.ok("create", "agent", "--layer")
	return w
}

func TestManagerRestoresAProject(t *testing.T) {
	w := withProject(t)
	term := w.manager(130, 30)
	term.toShell()
	term.step("git reset -q --hard; git clean -qfd; git branch -qD wip; echo evil > .envrc; exit\r", "The run changed 3 files in ~/app")
	term.step("r", "4 changes to real files")
	term.expect("branch wip lost")
	if screen := term.screen(); strings.Contains(screen, "Review (") || !regexp.MustCompile(`~/app .*\n.*\+ \.envrc +! runs when`).MatchString(screen) {
		t.Fatalf("the project's changes are counted, or .envrc is not first with its reason:\n%s", screen)
	}
	term.step("rjjj", "- ideas") // a second r restores nothing
	term.step("r", "Restored ~/app/notes")
	w.wantInHome("app/notes", "ideas\n")
	w.wantInHome("app/main.go", "committed\n")
	term.step("u", "Took back the restore of ~/app/notes")
	term.expect("- ideas")
	if got := w.sh("ls"); got != "main.go\n" {
		t.Errorf("after the undo, the project holds %q", got)
	}
	term.step("R", "Restore 4 changes?")
	term.step("y", "Nothing waits")
	if got := w.sh("ls -A; cat main.go; git branch --list wip"); got != ".git\nmain.go\nnotes\ncommitted\nuncommitted\n  wip\n" {
		t.Errorf("the project is now %q", got)
	}
	term = w.manager(60, 20)
	term.expect("○ free")
	term.step("2u", "Undo the last restore?")
	term.step("y", "Took back")
	w.wantInHome("app/.envrc", "evil\n")
}

func TestManagerRestoresOnlyWhatWasSeen(t *testing.T) {
	w := withProject(t)
	w.write("app/notes", "ideas\n-\n-\n")
	w.in("agent", "sed -i 's/ideas/by the agent/' notes; echo waits > ~/.notes")
	term := w.manager(120, 30)
	term.step("2", "already changed")
	term.expect("Review (1)")
	term.step(" j ", "restore 1 marked")
	term.expect("apply 1 marked")
	w.sh("echo by me >> notes")
	term.step("r", "changed since you saw it")
	term.expect("+ by me")
	term.step("r", "has changed since the run too. m restores it")
	w.wantInHome("app/notes", "by the agent\n-\n-\nby me\n")
	term.step("m", "Restored ~/app/notes")
	w.wantInHome("app/notes", "ideas\n-\n-\nby me\n")
	term.step("a", "Applied ~/.notes")
	term.step("H", "Restored ~/app/notes")
	term.step("ju", "Took back the restore")
	w.wantInHome("app/notes", "by the agent\n-\n-\nby me\n")
	w.wantInHome(".notes", "waits\n")
}

func TestManagerRestoresHunksLeavesFlaggedRowsAndPrunes(t *testing.T) {
	w := withProject(t)
	w.sh("seq 20 > list; mkdir node_modules; touch node_modules/a")
	w.in("agent", "mkdir -p ~/.cache/tool; head -c 2M /dev/zero > ~/.cache/tool/blob; sed -i 's/^2$/run/; s/^19$/run/' list; echo run > node_modules/a")
	term := w.manager(130, 30)
	term.step("2", "is flagged: restoring all leaves it")
	term.step("j", "hunk 1 of 2")
	term.step("\t ", "restore 1 hunk")
	term.step("r", "Restored ~/app/list")
	wantText(t, w.sh("sed -n '2p;19p' list"), "2\nrun")
	term.step("R", "Restore ~/app/list?")
	term.step("y", "2/2")
	term.expect("Restored ~/app/list")
	wantText(t, w.sh("sed -n 19p list; cat node_modules/a"), "19\nrun")
	term.step("P", "Free 2.0 MiB in agent?")
	term.step("y", "Freed 2.0 MiB")
}

func TestManagerFollowsAProjectAndLeavesOutAnAgentsOwnData(t *testing.T) {
	w := withProject(t)
	w.write(".claude/projects/a.jsonl", "{}\n")
	shell := w.shellIn("agent")
	term := w.manager(120, 30)
	term.step("2", "Nothing waits")
	shell.runs("echo {} >> ~/.claude/projects/a.jsonl; echo new > added")
	term.expect("+ added")
	term.expect("1 change to real files")
	shell.runs("rm ~/.claude/projects/a.jsonl")
	term.step("", "2 changes to real files")
	term.step("/claude\rj", "1 file deleted or cut short")
	term.step("r", "Restored")
	w.wantInHome(".claude/projects/a.jsonl", "{}\n")
}

func TestManagerRunsAnAgentFromItsFirstScreen(t *testing.T) {
	t.Parallel()
	need(t, "git")
	w := newWorld(t)
	w.sh(`git init -q ~/web; mkdir bin; printf '#!/bin/sh\necho "$QUARTERS_SPACE" > note\n' > bin/aider; chmod +x bin/aider`)
	w.env = append(w.env, "PATH="+w.dir+"/bin:/usr/bin:/bin")
	w.dir = w.home
	term := w.manager(110, 30)
	term.step(keyEnter, "aider")
	term.step(keyEnter, "is no project")
	term.stepAway(keyEsc, "is no project")
	term.step("\t~/nowhere\r", "is no directory")
	term.stepAway(keyEsc, "is no directory")
	term.stepOut("\x15~/web\r", "Press enter to go back")
	term.step(keyEnter, "After the run in web")
	term.step("r", "web · aider in ~/web")
	w.wantInHome("web/note", "web\n")
	term.step("1", "Project    ~/web")
	term.stepOut("!pwd\r", w.home+"/web")
}

func TestManagerForksAppliesAndBringsABranchOver(t *testing.T) {
	w := withProject(t)
	w.sh("git config user.name A; git config user.email a@example.test")
	term := w.manager(120, 30)
	term.step("flogin\r", "no changes")
	term.stepOut("!echo fixed > main.go; git commit -qam Fix\r", "Press enter to go back")
	term.step(keyEnter, "After the run in login")
	w.wantInHome("app/main.go", "committed\nuncommitted\n")
	term.step("r", "+ fixed")
	term.expect("1 commit")
	term.step("b\r", "git merge login")
	wantText(t, w.sh("git show login:main.go"), "fixed")
	term.stepAway(keyEsc, "git merge login")
	term.step("a", "Applied ~/app/main.go")
	w.wantInHome("app/main.go", "fixed\n")
	w.ok("fork", "login", "undo")
	term.expect("Review (1)")
}

func TestManagerMendsAWreckedFork(t *testing.T) {
	w := withProject(t)
	w.ok("create", "login", "--fork")
	w.in("login", "echo fixed > main.go")
	w.in("login", "rm -rf .git *")
	term := w.manager(120, 30)
	term.step("2", "fork of")
	term.step("L", "when the run began")
	term.step("R", "These go back")
	term.step("y", "Restored")
	term.expect("Review (1)")
	wantText(t, w.in("login", "cat main.go; git fsck --no-dangling"), "fixed")
	w.wantInHome("app/main.go", "committed\nuncommitted\n")
}
