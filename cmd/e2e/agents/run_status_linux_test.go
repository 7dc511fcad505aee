package agents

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

	"example.com/quarters/cmd/e2e"
)

func TestStatusInsideALayerExplainsThatRun(t *testing.T) {
	e2e.Need(t, "curl")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		w.Sh(`mkdir ~/.ssh; echo KEY >~/.ssh/id; echo //registry.example/:_authToken=made-up-token >~/.npmrc; echo one >~/.bashrc`)
		const script = `echo two >>~/.bashrc; ! curl -s https://refused.example/
			until quarters status | grep -q refused; do sleep .05; done; quarters status; quarters status --json`
		output := w.OK("exec", e2e.LayerSpace, "--lend", "git:read", "--net", "docs.example", "--", "sh", "-ec", script)
		text, line, _ := strings.Cut(output, "\n{")
		e2e.WantMentions(t, text, "layered space agent", "/code/app", "1 change waits", "~ ~/.bashrc", "~/.ssh", "~/.npmrc", "git:read  fetch only",
			"limited to: docs.example", "refused  refused.example:443", "quarters allow agent refused.example", "--net docs.example --lend git sh ...")
		e2e.WantNone(t, output, "KEY", "made-up-token")

		var got struct {
			Result struct {
				Run struct {
					Waiting      int
					Hidden, Lent []string
					Network      struct{ Hosts []struct{ Host string } }
				}
			}
		}
		e2e.Must(t, json.Unmarshal([]byte("{"+line), &got))
		run := got.Result.Run
		if run.Waiting != 1 || !slices.Contains(run.Hidden, "~/.ssh") || !slices.Equal(run.Lent, []string{"git:read"}) || len(run.Network.Hosts) != 1 {
			t.Errorf("got %+v", run)
		}
		e2e.WantMentions(t, w.In(e2e.LayerSpace, "quarters status; ! quarters status other 2>&1"), "Nothing is lent", "not limited", "out of reach")
	})
}

func TestStatusAnswersAProgramThatOutlivesItsLaunchAndItsLend(t *testing.T) {
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		const script = `(until [ -e go ]; do sleep .05; done; quarters status >draft; mv draft answer) >/dev/null 2>&1 &`
		w.OK("exec", e2e.LayerSpace, "--lend", "git", "--", "sh", "-c", script)
		w.Sh("touch go")
		var answer []byte
		e2e.Eventually(t, "the answer", func() bool {
			answer, _ = os.ReadFile(w.Dir + "/answer")
			return answer != nil
		})
		e2e.WantMentions(t, string(answer), "layered space agent", "Nothing is lent")
	})
}

func TestARunCannotAimTheAnswerOrTheBriefingAtAHostFile(t *testing.T) {
	w := beforeFirstRun(t)
	w.Sh(`mkdir bin ~/target; echo mine >~/target/file; printf '#!/bin/sh\n' >bin/opencode; chmod +x bin/opencode`)
	w.OK("run", "sh", "-ec", `cd $QUARTERS_SPACE_RUNTIME; ln -s ~/target briefing; pipe=$QUARTERS_SPACE_RUN.status
		mv $pipe old; ln -s ~/target/file $pipe; cat old >/dev/null & sleep .2; kill $! 2>/dev/null || :`)
	if got := w.Run("run", "bin/opencode"); got.Code != 0 {
		t.Errorf("a link that a run left stops later launches: %s", got.Stderr)
	}
	e2e.WantText(t, w.Sh("cd ~/target; ls; cat file"), "file\nmine")
}

func TestEachRealAgentIsToldOfStatusAndCanRunIt(t *testing.T) {
	t.Parallel()
	for name, agent := range realAgents {
		t.Run(name, func(t *testing.T) {
			e2e.Need(t, name)
			w := beforeFirstRun(t)
			w.Sh(agent.setUp)
			var told atomic.Bool
			var answer atomic.Value
			url := e2e.ServeModel(t, func(_ *http.Request, body, result []byte) string {
				told.Store(bytes.Contains(body, []byte("You run inside a Quarters space")))
				if result == nil {
					return regexp.MustCompile(`\$QUARTERS_\S*quarters status`).FindString(string(body))
				}
				answer.Store(string(result))
				return ""
			})
			// Codex has its model's address on its command line, where no rule finds it.
			w.Env = append(w.Env, "MODEL="+url, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=made-up", "HTTPS_PROXY="+url, "NO_PROXY=127.0.0.1")
			output := w.Sh("env " + agent.variables + " quarters run --net localhost:${MODEL##*:} " + agent.start + " 2>&1")
			if !told.Load() {
				t.Fatalf("the model was not told:\n%s", output)
			}
			e2e.WantMentions(t, fmt.Sprint(answer.Load()), "This is the layered space app")
			e2e.WantMentions(t, w.OK("home", "app"), "No changes wait")
			e2e.WantText(t, w.Sh("git status --short"), "M main.go\n?? notes/")
		})
	}
}

func TestCodexsOwnSandboxNamesTheSettingThatLetsALendThrough(t *testing.T) {
	e2e.Need(t, "codex")
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh(realAgents["codex"].setUp)
		agent := startAgent(f.World, t, "exec quarters exec s --lend git -- "+codex)
		printed := agent.do("! git ls-remote ssh")
		agent.finish()
		setting := regexp.MustCompile(`-c sandbox_[a-z_.]*=true`).FindString(printed)
		if setting == "" {
			t.Fatalf("no setting is named in %s", printed)
		}
		agent = startAgent(f.World, t, "exec quarters exec s --lend git -- "+strings.Replace(codex, " Work.", " "+setting+" Work.", 1))
		e2e.WantMentions(t, agent.do("git ls-remote ssh"), "refs/heads/trunk")
		agent.finish()
	}, "overlay")
}

// A newcomer knows only the README's first command. Every later one is taken from a message.
func TestANewcomerGetsFromNothingToAReviewedChangeAndAPushedBranch(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InForges(t, func(t *testing.T, f *e2e.Forge) {
		f.Sh("rm -r ~/.quarters")
		const arguments = " -p Work. --allowedTools Bash"
		next := func(said, pattern string) string {
			t.Helper()
			command := regexp.MustCompile(pattern).FindString(said)
			if command == "" {
				t.Fatalf("no message has %s:\n%s", pattern, said)
			}
			return command
		}
		agent := startAgent(f.World, t, "exec quarters run claude"+arguments)
		agent.do("git switch -qc fix && echo two >file && git commit -qam fix && echo 'alias t=true' >~/.aliases")
		refusal := agent.do("! git push ssh fix")
		e2e.WantMentions(t, refusal, "--lend git")
		said := agent.finish()

		e2e.WantMentions(t, f.Sh(next(said, `quarters project \S+`)), "file")
		review := f.OnTerminal(next(said, `quarters home \S+`))
		f.Sh(next(review, `quarters home \S+ apply [^\s\x1b]+`))
		e2e.WantText(t, f.Read(".aliases"), "alias t=true")

		agent = startAgent(f.World, t, "exec "+next(said, `quarters run --lend git claude`)+arguments)
		agent.do("git push -q ssh fix")
		e2e.WantMentions(t, agent.finish(), "Pushed fix to ssh")
		e2e.WantText(t, f.Sh("git -C $WORK/ssh.git log -1 --format=%s fix"), "fix")
	}, "overlay")
}
