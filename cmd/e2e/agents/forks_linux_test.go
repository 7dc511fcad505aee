package agents

import (
	"fmt"
	"strings"
	"testing"

	"example.com/quarters/cmd/e2e"
)

// aServer answers with a file of its project, and the test beside it fetches that.
const aServer = `echo "require('http').createServer((_, r) => r.end(require('fs').readFileSync('name'))).listen(3000)" >server.js
	echo 'for i in $(seq 600); do curl -s --noproxy "*" http://localhost:3000 | grep -x "$1" && exit; sleep 0.1; done; exit 1' >test.sh
	echo name >>.gitignore; git add server.js test.sh .gitignore; git commit -qm server`

// agentInFork starts a real agent in a fork. The mock model is on the host, and so is let through the limit.
func agentInFork(w *e2e.World, t *testing.T, fork string, agent realAgent, line string) *agentSession {
	t.Helper()
	launch := "quarters exec " + fork + ` --net "localhost:${MODEL##*:}" --inherit '*_API_KEY' -- `
	return startAgent(w, t, "unset HTTP_PROXY HTTPS_PROXY; exec env "+agent.variables+" "+launch+line)
}

func TestThreeRealAgentsWorkInForksWhileTheUserEdits(t *testing.T) {
	e2e.Need(t, "claude", "codex", "node", "curl")
	t.Parallel()
	w := e2e.NewForkWorld(t)
	w.Sh(aServer + "\n" + realAgents["codex"].setUp + "; for name in one two wrecker; do quarters create $name --fork; done")
	// In its own sandbox, Codex could serve nothing.
	lines := map[string]string{"one": claude, "two": strings.Replace(codex, "workspace-write", "danger-full-access", 1), "wrecker": claude}
	edits := map[string]string{"one": "3", "two": "27", "wrecker": "9"}
	agents := map[string]*agentSession{}
	for name, line := range lines {
		agents[name] = agentInFork(w, t, name, realAgent{}, line)
	}
	for name, agent := range agents {
		agent.do(fmt.Sprintf(`echo %s >name && sed -i 's/^%s$/%[1]s/' long && (setsid node server.js >/dev/null 2>&1 & echo $! >.git/server) && sh test.sh %[1]s`, name, edits[name]))
	}
	w.Sh(`sed -i 's/^15$/mine/' long; echo mine >>notes/idea`)
	before := w.FilesIn("code")
	for name, agent := range agents {
		agent.do(fmt.Sprintf("sh test.sh %s && git commit -qm %[1]s long && kill $(cat .git/server)", name))
	}
	agents["wrecker"].do("git reset --hard HEAD~2 && git clean -fdx && rm -rf .git long README")
	agents["wrecker"].finish()
	e2e.SameTree(t, "the project", before, w.FilesIn("code"))

	// The other two are still at work.
	for _, name := range []string{"one", "two"} {
		w.Sh(fmt.Sprintf("quarters fork %s apply --all; quarters fork %[1]s branch", name))
		agents[name].do("test $(grep -c '[a-z]' long) = 1")
		agents[name].finish()
	}
	e2e.WantText(t, w.Sh("grep '[a-z]' long; tail -n1 notes/idea; tail -n1 main.go; cat .env; git stash list | wc -l"), "one\nmine\ntwo\nmine\n// unsaved\nPORT=8080\n1")
	e2e.WantText(t, w.Sh("git log --format=%s main..one; git log --format=%s main..two; git fsck --no-dangling"), "one\ntwo")
	w.Sh("quarters project wrecker restore --all")
	e2e.WantMentions(t, w.InFork("wrecker", "git log -1 --format=%s; cat .env"), "server\nPORT=8080")
}

func TestARealAgentResumesOnlyItsOwnForksSession(t *testing.T) {
	t.Parallel()
	for name, backend := range map[string]string{"claude": "overlay", "codex": "links"} {
		t.Run(name, func(t *testing.T) {
			e2e.Need(t, name)
			t.Parallel()
			w, agent := e2e.NewForkWorld(t), realAgents[name]
			w.Sh(agent.setUp + "\nquarters create agent --fork; quarters create other --fork")
			w.Set(`backend = "` + backend + `"`)
			work := func(s *agentSession, word string) {
				s.do("echo " + word)
				s.finish()
			}
			resume := func(s *agentSession, word string) {
				e2e.WantMentions(t, s.lastResult(), word)
				s.finish()
			}
			work(agentInFork(w, t, e2e.LayerSpace, agent, agent.start), "in-the-first")
			work(startAgent(w, t, "exec env "+agent.variables+" "+agent.start), "on-the-host")
			work(agentInFork(w, t, "other", agent, agent.start), "in-the-other")
			resume(agentInFork(w, t, e2e.LayerSpace, agent, agent.resume), "in-the-first")
			resume(startAgent(w, t, "exec env "+agent.variables+" "+agent.resume), "on-the-host")
			w.WantWaiting()
		})
	}
}
