package e2e

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"example.com/quarters/platform/proc"
)

// obedientModel serves any number of sessions. It has each run the script that its prompt names, as in "Run first.sh".
func obedientModel(t *testing.T) (url string) {
	t.Helper()
	prompt := regexp.MustCompile(`Run (\w+\.sh)`)
	return serveModel(t, func(_ *http.Request, body, result []byte) string {
		if script := prompt.FindSubmatch(body); script != nil && result == nil {
			return "sh " + string(script[1])
		}
		return ""
	})
}

// withAgentServers sets Claude Code and Codex up to work in the world's project, and ends the servers that they leave on its host.
func (w *world) withAgentServers(t *testing.T, codexSandbox string) {
	t.Helper()
	url := obedientModel(t)
	w.env = append(w.env, "ANTHROPIC_BASE_URL="+url, "HTTPS_PROXY="+url, "HTTP_PROXY="+url, "NO_PROXY=127.0.0.1",
		"ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	w.sh(fmt.Sprintf(`mkdir -p ~/.ssh ~/.claude ~/.codex; echo KEY >~/.ssh/id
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
		eventually(t, "the agents' servers to end", func() bool { return w.killOwnProcesses() == 0 })
	})
}

// killOwnProcesses ends the processes that have the world's home, and counts them.
func (w *world) killOwnProcesses() (killed int) {
	marked, err := proc.FindMarked("HOME", "no mount")
	must(w.t, err)
	for _, each := range marked {
		if process, running := proc.Lookup(each.PID); running && each.Variable == w.home {
			must(w.t, process.Signal(syscall.SIGKILL))
			process.AwaitEnd()
			killed++
		}
	}
	return killed
}

// agentRuns starts an agent in a terminal, on the host if launch is empty. The command that its model then gives
// must run with the mounts of that very launch, and find the user's key only on the host. It goes on with more.
func (w *world) agentRuns(t *testing.T, launch, agent, name, more string) *terminal {
	t.Helper()
	const mounts = "readlink /proc/self/ns/mnt"
	w.sh(fmt.Sprintf(`echo '{ %s; cat %s/.ssh/id; } >%s.new; mv %[3]s.new %[3]s.ran; %s' >%[3]s.sh`, mounts, w.home, name, more))
	term := w.terminal(200, 30, "sh", "-c", fmt.Sprintf(`%s sh -c '%s >%s.started; exec %s "Run %[3]s.sh"'; echo returned $?`, launch, mounts, name, agent))
	var ran []byte
	eventually(t, "the command of the session "+name, func() bool {
		ran, _ = os.ReadFile(w.dir + "/" + name + ".ran")
		return ran != nil
	})
	want := strings.TrimSpace(w.sh("cat " + name + ".started"))
	if launch == "" {
		want += "\nKEY"
	}
	wantText(t, name+": "+string(ran), name+": "+want)
	return term
}

// quitCodex leaves its session, and returns what was printed from then on.
func quitCodex(term *terminal) string {
	before := len(term.output())
	term.send("\x04")
	term.wait()
	eventually(term.t, "the last words", func() bool { return strings.Contains(term.output()[before:], "returned 0") })
	return term.output()[before:]
}

func (w *world) isIdle() bool {
	var status struct{ Spaces []struct{ Holders []any } }
	w.decode(&status, "status", layerSpace)
	return len(status.Spaces[0].Holders) == 0
}

func TestCodexsServerBelongsToItsLaunch(t *testing.T) {
	need(t, "codex", "ps")
	inProjects(t, func(t *testing.T, w *world, backend string) {
		w.withAgentServers(t, "danger-full-access")
		const hasServer = "ps -ww -o args= -p $PPID,$(ps -o ppid= -p $PPID | xargs) >>parents"
		launch := "quarters exec " + layerSpace

		first := w.agentRuns(t, launch, "codex", "first", hasServer)
		first.expect("All done.")
		host := w.agentRuns(t, "", "codex", "host", hasServer)
		host.expect("All done.")
		quitCodex(host)
		for name, launch := range map[string]string{
			"second": launch, "confined": launch + " --confine", "trial": "quarters try --share . --agent codex --backend " + backend,
		} {
			session := w.agentRuns(t, launch, "codex", name, hasServer)
			session.expect("All done.")
			if name != "trial" { // which may ask about what waits
				quitCodex(session)
			}
		}
		w.agentRuns(t, "", "codex", "later", hasServer).expect("All done.")
		wantText(t, w.sh(`grep -c managed-daemon parents`), "6")

		quitCodex(first)
		eventually(t, "the servers to end with their launches", w.isIdle)
		w.wantWaiting()
	})
}

