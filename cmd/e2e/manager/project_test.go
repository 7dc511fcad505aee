package manager

import (
	"regexp"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// withProject is a world whose working directory is a repository in the home, with work that git does not have.
func withProject(t *testing.T) *e2e.World {
	t.Helper()
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	w.Write("app/main.go", "committed\n")
	w.Dir = w.Home + "/app"
	w.Sh(`git init -q; git add .; git -c user.name=A -c user.email=a@example.test commit -qm first; git branch wip
		echo uncommitted >> main.go; echo ideas > notes`)
	w.OK("create", "agent", "--layer")
	return w
}

func TestManagerRestoresAProject(t *testing.T) {
	w := withProject(t)
	term := w.Manager(130, 30)
	term.ToShell()
	term.Step("git reset -q --hard; git clean -qfd; git branch -qD wip; echo evil > .envrc; exit\r", "The run changed 3 files in ~/app")
	term.Step("r", "4 changes to real files")
	term.Expect("branch wip lost")
	if screen := term.Screen(); strings.Contains(screen, "Review (") || !regexp.MustCompile(`~/app .*\n.*\+ \.envrc +! runs when`).MatchString(screen) {
		t.Fatalf("the project's changes are counted, or .envrc is not first with its reason:\n%s", screen)
	}
	term.Step("rjjj", "- ideas") // a second r restores nothing
	term.Step("r", "Restored ~/app/notes")
	w.WantInHome("app/notes", "ideas\n")
	w.WantInHome("app/main.go", "committed\n")
	term.Step("u", "Took back the restore of ~/app/notes")
	term.Expect("- ideas")
	if got := w.Sh("ls"); got != "main.go\n" {
		t.Errorf("after the undo, the project holds %q", got)
	}
	term.Step("R", "Restore 4 changes?")
	term.Step("y", "Nothing waits")
	if got := w.Sh("ls -A; cat main.go; git branch --list wip"); got != ".git\nmain.go\nnotes\ncommitted\nuncommitted\n  wip\n" {
		t.Errorf("the project is now %q", got)
	}
	term = w.Manager(60, 20)
	term.Expect("○ free")
	term.Step("2u", "Undo the last restore?")
	term.Step("y", "Took back")
	w.WantInHome("app/.envrc", "evil\n")
}

func TestManagerRestoresOnlyWhatWasSeen(t *testing.T) {
	w := withProject(t)
	w.Write("app/notes", "ideas\n-\n-\n")
	w.In("agent", "sed -i 's/ideas/by the agent/' notes; echo waits > ~/.notes")
	term := w.Manager(120, 30)
	term.Step("2", "already changed")
	term.Expect("Review (1)")
	term.Step(" j ", "restore 1 marked")
	term.Expect("apply 1 marked")
	w.Sh("echo by me >> notes")
	term.Step("r", "changed since you saw it")
	term.Expect("+ by me")
	term.Step("r", "has changed since the run too. m restores it")
	w.WantInHome("app/notes", "by the agent\n-\n-\nby me\n")
	term.Step("m", "Restored ~/app/notes")
	w.WantInHome("app/notes", "ideas\n-\n-\nby me\n")
	term.Step("a", "Applied ~/.notes")
	term.Step("H", "Restored ~/app/notes")
	term.Step("ju", "Took back the restore")
	w.WantInHome("app/notes", "by the agent\n-\n-\nby me\n")
	w.WantInHome(".notes", "waits\n")
}

func TestManagerRestoresHunksLeavesFlaggedRowsAndPrunes(t *testing.T) {
	w := withProject(t)
	w.Sh("seq 20 > list; mkdir node_modules; touch node_modules/a")
	w.In("agent", "mkdir -p ~/.cache/tool; head -c 2M /dev/zero > ~/.cache/tool/blob; sed -i 's/^2$/run/; s/^19$/run/' list; echo run > node_modules/a")
	term := w.Manager(130, 30)
	term.Step("2", "is flagged: restoring all leaves it")
	term.Step("j", "hunk 1 of 2")
	term.Step("\t ", "restore 1 hunk")
	term.Step("r", "Restored ~/app/list")
	e2e.WantText(t, w.Sh("sed -n '2p;19p' list"), "2\nrun")
	term.Step("R", "Restore ~/app/list?")
	term.Step("y", "2/2")
	term.Expect("Restored ~/app/list")
	e2e.WantText(t, w.Sh("sed -n 19p list; cat node_modules/a"), "19\nrun")
	term.Step("P", "Free 2.0 MiB in agent?")
	term.Step("y", "Freed 2.0 MiB")
}

func TestManagerFollowsAProjectAndLeavesOutAnAgentsOwnData(t *testing.T) {
	w := withProject(t)
	w.Write(".claude/projects/a.jsonl", "{}\n")
	shell := w.ShellIn("agent")
	term := w.Manager(120, 30)
	term.Step("2", "Nothing waits")
	runs(shell, "echo {} >> ~/.claude/projects/a.jsonl; echo new > added")
	term.Expect("+ added")
	term.Expect("1 change to real files")
	runs(shell, "rm ~/.claude/projects/a.jsonl")
	term.Step("", "2 changes to real files")
	term.Step("/claude\rj", "1 file deleted or overwritten")
	term.Step("r", "Restored")
	w.WantInHome(".claude/projects/a.jsonl", "{}\n")
}

func TestManagerRunsAnAgentFromItsFirstScreen(t *testing.T) {
	t.Parallel()
	e2e.Need(t, "git")
	w := e2e.NewWorld(t)
	w.Sh(`git init -q ~/web; mkdir bin; printf '#!/bin/sh\necho "$QUARTERS_SPACE" > note\n' > bin/aider; chmod +x bin/aider`)
	w.Env = append(w.Env, "PATH="+w.Dir+"/bin:/usr/bin:/bin")
	w.Dir = w.Home
	term := w.Manager(110, 30)
	term.Step(e2e.KeyEnter, "aider")
	term.Step(e2e.KeyEnter, "is no project")
	term.StepAway(e2e.KeyEsc, "is no project")
	term.Step("\t~/nowhere\r", "is no directory")
	term.StepAway(e2e.KeyEsc, "is no directory")
	term.StepOut("\x15~/web\r", "Press enter to go back")
	term.Step(e2e.KeyEnter, "After the run in web")
	term.Step("r", "web · aider in ~/web")
	w.WantInHome("web/note", "web\n")
	term.Step("1", "Project    ~/web")
	term.StepOut("!pwd\r", w.Home+"/web")
}

func TestManagerForksAppliesAndBringsABranchOver(t *testing.T) {
	w := withProject(t)
	w.Sh("git config user.name A; git config user.email a@example.test")
	term := w.Manager(120, 30)
	term.Step("flogin\r", "no changes")
	term.StepOut("!echo fixed > main.go; git commit -qam Fix\r", "Press enter to go back")
	term.Step(e2e.KeyEnter, "After the run in login")
	w.WantInHome("app/main.go", "committed\nuncommitted\n")
	term.Step("r", "+ fixed")
	term.Expect("1 commit")
	term.Step("b\r", "git merge login")
	e2e.WantText(t, w.Sh("git show login:main.go"), "fixed")
	term.StepAway(e2e.KeyEsc, "git merge login")
	term.Step("a", "Applied ~/app/main.go")
	w.WantInHome("app/main.go", "fixed\n")
	w.OK("fork", "login", "undo")
	term.Expect("Review (1)")
}

func TestManagerMendsAWreckedFork(t *testing.T) {
	w := withProject(t)
	w.OK("create", "login", "--fork")
	w.In("login", "echo fixed > main.go")
	w.In("login", "rm -rf .git *")
	term := w.Manager(120, 30)
	term.Step("2", "fork of")
	term.Step("L", "to the fork's copy")
	term.Expect("login · its copy")
	term.Step("R", "These go back")
	term.Step("y", "Restored")
	term.Expect("Review (1)")
	e2e.WantText(t, w.In("login", "cat main.go; git fsck --no-dangling"), "fixed")
	w.WantInHome("app/main.go", "committed\nuncommitted\n")
}
