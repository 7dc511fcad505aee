package e2e

import (
	"strings"
	"sync"
	"testing"
)

// beforeFirstRun is an ordinary user with no space, who has a key and a token, and works in ~/code/app.
func beforeFirstRun(t *testing.T) *world {
	need(t, "git")
	t.Parallel()
	w := newOrdinaryWorld(t)
	w.sh(aDaysWork + `; mkdir ~/.ssh; echo KEY >~/.ssh/id; echo //registry.example/:_authToken=made-up-token >~/.npmrc`)
	w.dir = w.home + "/code/app"
	return w
}

// spaceOfRun runs a command in a directory of the home, and returns the name of the space that it got.
func (w *world) spaceOfRun(dir string, flags ...string) string {
	w.t.Helper()
	return strings.TrimSpace(w.sh("cd ~/" + dir + "; quarters run " + strings.Join(flags, " ") + " quarters current"))
}

func TestRunFindsItsSpaceByTheProjectsPath(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`git init -q ~/other/app; git init -q "$HOME/code/Café (old).v2"; git init -q ~/code/host; ln -s code/app ~/shortcut`)
	for _, c := range []struct{ dir, space string }{
		{"code/app/notes", "app"}, {"code/app", "app"}, {"shortcut", "app"},
		{"other/app", "app-2"}, {"code/Caf*", "Caf-old-v2"}, {"code/host", "host-2"},
	} {
		wantText(t, w.spaceOfRun(c.dir), c.space)
	}
	w.ok("rename", "app", "mine")
	wantText(t, w.spaceOfRun("code/app"), "mine")
	wantText(t, w.spaceOfRun("other/app"), "app-2")
}

func TestFirstRunsAtOnceShareOneSpace(t *testing.T) {
	w := beforeFirstRun(t)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if got := w.run("run", "quarters", "current"); got.code != 0 || got.stdout != "app\n" {
				t.Errorf("got %+v", got)
			}
		})
	}
	runs.Wait()
	wantText(t, w.sh("ls ~/.quarters/spaces"), "app")
}

func TestRunRefusesWhatIsNoProjectAndMakesNothing(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh("mkdir -p ~/.config/tool")
	for dir, reason := range map[string]string{
		w.home: "is the home", w.home + "/.config/tool": "dotfiles", w.home + "/code": "holds other repositories", "/tmp": "is no project",
	} {
		w.dir = dir
		wantMentions(t, w.exits(2, "run", "true").stderr, reason, "quarters try")
	}
	wantNone(t, w.ok("list"), "layered")
	wantText(t, w.spaceOfRun("code", "--share ."), "code")
}

func TestTheDefaultsWinOverWhatRunSuggests(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`mkdir -m 700 ~/.quarters; printf '# mine\r\nLend = ["git"]\r\n[env]\r\nA = "b"' >~/.quarters/defaults.toml`)
	wantMentions(t, w.exits(0, "run", "sh", "-c", `test "$A" = b`).stderr, "It can push")
	settings := w.read(".quarters/spaces/app/settings.toml")
	wantMentions(t, settings, "# mine", `network = ["@agent", "@packages"]`)
	wantNone(t, settings, "git:read")
}

func TestRunLeavesTheLimitOutWhereTheMachineCannotKeepIt(t *testing.T) {
	w := beforeFirstRun(t)
	w.env = append(w.env, "PATH="+restrictedDir()+":"+worldPath())
	wantMentions(t, w.sh("quarters run true 2>&1"), "Allowed: your whole network, since the network cannot be limited")
	wantNone(t, w.read(".quarters/spaces/app/settings.toml"), "network")
	wantText(t, w.sh("quarters run true 2>&1"), "")
}

// agentThatShowsItsKeys puts a stand-in for Claude Code on PATH, beside a command that is no agent.
func (w *world) agentThatShowsItsKeys() {
	bin := w.home + "/code/app/bin"
	w.sh(`mkdir bin; printf '#!/bin/sh\necho "[$ANTHROPIC_API_KEY] [$OPENAI_API_KEY]"\n' >bin/claude; chmod +x bin/claude; cp bin/claude bin/tool`)
	w.env = append(w.env, "PATH="+bin+":"+worldPath(), "ANTHROPIC_API_KEY=personal", "OPENAI_API_KEY=another")
}

func TestOnlyAnAgentThatIsTheCommandGetsItsOwnKeys(t *testing.T) {
	w := beforeFirstRun(t)
	w.agentThatShowsItsKeys()
	wantText(t, w.ok("run", "claude"), "[personal] []")
	wantText(t, w.ok("exec", "app", "claude"), "[personal] []")
	wantText(t, w.ok("try", "claude"), "[personal] []")
	wantText(t, w.ok("run", "tool"), "[] []")
	wantText(t, w.ok("run", "sh", "-c", "claude"), "[] []")
}

