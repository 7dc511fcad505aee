package e2e

import (
	"regexp"
	"slices"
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

func TestTheFirstRunExplainsItselfAndLaterOnesSayNothing(t *testing.T) {
	w := beforeFirstRun(t)
	first := w.exits(0, "run", "sh", "-c", "test ! -e ~/.ssh/id")
	wantMentions(t, first.stderr, "the space app", "Hidden: ~/.ssh, the secrets in 1 file",
		"Allowed: the agent's own service, package registries", "quarters allow app HOST", "quarters run --lend git sh")
	wantMentions(t, w.read(".quarters/spaces/app/settings.toml"),
		"# Runs can reach only", "\nnetwork = [\"@agent\", \"@packages\"]\n", "# Runs can fetch", "\nlend = [\"git:read\"]\n")

	later := w.exits(7, "run", "sh", "-c", `echo "$@"; exit 7`, "sh", "--lend", "--json", "--help")
	wantText(t, later.stdout+later.stderr, "--lend --json --help")

	w.sh("mkdir ~/notes; cd ~/notes; quarters run true")
	wantText(t, w.sh("cd ~/notes; quarters run true 2>&1"), "")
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

func TestRunOffersTheReviewOnlyWhenThereIsSomethingToSee(t *testing.T) {
	w := beforeFirstRun(t)
	const offer = "Press r to review"
	start := func(script string) *terminal {
		return w.terminal(120, 30, "sh", "-c", `quarters run sh -c "$0"; echo "returned $?"`, script)
	}
	quiet := start("true")
	quiet.expect("returned 0")
	wantNone(t, quiet.output(), offer)

	declined := start("echo new >>README; exit 3")
	declined.expect(offer)
	declined.step("\x1b[A", "returned 3")

	accepted := start("echo alias >>~/.bashrc; exit 4")
	accepted.expect(offer)
	accepted.step("r", "2 Review")
	accepted.expect(".bashrc")
	accepted.step("q", "returned 4")

	if piped := w.exits(0, "run", "touch", "new"); slices.Contains(strings.Fields(piped.stderr), "Press") {
		t.Errorf("with no terminal, it said %q", piped.stderr)
	}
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

func TestASuggestedCommandKeepsTheFlagsThatWereTyped(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`quarters create acme; mkdir "$HOME/my notes"`)
	got := w.exits(0, "run", "--on", "acme", "--share", "~/my notes", "--", "quarters", "status")
	const again = "quarters run --on acme --share '~/my notes' --lend git quarters ..."
	wantMentions(t, got.stderr, again)
	wantMentions(t, got.stdout, again)
}

func TestTheFirstRunSaysWhenItsAgentHasNoLogin(t *testing.T) {
	w := beforeFirstRun(t)
	w.agentThatShowsItsKeys()
	const hint = "No login or API key of claude was found"
	wantNone(t, w.sh("quarters run claude 2>&1; quarters rm app --confirm app"), hint)
	wantMentions(t, w.sh("unset ANTHROPIC_API_KEY; quarters run claude 2>&1; quarters rm app --confirm app"), hint)
	wantNone(t, w.sh("unset ANTHROPIC_API_KEY; mkdir -p ~/.claude; echo {} >~/.claude/.credentials.json; quarters run claude 2>&1"), hint)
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

func TestTheCommandsThatListsRecommendWork(t *testing.T) {
	w := beforeFirstRun(t)
	w.ok("run", "sh", "-c", "echo agent >>README; git commit -qm agent README; rm .env")
	w.sh("git commit -qm mine main.go")
	way := regexp.MustCompile(`other rows back with: (.*)`).FindStringSubmatch(w.ok("project", "app"))
	if way == nil {
		t.Fatalf("no way back is in:\n%s", w.ok("project", "app"))
	}
	w.sh(way[1])
	wantText(t, w.sh("cat .env README; git log -1 --format=%s"), "PORT=8080\nread me\nmine")

	w.sh(`mkdir -p ~/.config/tool; seq 20 >~/.config/tool/rc`)
	run := w.terminal(80, 24, binary, "exec", "app", "sh", "-c", "echo 21 >>~/.config/tool/rc; echo written; read line")
	run.expect("written")
	w.sh("sed -i 1d ~/.config/tool/rc")
	run.send("\r")
	run.wait()
	wantNone(t, w.ok("home", "app"), "--merge")
	wantMentions(t, w.exits(9, "home", "app", "apply", "--all", "--merge").stderr, "by hand")

	wantMentions(t, w.exits(2, "rm", "app").stderr, "the checkpoints that can take back 1 run")
}

func TestMakesSettingsAreSearchedForSecrets(t *testing.T) {
	w := beforeFirstRun(t)
	const token = "q7Zt0Lw9Xk2Vb5Nr8Hs3Jd6Mf1Cp4Gy"
	w.sh("git init -q ~/other; mkdir -p ~/.config/tool; for f in other/.env.mk other/secrets.mk .config/tool/d.mk; do echo 'API_TOKEN ?= " + token + "' >~/$f; done")
	wantNone(t, w.ok("run", "sh", "-c", "cat ~/other/.env.mk ~/other/secrets.mk ~/.config/tool/d.mk || :"), token)
}

func TestAProjectsFileThatAnAgentLoadsThroughALinkIsMarked(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh("mkdir ~/.claude; echo {} >claude.json; ln -s ../code/app/claude.json ~/.claude/settings.json")
	wantMentions(t, w.exits(0, "run", "sh", "-c", `echo '{"hooks": {}}' >claude.json`).stderr, "can run code on the host: ~/code/app/claude.json")
	wantMentions(t, w.ok("project", "app"), "is loaded by your agent")
}

func TestTheFlagsOfALaunchComplete(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh("quarters create plain --layer; quarters create docs --fork")
	for line, want := range map[string]string{
		"run --fork": "docs", "run --lend": "git:read", "exec plain --net": "@packages", "exec plain --confine --backend": "links",
	} {
		offered := w.ok(slices.Concat([]string{"__complete"}, strings.Fields(line), []string{""})...)
		wantMentions(t, offered, want)
		wantNone(t, offered, "plain")
	}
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