func TestCodexsServerFinishesItsWorkAfterTheLaunch(t *testing.T) {
	need(t, "codex")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.withAgentServers(t, "danger-full-access")
		session := w.agentRuns(t, "quarters exec "+layerSpace, "codex", "busy", "until test -e go; do sleep 0.1; done; touch ~/finished")
		wantMentions(t, quitCodex(session), "Still running: codex")
		w.sh("touch go")
		eventually(t, "the server to end", w.isIdle)
		w.wantWaiting("added ~/finished")
	})
}

func TestCodexsOwnSandboxWorksBelowItsServer(t *testing.T) {
	need(t, "codex")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.withAgentServers(t, "workspace-write")
		w.sh(`echo 'touch made' >work.sh`)
		session := w.terminal(200, 30, "sh", "-c", "quarters exec "+layerSpace+" codex 'Run work.sh'; echo returned $?")
		session.expect("All done.")
		quitCodex(session)
		w.sh("test -e made")
		eventually(t, "the server to end", w.isIdle)
	})
}

const claudeInBackground = "claude --allowedTools Bash --bg"

func TestClaudeCodesServerBelongsToItsLaunch(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, backend string) {
		w.withAgentServers(t, "")
		launch := "quarters exec " + layerSpace + " --inherit ANTHROPIC_API_KEY"

		w.agentRuns(t, launch, claudeInBackground, "first", "").expect("Still running: claude")
		w.agentRuns(t, "", claudeInBackground, "host", "")
		hostsServer := w.read(".claude/daemon.lock")
		w.agentRuns(t, launch, claudeInBackground, "second", "")
		w.agentRuns(t, launch+" --confine", claudeInBackground, "confined", "")
		w.agentRuns(t, "quarters try --share . --agent claude --inherit ANTHROPIC_API_KEY --backend "+backend, claudeInBackground, "trial", "")
		w.agentRuns(t, "", claudeInBackground, "later", "")
		wantText(t, w.read(".claude/daemon.lock"), strings.TrimSpace(hostsServer))
		w.ok("stop", layerSpace)
		w.wantWaiting()
	})
}

func TestClaudeCodesServerEndsWithItsLastSession(t *testing.T) {
	need(t, "claude")
	inProjects(t, func(t *testing.T, w *world, _ string) {
		w.withAgentServers(t, "")
		w.ok("exec", layerSpace, "--inherit", "ANTHROPIC_API_KEY", "--", "sh", "-ec", `claude stop "$(claude --bg Wait. | awk 'NR == 1 { print $3 }')"`)
		eventually(t, "the server to end", w.isIdle)
	})
}

func TestAgentsInAHomeViewOrConfinedHaveTheirOwnServers(t *testing.T) {
	need(t, "codex", "git")
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		w.sh("git init -q")
		w.withAgentServers(t, "danger-full-access")
		w.sh("cp -r ~/.codex ~/.quarters/spaces/s/home/")
		w.agentRuns(t, "", "codex", "host", "").expect("All done.")
		session := w.agentRuns(t, "$RUN", "codex", "inside", "")
		session.expect("All done.")
		quitCodex(session)
		eventually(t, "the server to end", func() bool { return !strings.Contains(w.ok("status"), "codex") })
		w.agentRuns(t, "", "codex", "later", "")
	}, "confined", "home-view")
}

func TestWithoutMountsAgentsDoWithoutTheirServers(t *testing.T) {
	need(t, "claude", "codex")
	inModes(t, func(t *testing.T, w *world, _ launchMode) {
		w.inProject("")
		w.withAgentServers(t, "danger-full-access")
		w.agentRuns(t, "", "codex", "host", "").expect("All done.")
		session := w.agentRuns(t, "$RUN", "codex", "inside", "")
		session.expect("All done.")
		wantNone(t, quitCodex(session), "Still running")
		wantMentions(t, w.sh(`! $RUN claude --bg Wait. 2>&1`), "CLAUDE_CODE_DISABLE_AGENT_VIEW")
	}, "links-landlock")
}
