package agents

import (
	"strings"
	"sync"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// beforeFirstRun is an ordinary user with no space, who has a key and a token, and works in ~/code/app.
func beforeFirstRun(t *testing.T) *e2e.World {
	e2e.Need(t, "git")
	t.Parallel()
	w := e2e.NewOrdinaryWorld(t)
	w.Sh(e2e.ADaysWork + `; mkdir ~/.ssh; echo KEY >~/.ssh/id; echo //registry.example/:_authToken=made-up-token >~/.npmrc`)
	w.Dir = w.Home + "/code/app"
	return w
}

// spaceOfRun runs a command in a directory of the home, and returns the name of the space that it got.
func spaceOfRun(w *e2e.World, dir string, flags ...string) string {
	w.T.Helper()
	return strings.TrimSpace(w.Sh("cd ~/" + dir + "; quarters run " + strings.Join(flags, " ") + " quarters current"))
}

func TestRunFindsItsSpaceByTheProjectsPath(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`git init -q ~/other/app; git init -q "$HOME/code/Café (old).v2"; git init -q ~/code/host; ln -s code/app ~/shortcut`)
	for _, c := range []struct{ dir, space string }{
		{"code/app/notes", "app"}, {"code/app", "app"}, {"shortcut", "app"},
		{"other/app", "app-2"}, {"code/Caf*", "Caf-old-v2"}, {"code/host", "host-2"},
	} {
		e2e.WantText(t, spaceOfRun(w, c.dir), c.space)
	}
	w.OK("rename", "app", "mine")
	e2e.WantText(t, spaceOfRun(w, "code/app"), "mine")
	e2e.WantText(t, spaceOfRun(w, "other/app"), "app-2")
}

func TestFirstRunsAtOnceShareOneSpace(t *testing.T) {
	w := beforeFirstRun(t)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if got := w.Run("run", "quarters", "current"); got.Code != 0 || got.Stdout != "app\n" {
				t.Errorf("got %+v", got)
			}
		})
	}
	runs.Wait()
	e2e.WantText(t, w.Sh("ls ~/.quarters/spaces"), "app")
}

func TestRunRefusesWhatIsNoProjectAndMakesNothing(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh("mkdir -p ~/.config/tool")
	for dir, reason := range map[string]string{
		w.Home: "is the home", w.Home + "/.config/tool": "dotfiles", w.Home + "/code": "holds other repositories", "/tmp": "is no project",
	} {
		w.Dir = dir
		e2e.WantMentions(t, w.Exits(2, "run", "true").Stderr, reason, "quarters try")
	}
	e2e.WantNone(t, w.OK("list"), "layered")
	e2e.WantText(t, spaceOfRun(w, "code", "--share ."), "code")
}

func TestTheDefaultsWinOverWhatRunSuggests(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`mkdir -m 700 ~/.quarters; printf '# mine\r\nLend = ["git"]\r\n[env]\r\nA = "b"' >~/.quarters/defaults.toml`)
	e2e.WantMentions(t, w.Exits(0, "run", "sh", "-c", `test "$A" = b`).Stderr, "It can push")
	settings := w.Read(".quarters/spaces/app/settings.toml")
	e2e.WantMentions(t, settings, "# mine", `network = ["@agent", "@packages"]`)
	e2e.WantNone(t, settings, "git:read")
}

func TestRunLeavesTheLimitOutWhereTheMachineCannotKeepIt(t *testing.T) {
	w := beforeFirstRun(t)
	w.Env = append(w.Env, "PATH="+e2e.RestrictedDir()+":"+e2e.WorldPath())
	e2e.WantMentions(t, w.Sh("quarters run true 2>&1"), "Allowed: your whole network, since the network cannot be limited")
	e2e.WantNone(t, w.Read(".quarters/spaces/app/settings.toml"), "network")
	e2e.WantText(t, w.Sh("quarters run true 2>&1"), "")
}

// agentThatShowsItsKeys puts a stand-in for Claude Code on PATH, beside a command that is no agent.
func agentThatShowsItsKeys(w *e2e.World) {
	bin := w.Home + "/code/app/bin"
	w.Sh(`mkdir bin; printf '#!/bin/sh\necho "[$ANTHROPIC_API_KEY] [$OPENAI_API_KEY]"\n' >bin/claude; chmod +x bin/claude; cp bin/claude bin/tool`)
	w.Env = append(w.Env, "PATH="+bin+":"+e2e.WorldPath(), "ANTHROPIC_API_KEY=personal", "OPENAI_API_KEY=another")
}

func TestOnlyAnAgentThatIsTheCommandGetsItsOwnKeys(t *testing.T) {
	w := beforeFirstRun(t)
	agentThatShowsItsKeys(w)
	e2e.WantText(t, w.OK("run", "claude"), "[personal] []")
	e2e.WantText(t, w.OK("exec", "app", "claude"), "[personal] []")
	e2e.WantText(t, w.OK("try", "claude"), "[personal] []")
	e2e.WantText(t, w.OK("run", "tool"), "[] []")
	e2e.WantText(t, w.OK("run", "sh", "-c", "claude"), "[] []")
}