func TestALaterBindBringsRunANewSpaceWithTheClientsKeysAlone(t *testing.T) {
	w := beforeFirstRun(t)
	w.agentThatShowsItsKeys()
	wantText(t, w.spaceOfRun("code/app"), "app")
	w.sh("quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code")
	first := w.exits(0, "run", "claude")
	wantMentions(t, first.stderr, "the space app-acme", "It stands on acme")
	wantText(t, first.stdout, "[] []")
	wantText(t, w.ok("run", "git", "config", "user.email"), "c@acme.example")

	w.sh(`echo 'env = { ANTHROPIC_API_KEY = "clients" }' >>~/.quarters/spaces/acme/settings.toml`)
	wantText(t, w.ok("run", "claude"), "[clients] []")
	wantText(t, w.spaceOfRun("code/app", "--on host"), "app")
	w.sh("git init -q ~/.quarters/spaces/acme/home/site")
	wantText(t, w.spaceOfRun(".quarters/spaces/acme/home/site"), "site")
	w.ok("rename", "acme", "initech")
	wantText(t, w.spaceOfRun("code/app"), "app-acme")
	wantText(t, w.spaceOfRun(".quarters/spaces/initech/home/site"), "site")
}

func TestRunInAClientsWorkTreeElsewhereStandsOnTheClient(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`git worktree add -q ~/elsewhere/fix -b fix; quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code
		quarters create personal --layer --on host
		mkdir ~/pretender; echo "gitdir: $PWD/.git/worktrees/fix" >~/pretender/.git`)
	w.dir = w.home + "/elsewhere/fix"
	wantText(t, w.ok("run", "sh", "-c", "git commit -qm fix --allow-empty && git log -1 --format=%ae"), "c@acme.example")
	wantMentions(t, w.exits(2, "exec", "personal", "true").stderr, `belongs to the space "acme"`)

	// A run could have written that .git file.
	wantNone(t, w.sh("cd ~/pretender; quarters run true 2>&1"), "stands on")
}

func TestRunMakesOrReusesAFork(t *testing.T) {
	w := beforeFirstRun(t)
	first := w.exits(0, "run", "--fork", "docs", "sh", "-c", "echo more >>README")
	wantMentions(t, first.stderr, "the fork docs", "quarters fork docs")
	wantMentions(t, w.read(".quarters/spaces/docs/settings.toml"), `network = ["@agent", "@packages"]`, `lend = ["git:read"]`)
	wantText(t, w.sh("cd notes; quarters run --fork docs cat ../README 2>&1"), "read me\nmore")
	wantText(t, w.ok("run", "cat", "README"), "read me")

	wantMentions(t, w.exits(4, "run", "--fork", "app", "true").stderr, "no fork")
	wantMentions(t, w.exits(2, "run", "--fork", "", "true").stderr, "is empty")
	w.sh("git init -q ~/other")
	w.dir = w.home + "/other"
	wantMentions(t, w.exits(4, "run", "--fork", "docs", "true").stderr, "another project")
}

func TestMakesSettingsAreSearchedForSecrets(t *testing.T) {
	w := beforeFirstRun(t)
	const token = "q7Zt0Lw9Xk2Vb5Nr8Hs3Jd6Mf1Cp4Gy"
	w.sh("git init -q ~/other; mkdir -p ~/.config/tool; for f in other/.env.mk other/secrets.mk .config/tool/d.mk; do echo 'API_TOKEN ?= " + token + "' >~/$f; done")
	wantNone(t, w.ok("run", "sh", "-c", "cat ~/other/.env.mk ~/other/secrets.mk ~/.config/tool/d.mk || :"), token)
}

func TestAClientIsNotRemovedWhileItsForkHasWork(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh("quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code; quarters run --fork docs sh -c 'echo w >work'")
	wantMentions(t, w.exits(9, "rm", "acme", "--confirm", "acme").stderr, `the fork "docs"`, "quarters fork docs")
	w.sh("quarters fork docs apply --all; quarters rm acme --confirm acme; grep w work")
}

func TestAnywhereLetsAClientsProjectThroughAtOnce(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code
		git init -q ~/own; cd ~/own; quarters create mine --layer; quarters exec mine test ! -e ~/code/app/README`)
	got := w.exits(0, "exec", "mine", "--anywhere", "sh", "-c", "echo more >>README")
	wantNone(t, got.stderr, "does not pass through")
	wantText(t, w.read("code/app/README"), "read me\nmore")
}
