package agents

import (
	"strings"
	"testing"
	"time"

	"example.com/quarters/cmd/e2e"
)

// realAgent is how one of the real agents is set up for the mock model, started and resumed.
type realAgent struct{ setUp, variables, start, resume string }

var realAgents = map[string]realAgent{
	"claude": {start: claude, resume: claude + " --continue"},
	"codex": {
		setUp: `mkdir ~/.codex; printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >~/.codex/config.toml`,
		start: codex, resume: strings.Replace(codex, " Work.", " resume --last Work.", 1),
	},
	"gemini": {
		setUp:     `mkdir ~/.gemini; echo '{"security": {"auth": {"selectedType": "gemini-api-key"}}}' >~/.gemini/settings.json`,
		variables: "GEMINI_API_KEY=made-up GOOGLE_GEMINI_BASE_URL=$MODEL GEMINI_CLI_TRUST_WORKSPACE=true",
		start:     "gemini -m gemini-2.5-pro --yolo -p Work.", resume: "gemini -m gemini-2.5-pro --yolo --resume latest -p Work.",
	},
	"copilot": {
		variables: "COPILOT_PROVIDER_BASE_URL=$MODEL COPILOT_PROVIDER_TYPE=anthropic COPILOT_MODEL=claude-sonnet-4 COPILOT_OFFLINE=true",
		start:     "copilot --allow-all-tools -p Work.", resume: "copilot --allow-all-tools --continue -p Work.",
	},
	"opencode": {
		setUp: `mkdir -p ~/.config/opencode; echo '{"$schema": "https://opencode.ai/config.json", "model": "anthropic/claude-sonnet-4-5",
			"provider": {"anthropic": {"options": {"baseURL": "{env:ANTHROPIC_BASE_URL}/v1"}}}}' >~/.config/opencode/opencode.json`,
		variables: "OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1",
		start:     "opencode run Work.", resume: "opencode run --continue Work.",
	},
}

func TestASessionInALayerLeavesNoRowAndResumesOnTheHost(t *testing.T) {
	t.Parallel()
	for name, agent := range realAgents {
		t.Run(name, func(t *testing.T) {
			e2e.Need(t, name)
			e2e.InProjects(t, func(t *testing.T, w *e2e.World, backend string) {
				w.Sh(agent.setUp)
				const launch = "quarters exec " + e2e.LayerSpace + " --inherit '*_API_KEY' -- "
				onHost := func(line string) *agentSession { return startAgent(w, t, "exec env "+agent.variables+" "+line) }
				// The first time, the host has none of the agent's files. The second time, it has its own sessions too.
				words := []string{"first-session", "second-session"}
				if backend == "links" && name != "codex" {
					words = words[:1] // these sessions are slow, and both backends lead to the real directory alike
				}
				for _, word := range words {
					inLayer := onHost(launch + agent.start)
					inLayer.do("echo " + word)
					e2e.WantNone(t, inLayer.finish(), "run code", "overwritten", "Still running")
					w.WantWaiting()

					resumed := onHost(agent.resume)
					e2e.WantMentions(t, resumed.lastResult(), word)
					resumed.finish()
				}
			})
		})
	}
}

// lastResult is the output of the last command that a resumed agent tells its model of.
func (s *agentSession) lastResult() string {
	s.t.Helper()
	select {
	case printed := <-s.printed:
		return printed
	case <-s.ended:
	case <-time.After(3 * time.Minute): // only keeps a failure from hanging
	}
	s.t.Fatalf("the agent resumed nothing:\n%s", &s.output)
	return ""
}
