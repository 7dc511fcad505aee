package agents

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/cmd/e2e"
	"example.com/quarters/platform/proc"
)

// obedientModel serves any number of sessions. It has each run the script that its prompt names, as in "Run first.sh".
func obedientModel(t *testing.T) (url string) {
	t.Helper()
	prompt := regexp.MustCompile(`Run (\w+\.sh)`)
	return e2e.ServeModel(t, func(_ *http.Request, body, result []byte) string {
		if script := prompt.FindSubmatch(body); script != nil && result == nil {
			return "sh " + string(script[1])
		}
		return ""
	})
}

// withAgentServers sets Claude Code and Codex up to work in the world's project, and ends the servers that they leave on its host.
func withAgentServers(w *e2e.World, t *testing.T, codexSandbox string) {
	t.Helper()
	url := obedientModel(t)
	w.Env = append(w.Env, "ANTHROPIC_BASE_URL="+url, "HTTPS_PROXY="+url, "HTTP_PROXY="+url, "NO_PROXY=127.0.0.1",
		"ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	w.Sh(fmt.Sprintf(`mkdir -p ~/.ssh ~/.claude ~/.codex; echo KEY >~/.ssh/id
cat >~/.claude.json <<END
{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["made-up"]}, "projects": {"$PWD": {"hasTrustDialogAccepted": true}}}
END
echo '{"permissions": {"defaultMode": "default"}}' >~/.claude/settings.json
cat >~/.codex/config.toml <<END
model = "mock"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = %q
model_providers.mock = {name = "mock", base_url = "%s/v1"}
projects."$PWD".trust_level = "trusted"
END`, codexSandbox, url))
	t.Cleanup(func() {
		// A server may start another process just as it is found.
		e2e.Eventually(t, "the agents' servers to end", func() bool { return killOwnProcesses(w) == 0 })
	})
}

// killOwnProcesses ends the processes that have the world's home, and counts them.
func killOwnProcesses(w *e2e.World) (killed int) {
	marked, err := proc.FindMarked("HOME", "no mount")
	e2e.Must(w.T, err)
	for _, each := range marked {
		if process, running := proc.Lookup(each.PID); running && each.Variable == w.Home {
			e2e.Must(w.T, process.Signal(syscall.SIGKILL))
			process.AwaitEnd()
			killed++
		}
	}
	return killed
}

// agentRuns starts an agent in a terminal, on the host if launch is empty. The command that its model then gives
// must run with the mounts of that very launch, and find the user's key only on the host. It goes on with more.
func agentRuns(w *e2e.World, t *testing.T, launch, agent, name, more string) *e2e.Terminal {
	t.Helper()
	const mounts = "readlink /proc/self/ns/mnt"
	w.Sh(fmt.Sprintf(`echo '{ %s; cat %s/.ssh/id; } >%s.new; mv %[3]s.new %[3]s.ran; %s' >%[3]s.sh`, mounts, w.Home, name, more))
	term := w.Terminal(200, 30, "sh", "-c", fmt.Sprintf(`%s sh -c '%s >%s.started; exec %s "Run %[3]s.sh"'; echo returned $?`, launch, mounts, name, agent))
	var ran []byte
	e2e.Eventually(t, "the command of the session "+name, func() bool {
		ran, _ = os.ReadFile(w.Dir + "/" + name + ".ran")
		return ran != nil
	})
	want := strings.TrimSpace(w.Sh("cat " + name + ".started"))
	if launch == "" {
		want += "\nKEY"
	}
	e2e.WantText(t, name+": "+string(ran), name+": "+want)
	return term
}

// quitCodex leaves its session, and returns what was printed from then on.
func quitCodex(term *e2e.Terminal) string {
	before := len(term.Output())
	term.Send("\x04")
	term.Wait()
	e2e.Eventually(term.T, "the last words", func() bool { return strings.Contains(term.Output()[before:], "returned 0") })
	return term.Output()[before:]
}

// awaitIdle waits until no program is left in the layered space.
func awaitIdle(w *e2e.World, what string) {
	w.T.Helper()
	e2e.Eventually(w.T, what, func() bool { return len(w.StatusOf(e2e.LayerSpace).Holders) == 0 })
}

func TestCodexsServerBelongsToItsLaunch(t *testing.T) {
	e2e.Need(t, "codex", "ps")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, backend string) {
		withAgentServers(w, t, "danger-full-access")
		const hasServer = "ps -ww -o args= -p $PPID,$(ps -o ppid= -p $PPID | xargs) >>parents"
		launch := "quarters exec " + e2e.LayerSpace

		first := agentRuns(w, t, launch, "codex", "first", hasServer)
		first.Expect("All done.")
		host := agentRuns(w, t, "", "codex", "host", hasServer)
		host.Expect("All done.")
		quitCodex(host)
		for name, launch := range map[string]string{
			"second": launch, "confined": launch + " --confine", "trial": "quarters try --share . --agent codex --backend " + backend,
		} {
			session := agentRuns(w, t, launch, "codex", name, hasServer)
			session.Expect("All done.")
			if name != "trial" { // which may ask about what waits
				quitCodex(session)
			}
		}
		agentRuns(w, t, "", "codex", "later", hasServer).Expect("All done.")
		e2e.WantText(t, w.Sh(`grep -c managed-daemon parents`), "6")

		quitCodex(first)
		awaitIdle(w, "the servers to end with their launches")
		w.WantWaiting()
	})
}

func TestCodexsServerFinishesItsWorkAfterTheLaunch(t *testing.T) {
	e2e.Need(t, "codex")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		withAgentServers(w, t, "danger-full-access")
		session := agentRuns(w, t, "quarters exec "+e2e.LayerSpace, "codex", "busy", "until test -e go; do sleep 0.1; done; touch ~/finished")
		e2e.WantMentions(t, quitCodex(session), "Still running: codex")
		w.Sh("touch go")
		awaitIdle(w, "the server to end")
		w.WantWaiting("added ~/finished")
	})
}

func TestCodexsOwnSandboxWorksBelowItsServer(t *testing.T) {
	e2e.Need(t, "codex")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		withAgentServers(w, t, "workspace-write")
		w.Sh(`echo 'touch made' >work.sh`)
		session := w.Terminal(200, 30, "sh", "-c", "quarters exec "+e2e.LayerSpace+" codex 'Run work.sh'; echo returned $?")
		session.Expect("All done.")
		quitCodex(session)
		w.Sh("test -e made")
		awaitIdle(w, "the server to end")
	})
}

const claudeInBackground = "claude --allowedTools Bash --bg"

func TestClaudeCodesServerBelongsToItsLaunch(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, backend string) {
		withAgentServers(w, t, "")
		launch := "quarters exec " + e2e.LayerSpace + " --inherit ANTHROPIC_API_KEY"

		agentRuns(w, t, launch, claudeInBackground, "first", "").Expect("Still running: claude")
		agentRuns(w, t, "", claudeInBackground, "host", "")
		hostsServer := w.Read(".claude/daemon.lock")
		agentRuns(w, t, launch, claudeInBackground, "second", "")
		agentRuns(w, t, launch+" --confine", claudeInBackground, "confined", "")
		agentRuns(w, t, "quarters try --share . --agent claude --inherit ANTHROPIC_API_KEY --backend "+backend, claudeInBackground, "trial", "")
		agentRuns(w, t, "", claudeInBackground, "later", "")
		e2e.WantText(t, w.Read(".claude/daemon.lock"), strings.TrimSpace(hostsServer))
		w.OK("stop", e2e.LayerSpace)
		w.WantWaiting()
	})
}

func TestClaudeCodesServerEndsWithItsLastSession(t *testing.T) {
	e2e.Need(t, "claude")
	e2e.InProjects(t, func(t *testing.T, w *e2e.World, _ string) {
		withAgentServers(w, t, "")
		w.OK("exec", e2e.LayerSpace, "--inherit", "ANTHROPIC_API_KEY", "--", "sh", "-ec", `claude stop "$(claude --bg Wait. | awk 'NR == 1 { print $3 }')"`)
		awaitIdle(w, "the server to end")
	})
}

func TestAgentsInAHomeViewOrConfinedHaveTheirOwnServers(t *testing.T) {
	e2e.Need(t, "codex", "git")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.Sh("git init -q")
		withAgentServers(w, t, "danger-full-access")
		w.Sh("cp -r ~/.codex ~/.quarters/spaces/s/home/")
		agentRuns(w, t, "", "codex", "host", "").Expect("All done.")
		session := agentRuns(w, t, "$RUN", "codex", "inside", "")
		session.Expect("All done.")
		quitCodex(session)
		e2e.Eventually(t, "the server to end", func() bool { return !strings.Contains(w.OK("status"), "codex") })
		agentRuns(w, t, "", "codex", "later", "")
	}, "confined", "home-view")
}

func TestWithoutMountsAgentsDoWithoutTheirServers(t *testing.T) {
	e2e.Need(t, "claude", "codex")
	e2e.InModes(t, func(t *testing.T, w *e2e.World, _ e2e.LaunchMode) {
		w.InProject("")
		withAgentServers(w, t, "danger-full-access")
		agentRuns(w, t, "", "codex", "host", "").Expect("All done.")
		session := agentRuns(w, t, "$RUN", "codex", "inside", "")
		session.Expect("All done.")
		e2e.WantNone(t, quitCodex(session), "Still running")
		e2e.WantMentions(t, w.Sh(`! $RUN claude --bg Wait. 2>&1`), "CLAUDE_CODE_DISABLE_AGENT_VIEW")
	}, "links-landlock")
}
