package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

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