func TestALaterBindBringsRunANewSpaceWithTheClientsKeysAlone(t *testing.T) {
	w := beforeFirstRun(t)
	agentThatShowsItsKeys(w)
	e2e.WantText(t, spaceOfRun(w, "code/app"), "app")
	w.Sh("quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code")
	first := w.Exits(0, "run", "claude")
	e2e.WantMentions(t, first.Stderr, "the space app-acme", "It stands on acme")
	e2e.WantText(t, first.Stdout, "[] []")
	e2e.WantText(t, w.OK("run", "git", "config", "user.email"), "c@acme.example")

	w.Sh(`echo 'env = { ANTHROPIC_API_KEY = "clients" }' >>~/.quarters/spaces/acme/settings.toml`)
	e2e.WantText(t, w.OK("run", "claude"), "[clients] []")
	e2e.WantText(t, spaceOfRun(w, "code/app", "--on host"), "app")
	w.Sh("git init -q ~/.quarters/spaces/acme/home/site")
	e2e.WantText(t, spaceOfRun(w, ".quarters/spaces/acme/home/site"), "site")
	w.OK("rename", "acme", "initech")
	e2e.WantText(t, spaceOfRun(w, "code/app"), "app-acme")
	e2e.WantText(t, spaceOfRun(w, ".quarters/spaces/initech/home/site"), "site")
}

func TestRunInAClientsWorkTreeElsewhereStandsOnTheClient(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`git worktree add -q ~/elsewhere/fix -b fix; quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code
		quarters create personal --layer --on host
		mkdir ~/pretender; echo "gitdir: $PWD/.git/worktrees/fix" >~/pretender/.git`)
	w.Dir = w.Home + "/elsewhere/fix"
	e2e.WantText(t, w.OK("run", "sh", "-c", "git commit -qm fix --allow-empty && git log -1 --format=%ae"), "c@acme.example")
	e2e.WantMentions(t, w.Exits(2, "exec", "personal", "true").Stderr, `belongs to the space "acme"`)

	// A run could have written that .git file.
	e2e.WantNone(t, w.Sh("cd ~/pretender; quarters run true 2>&1"), "stands on")
}

func TestRunMakesOrReusesAFork(t *testing.T) {
	w := beforeFirstRun(t)
	first := w.Exits(0, "run", "--fork", "docs", "sh", "-c", "echo more >>README")
	e2e.WantMentions(t, first.Stderr, "the fork docs", "quarters fork docs")
	e2e.WantMentions(t, w.Read(".quarters/spaces/docs/settings.toml"), `network = ["@agent", "@packages"]`, `lend = ["git:read"]`)
	e2e.WantText(t, w.Sh("cd notes; quarters run --fork docs cat ../README 2>&1"), "read me\nmore")
	e2e.WantText(t, w.OK("run", "cat", "README"), "read me")

	e2e.WantMentions(t, w.Exits(4, "run", "--fork", "app", "true").Stderr, "no fork")
	e2e.WantMentions(t, w.Exits(2, "run", "--fork", "", "true").Stderr, "is empty")
	w.Sh("git init -q ~/other")
	w.Dir = w.Home + "/other"
	e2e.WantMentions(t, w.Exits(4, "run", "--fork", "docs", "true").Stderr, "another project")
}

func TestMakesSettingsAreSearchedForSecrets(t *testing.T) {
	w := beforeFirstRun(t)
	const token = "q7Zt0Lw9Xk2Vb5Nr8Hs3Jd6Mf1Cp4Gy"
	w.Sh("git init -q ~/other; mkdir -p ~/.config/tool; for f in other/.env.mk other/secrets.mk .config/tool/d.mk; do echo 'API_TOKEN ?= " + token + "' >~/$f; done")
	e2e.WantNone(t, w.OK("run", "sh", "-c", "cat ~/other/.env.mk ~/other/secrets.mk ~/.config/tool/d.mk || :"), token)
}

func TestAClientIsNotRemovedWhileItsForkHasWork(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh("quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code; quarters run --fork docs sh -c 'echo w >work'")
	e2e.WantMentions(t, w.Exits(9, "rm", "acme", "--confirm", "acme").Stderr, `the fork "docs"`, "quarters fork docs")
	w.Sh("quarters fork docs apply --all; quarters rm acme --confirm acme; grep w work")
}

func TestAnywhereLetsAClientsProjectThroughAtOnce(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`quarters create acme --git-name C --git-email c@acme.example; quarters bind acme ~/code
		git init -q ~/own; cd ~/own; quarters create mine --layer; quarters exec mine test ! -e ~/code/app/README`)
	got := w.Exits(0, "exec", "mine", "--anywhere", "sh", "-c", "echo more >>README")
	e2e.WantNone(t, got.Stderr, "does not pass through")
	e2e.WantText(t, w.Read("code/app/README"), "read me\nmore")
}
