package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestStatusInsideALayerExplainsThatRun(t *testing.T) {
	need(t, "curl")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.sh(`mkdir ~/.ssh; echo KEY >~/.ssh/id; echo //registry.example/:_authToken=made-up-token >~/.npmrc; echo one >~/.bashrc`)
		const script = `echo two >>~/.bashrc; ! curl -s https://refused.example/
			until quarters status | grep -q refused; do sleep .05; done; quarters status; quarters status --json`
		output := w.ok("exec", layerSpace, "--lend", "git:read", "--net", "docs.example", "--", "sh", "-ec", script)
		text, line, _ := strings.Cut(output, "\n{")
		wantMentions(t, text, "layered space agent", "/code/app", "1 change waits", "~ ~/.bashrc", "~/.ssh", "~/.npmrc", "git:read  fetch only",
			"limited to: docs.example", "refused  refused.example:443", "quarters allow agent refused.example", "--net docs.example --lend git sh ...")
		wantNone(t, output, "KEY", "made-up-token")

		var got struct {
			Result struct {
				Run struct {
					Waiting      int
					Hidden, Lent []string
					Network      struct{ Hosts []struct{ Host string } }
				}
			}
		}
		must(t, json.Unmarshal([]byte("{"+line), &got))
		run := got.Result.Run
		if run.Waiting != 1 || !slices.Contains(run.Hidden, "~/.ssh") || !slices.Equal(run.Lent, []string{"git:read"}) || len(run.Network.Hosts) != 1 {
			t.Errorf("got %+v", run)
		}
		wantMentions(t, w.in(layerSpace, "quarters status; ! quarters status other 2>&1"), "Nothing is lent", "not limited", "out of reach")
	})
}

func TestStatusAnswersAProgramThatOutlivesItsLaunchAndItsLend(t *testing.T) {
	inProjects(t, func(t *testing.T, w *world, _ string) {
		const script = `(until [ -e go ]; do sleep .05; done; quarters status >draft; mv draft answer) >/dev/null 2>&1 &`
		w.ok("exec", layerSpace, "--lend", "git", "--", "sh", "-c", script)
		w.sh("touch go")
		var answer []byte
		eventually(t, "the answer", func() bool {
			answer, _ = os.ReadFile(w.dir + "/answer")
			return answer != nil
		})
		wantMentions(t, string(answer), "layered space agent", "Nothing is lent")
	})
}

func TestARunCannotAimTheAnswerOrTheBriefingAtAHostFile(t *testing.T) {
	w := beforeFirstRun(t)
	w.sh(`mkdir bin ~/target; echo mine >~/target/file; printf '#!/bin/sh\n' >bin/opencode; chmod +x bin/opencode`)
	w.ok("run", "sh", "-ec", `cd $QUARTERS_SPACE_RUNTIME; ln -s ~/target briefing; pipe=$QUARTERS_SPACE_RUN.status
		mv $pipe old; ln -s ~/target/file $pipe; cat old >/dev/null & sleep .2; kill $! 2>/dev/null || :`)
	if got := w.run("run", "bin/opencode"); got.code != 0 {
		t.Errorf("a link that a run left stops later launches: %s", got.stderr)
	}
	wantText(t, w.sh("cd ~/target; ls; cat file"), "file\nmine")
}

func TestEachRealAgentIsToldOfStatusAndCanRunIt(t *testing.T) {
	t.Parallel()
	for name, agent := range realAgents {
		t.Run(name, func(t *testing.T) {
			need(t, name)
			w := beforeFirstRun(t)
			w.sh(agent.setUp)
			var told atomic.Bool
			var answer atomic.Value
			url := serveModel(t, func(_ *http.Request, body, result []byte) string {
				told.Store(bytes.Contains(body, []byte("You run inside a Quarters space")))
				if result == nil {
					return regexp.MustCompile(`\$QUARTERS_\S*quarters status`).FindString(string(body))
				}
				answer.Store(string(result))
				return ""
			})
			// Codex has its model's address on its command line, where no rule finds it.
			w.env = append(w.env, "MODEL="+url, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=made-up", "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1")
			output := w.sh("env " + agent.variables + " quarters run --net localhost:${MODEL##*:} " + agent.start + " 2>&1")
			if !told.Load() {
				t.Fatalf("the model was not told:\n%s", output)
			}
			wantMentions(t, fmt.Sprint(answer.Load()), "This is the layered space app")
			wantMentions(t, w.ok("home", "app"), "No changes wait")
			wantText(t, w.sh("git status --short"), "M main.go\n?? notes/")
		})
	}
}

func TestCodexsOwnSandboxNamesTheSettingThatLetsALendThrough(t *testing.T) {
	need(t, "codex")
	inForges(t, func(t *testing.T, f *forge) {
		f.sh(realAgents["codex"].setUp)
		agent := f.startAgent(t, "exec quarters exec s --lend git -- "+codex)
		printed := agent.do("! git ls-remote ssh")
		agent.finish()
		setting := regexp.MustCompile(`-c sandbox_[a-z_.]*=true`).FindString(printed)
		if setting == "" {
			t.Fatalf("no setting is named in %s", printed)
		}
		agent = f.startAgent(t, "exec quarters exec s --lend git -- "+strings.Replace(codex, " Work.", " "+setting+" Work.", 1))
		wantMentions(t, agent.do("git ls-remote ssh"), "refs/heads/trunk")
		agent.finish()
	}, "overlay")
}

// A newcomer knows only the README's first command. Every later one is taken from a message.
func TestANewcomerGetsFromNothingToAReviewedChangeAndAPushedBranch(t *testing.T) {
	need(t, "claude")
	inForges(t, func(t *testing.T, f *forge) {
		f.sh("rm -r ~/.quarters")
		const arguments = " -p Work. --allowedTools Bash"
		next := func(said, pattern string) string {
			t.Helper()
			command := regexp.MustCompile(pattern).FindString(said)
			if command == "" {
				t.Fatalf("no message has %s:\n%s", pattern, said)
			}
			return command
		}
		agent := f.startAgent(t, "exec quarters run claude"+arguments)
		agent.do("git switch -qc fix && echo two >file && git commit -qam fix && echo 'alias t=true' >~/.aliases")
		refusal := agent.do("! git push ssh fix")
		wantMentions(t, refusal, "--lend git")
		said := agent.finish()

		wantMentions(t, f.sh(next(said, `quarters project \S+`)), "file")
		review := f.onTerminal(next(said, `quarters home \S+`))
		f.sh(next(review, `quarters home \S+ apply [^\s\x1b]+`))
		wantText(t, f.read(".aliases"), "alias t=true")

		agent = f.startAgent(t, "exec "+next(said, `quarters run --lend git claude`)+arguments)
		agent.do("git push -q ssh fix")
		wantMentions(t, agent.finish(), "Pushed fix to ssh")
		wantText(t, f.sh("git -C $WORK/ssh.git log -1 --format=%s fix"), "fix")
	}, "overlay")
}
