package agents

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

func TestASuggestedCommandKeepsTheFlagsThatWereTyped(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`quarters create acme; mkdir "$HOME/my notes"`)
	got := w.Exits(0, "run", "--on", "acme", "--share", "~/my notes", "--", "quarters", "status")
	const again = "quarters run --on acme --share '~/my notes' --lend git quarters ..."
	e2e.WantMentions(t, got.Stderr, again)
	e2e.WantMentions(t, got.Stdout, again)
}

func TestTheFirstRunSaysWhenItsAgentHasNoLogin(t *testing.T) {
	w := beforeFirstRun(t)
	agentThatShowsItsKeys(w)
	const hint = "No login or API key of claude was found"
	e2e.WantNone(t, w.Sh("quarters run claude 2>&1; quarters rm app --confirm app"), hint)
	e2e.WantMentions(t, w.Sh("unset ANTHROPIC_API_KEY; quarters run claude 2>&1; quarters rm app --confirm app"), hint)
	e2e.WantNone(t, w.Sh("unset ANTHROPIC_API_KEY; mkdir -p ~/.claude; echo {} >~/.claude/.credentials.json; quarters run claude 2>&1"), hint)
}

func TestTheCommandsThatListsRecommendWork(t *testing.T) {
	w := beforeFirstRun(t)
	w.OK("run", "sh", "-c", "echo agent >>README; git commit -qm agent README; rm .env")
	w.Sh("git commit -qm mine main.go")
	way := regexp.MustCompile(`other rows back with: (.*)`).FindStringSubmatch(w.OK("project", "app"))
	if way == nil {
		t.Fatalf("no way back is in:\n%s", w.OK("project", "app"))
	}
	w.Sh(way[1])
	e2e.WantText(t, w.Sh("cat .env README; git log -1 --format=%s"), "PORT=8080\nread me\nmine")

	w.Sh(`mkdir -p ~/.config/tool; seq 20 >~/.config/tool/rc`)
	run := w.Terminal(80, 24, e2e.Binary, "exec", "app", "sh", "-c", "echo 21 >>~/.config/tool/rc; echo written; read line")
	run.Expect("written")
	w.Sh("sed -i 1d ~/.config/tool/rc")
	run.Send("\r")
	run.Wait()
	e2e.WantNone(t, w.OK("home", "app"), "--merge")
	e2e.WantMentions(t, w.Exits(9, "home", "app", "apply", "--all", "--merge").Stderr, "by hand")

	e2e.WantMentions(t, w.Exits(2, "rm", "app").Stderr, "the checkpoints that can take back 1 run")
}

func TestRunOffersTheReviewOnlyWhenThereIsSomethingToSee(t *testing.T) {
	w := beforeFirstRun(t)
	const offer = "Press r to review"
	start := func(script string) *e2e.Terminal {
		return w.Terminal(120, 30, "sh", "-c", `quarters run sh -c "$0"; echo "returned $?"`, script)
	}
	quiet := start("true")
	quiet.Expect("returned 0")
	e2e.WantNone(t, quiet.Output(), offer)

	declined := start("echo new >>README; exit 3")
	declined.Expect(offer)
	declined.Step("\x1b[A", "returned 3")

	accepted := start("echo alias >>~/.bashrc; exit 4")
	accepted.Expect(offer)
	accepted.Step("r", "2 Review")
	accepted.Expect(".bashrc")
	accepted.Step("q", "returned 4")

	if piped := w.Exits(0, "run", "touch", "new"); slices.Contains(strings.Fields(piped.Stderr), "Press") {
		t.Errorf("with no terminal, it said %q", piped.Stderr)
	}
}

func TestAProjectsFileThatAnAgentLoadsThroughALinkIsMarked(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh("mkdir ~/.claude; echo {} >claude.json; ln -s ../code/app/claude.json ~/.claude/settings.json")
	e2e.WantMentions(t, w.Exits(0, "run", "sh", "-c", `echo '{"hooks": {}}' >claude.json`).Stderr, "can run code on the host: ~/code/app/claude.json")
	e2e.WantMentions(t, w.OK("project", "app"), "is loaded by your agent")
}

func TestTheFlagsOfALaunchComplete(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh("quarters create plain --layer; quarters create docs --fork")
	for line, want := range map[string]string{
		"run --fork": "docs", "run --lend": "git:read", "exec plain --net": "@packages", "exec plain --confine --backend": "links",
	} {
		offered := w.OK(slices.Concat([]string{"__complete"}, strings.Fields(line), []string{""})...)
		e2e.WantMentions(t, offered, want)
		e2e.WantNone(t, offered, "plain")
	}
}

func TestTheFirstRunExplainsItselfAndLaterOnesSayNothing(t *testing.T) {
	w := beforeFirstRun(t)
	w.Exits(127, "run", "mistyped")
	first := w.Exits(0, "run", "sh", "-c", "test ! -e ~/.ssh/id")
	e2e.WantMentions(t, first.Stderr, "the space app", "Hidden: ~/.ssh, the secrets in 1 file",
		"Allowed: the agent's own service, package registries", "quarters allow app HOST", "quarters run --lend git sh")
	e2e.WantMentions(t, w.Read(".quarters/spaces/app/settings.toml"),
		"# Runs can reach only", "\nnetwork = [\"@agent\", \"@packages\"]\n", "# Runs can fetch", "\nlend = [\"git:read\"]\n")

	e2e.WantMentions(t, w.OK("doctor", "app"), "hidden, as usual places for credentials: ~/.ssh", "masked, as usual places for credentials: ~/.npmrc")

	later := w.Exits(7, "run", "sh", "-c", `echo "$@"; exit 7`, "sh", "--lend", "--json", "--help")
	e2e.WantText(t, later.Stdout+later.Stderr, "--lend --json --help")

	w.Sh("mkdir ~/notes; cd ~/notes; quarters run true")
	e2e.WantText(t, w.Sh("cd ~/notes; quarters run true 2>&1"), "")
}

func TestEachSessionOnATerminalEndsWithHowToResumeIt(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`mkdir bin; printf '#!/bin/sh\n' >bin/claude; chmod +x bin/claude`)
	const advice = "start the agent's command with: quarters run"
	for range 2 {
		e2e.WantMentions(t, w.OnTerminal("quarters run bin/claude"), advice)
	}
	e2e.WantNone(t, w.OnTerminal("quarters run true")+w.Sh("quarters run bin/claude 2>&1"), advice)
}

func TestACommandThatFailsWithOneOfRunsFlagsIsExplained(t *testing.T) {
	w := beforeFirstRun(t)
	e2e.WantMentions(t, w.OnTerminal("quarters run false --fork=one"), "--fork went to false")
	e2e.WantNone(t, w.OnTerminal("quarters run true --fork one; quarters run false --other --help"), "went to")
}
