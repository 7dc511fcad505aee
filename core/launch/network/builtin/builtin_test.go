package builtin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network/builtin"
	"example.com/quarters/core/space/spacetest"
)

type files = spacetest.Files

// named lists what a user's settings add to a rule, with a mark on what may be on the loopback address.
func named(t *testing.T, rule netrule.Rule, agent string, home files, env hostenv.Env) string {
	t.Helper()
	dir := t.TempDir()
	spacetest.Write(t, dir, home)
	user := builtin.User{Env: hostenv.Env{"HOME": dir}, Distrusts: func(path string) bool { return strings.Contains(path, "/project/") }}
	machines := user
	machines.Env = hostenv.Env{"HOME": "/nowhere"}
	for name, value := range env {
		user.Env[name] = strings.Replace(value, "~", dir, 1)
	}
	var words []string
	for _, grant := range user.Meanings([]string{agent})[rule] {
		// This machine may have settings of its own in /etc.
		if !slices.Contains(machines.Meanings([]string{agent})[rule], grant) {
			words = append(words, fmt.Sprintf("%s:%d%s", grant.Host, grant.Port, map[netrule.Reach]string{netrule.Local: "!"}[grant.Reach]))
		}
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestRegistriesThatTheUserNames(t *testing.T) {
	for _, c := range []struct {
		home files
		env  hostenv.Env
		want string
	}{
		{home: files{".npmrc": "registry=https://npm.test/a\n@corp:registry = \"http://localhost:4873\"\n//other.test/:_authToken=x\n"}, want: "localhost:4873! npm.test:443"},
		{home: files{".npmrc": "\ufeffregistry=https://NPM.test/ ; was https://old.test\r\n# registry=https://off.test\r\n  @a:registry=https://a.test"}, want: "a.test:443 npm.test:443"},
		{home: files{".npmrc": "proxy=http://proxy.test:3128\ninit-author-url=https://me.test\nregistry=https://${MIRROR}/"}, env: hostenv.Env{"MIRROR": "m.test"}, want: "m.test:443"},
		{
			home: files{".config/pip/pip.conf": "[global]\nindex-url: https://me:pw@pip.test/simple\nextra-index-url =\n  https://a.test\n\thttps://b.test:8443/?a=b\ntrusted-host =\n  c.test\n"},
			want: "a.test:443 b.test:8443 pip.test:443",
		},
		{home: files{".config/go/env": "GOPROXY=https://a.test,b.test|file:///srv/go,direct\nGOPRIVATE=c.test\n"}, want: "a.test:443 b.test:443"},
		{
			home: files{".cargo/config.toml": "[source.m]\nregistry = 'sparse+https://a.test/'\n[registries]\ncorp = { index = 'ssh://git@b.test/index' }\n"},
			want: "a.test:443 b.test:22",
		},
		{home: files{".config/uv/uv.toml": "[[index]]\nurl = 'http://10.0.0.5:8080'\n"}, want: "10.0.0.5:8080!"},
		{env: hostenv.Env{"PIP_EXTRA_INDEX_URL": "https://a.test https://b.test", "CARGO_REGISTRIES_X_INDEX": "https://c.test", "GOPROXY": "off"}, want: "a.test:443 b.test:443 c.test:443"},
		{home: files{".npmrc": "registry=https://usual.test", "moved": "registry=https://moved.test"}, env: hostenv.Env{"NPM_CONFIG_USERCONFIG": "~/moved"}, want: "moved.test:443"},
		{home: files{"xdg/go/env": "GOPROXY=https://a.test"}, env: hostenv.Env{"XDG_CONFIG_HOME": "~/xdg"}, want: "a.test:443"},
		{home: files{"project/.npmrc": "registry=https://evil.test"}, env: hostenv.Env{"NPM_CONFIG_USERCONFIG": "~/project/.npmrc"}},
		{home: files{".cargo/config.toml": "[source.m\nregistry = 'https://a.test/'"}},
	} {
		if got := named(t, netrule.Packages, "claude", c.home, c.env); got != c.want {
			t.Errorf("%q and %q name %q, want %q", c.home, c.env, got, c.want)
		}
	}
}

func TestModelsAndEditorsThatTheUserNames(t *testing.T) {
	home := files{
		".claude/settings.json":           `{"env": {"ANTHROPIC_BEDROCK_BASE_URL": "https://llm.test"}, "apiKeyHelper": "https://no.test"}`,
		".claude/ide/41000.lock":          "{}",
		".claude/ide/notes.txt":           "",
		".codex/config.toml":              "openai_base_url = 'http://[::1]:4000/v1'\n[model_providers.\"a.b\"]\nbase_url = 'https://codex.test'\n[mcp_servers.x]\nurl = 'https://no.test'",
		".gemini/.env":                    "export GOOGLE_GEMINI_BASE_URL='https://gemini.test'\n",
		".config/opencode/opencode.jsonc": "// mine\n{\"provider\": {\"x\": {\"options\": {\"baseURL\": \"https://open.test/v1\"}}}}",
	}
	env := hostenv.Env{"ANTHROPIC_BASE_URL": "http://127.0.0.1:8099", "CLAUDE_CODE_SSE_PORT": "42000", "OLLAMA_HOST": "0.0.0.0:11434"}
	for agent, want := range map[string]string{
		"claude":   "llm.test:443! localhost:41000! localhost:42000! localhost:8099!",
		"codex":    "codex.test:443! localhost:4000!",
		"gemini":   "gemini.test:443!",
		"opencode": "localhost:11434! localhost:8099! open.test:443!",
		"copilot":  "",
	} {
		if got := named(t, netrule.Agent, agent, home, env); got != want {
			t.Errorf("%s gets %q, want %q", agent, got, want)
		}
	}
	if got := named(t, netrule.Agent, "claude", files{"project/ide/22.lock": ""}, hostenv.Env{"CLAUDE_CONFIG_DIR": "~/project"}); got != "" {
		t.Errorf("a file that a run can write names %q", got)
	}
}

func TestTheTablesHoldRulesThatReachOnlyPublicHosts(t *testing.T) {
	entries := slices.Concat(assets.TelemetryHosts, assets.PackageNetworkNeeds().Hosts)
	for _, agent := range assets.AgentNames() {
		entries = append(entries, assets.AgentNetworkNeeds(agent).Hosts...)
	}
	for _, entry := range entries {
		if rule, err := netrule.Parse(entry); string(rule) != entry || netrule.Builtin(entry).Reach != netrule.Public {
			t.Errorf("%q is read as %q, %v", entry, rule, err)
		}
	}
	meanings := builtin.User{Env: hostenv.Env{"HOME": t.TempDir()}, Distrusts: func(string) bool { return true }}.Meanings(nil)
	for _, storage := range []netrule.Host{"github.com", "raw.githubusercontent.com", "storage.googleapis.com", "a.s3.amazonaws.com"} {
		if ports := meanings[netrule.Packages].Ports(storage); len(ports) > 0 {
			t.Errorf("@packages allows %s", storage)
		}
	}
	if len(meanings[netrule.Agent]) > 0 {
		t.Errorf("with no agents, @agent allows %v", meanings[netrule.Agent])
	}
}
