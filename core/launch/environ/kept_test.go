package environ_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/launch/environ"
	"example.com/quarters/core/space"
)

func TestALayerKeepsToolSettingsThatHoldNoSecret(t *testing.T) {
	const token = "ghp_0123456789abcdefABCDEF0123456789abcd"
	clean := newSpec(t, t.TempDir())
	for entry, want := range map[string]string{
		"ANTHROPIC_BASE_URL=https://llm.example.com/v1":             "kept",
		"ANTHROPIC_MODEL=claude-sonnet-4-5-20250929":                "kept",
		"CLAUDE_CODE_SSE_PORT=41234":                                "kept",
		"CLAUDE_CODE_MAX_OUTPUT_TOKENS=32000":                       "kept",
		"GOFLAGS=-mod=mod -tags=it's":                               "kept",
		"GOPRIVATE=*.example.com,github.com/acme/*":                 "kept",
		"BROWSER=firefox":                                           "kept",
		"UNKNOWN=1":                                                 "dropped",
		"ANTHROPIC_API_KEY=x":                                       "dropped",
		"ANTHROPIC_AUTH_TOKEN=/tmp/odd":                             "dropped",
		"CLAUDE_CODE_OAUTH_TOKEN=plain":                             "dropped",
		"NODE_AUTH_TOKEN=plain":                                     "dropped",
		"npm_config__authToken=plain":                               "dropped",
		"npm_config_//registry.example.com/:_authToken=plain":       "dropped",
		"CARGO_REGISTRIES_ACME_TOKEN=plain":                         "dropped",
		"POETRY_HTTP_BASIC_ACME_PASSWORD=plain":                     "dropped",
		"POETRY_PYPI_TOKEN_HOME=plain":                              "dropped",
		"ANTHROPIC_BASE_URL=https://me:hunter2@llm.example.com":     "named",
		"OPENAI_BASE_URL=https://llm.example.com/?api_key=hunter22": "named",
		"GOPROXY=direct,https://me:hunter2@proxy.example.com":       "named",
		"PIP_INDEX_URL=https://hunter2@index.example.com/simple":    "named",
		"CONDA_CHANNELS=https://conda.example.com/t/hunter2/main":   "named",
		"CARGO_REGISTRIES_ACME_INDEX=ssh://git@example.com/index":   "kept",
		"OPENAI_API_KEYS=hunter2,hunter3":                           "named",
		"NPM_CONFIG_REGISTRY=https://npm.example.com/@acme/":        "kept",
		"ANTHROPIC_MODEL=" + token:                                  "named",
		"ANTHROPIC_CUSTOM_HEADERS=X-Gate: open":                     "named",
		"MAVEN_OPTS=-Xmx1g -Drepo.password=hunter2":                 "named",
	} {
		name, value, _ := strings.Cut(entry, "=")
		spec, got := clean, "dropped"
		spec.Store.Host = hostenv.From([]string{entry, "HOME=" + clean.Store.Host.Home()})
		spec.Notice = func(format string, args ...any) {
			if text := fmt.Sprintf(format, args...); strings.Contains(text, "--inherit "+name) && !strings.Contains(text, value) {
				got = "named"
			}
		}
		if env, err := spec.Build(); err != nil || env[name] == value {
			t.Errorf("a clean space has %s=%s, %v", name, env[name], err)
		}
		spec.Space.Kind = space.Layered
		env, err := spec.Build()
		if env[name] == value {
			got = "kept"
		}
		if err != nil || got != want {
			t.Errorf("%s is %s, want %s; %v", entry, got, want, err)
		}
	}
}

func TestOnlyAToolsOwnDirectoryIsAimedAtTheLayer(t *testing.T) {
	home := t.TempDir()
	spec := newSpec(t, home, "NVM_DIR="+home+"/.nvm", "VIRTUAL_ENV="+home+"/code/.venv")
	spec.Space.Kind = space.Layered
	env, err := spec.Build()
	if err != nil || env["NVM_DIR"] != spec.Home+"/.nvm" || env["VIRTUAL_ENV"] != home+"/code/.venv" {
		t.Errorf("got %q and %q, %v", env["NVM_DIR"], env["VIRTUAL_ENV"], err)
	}
}

func TestGlobsMatchOnlyWhatNoSpaceSets(t *testing.T) {
	host := hostenv.Env{"AWS_A": "", "AWS_B": "", "HOME": "", "SSH_AUTH_SOCK": "", "SSH_TTY": "", "odd*": ""}
	for pattern, want := range map[string][]string{
		"AWS_*": {"AWS_A", "AWS_B"}, "AWS_[B]": {"AWS_B"}, "NONE_*": nil, "*": {"AWS_A", "AWS_B", "SSH_TTY"},
		"SSH_AUTH_SOCK": {"SSH_AUTH_SOCK"}, "UNSET": {"UNSET"}, "AWS_[": {"AWS_["}, "A=*": {"A=*"},
	} {
		if got := environ.Inherited([]string{pattern}, host); !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", pattern, got, want)
		}
	}
}
