package assets

// NetworkNeeds says what a program connects to, and where its user can name other servers.
type NetworkNeeds struct {
	Hosts []string // on ports 80 and 443; *.NAME is for the names below NAME
	// AddressVars and AddressFiles hold web addresses. In a variable's name or a key, a star is any text.
	AddressVars  []string
	AddressFiles []AddressFile
	// EditorVars hold the port on which its editor listens. So do the names of the files in EditorDir, before their ending.
	EditorVars []string
	EditorDir  string
}

// AddressFile is a file of settings. One that ends in .json, .jsonc or .toml has that format, and any other has lines of KEY=VALUE.
type AddressFile struct {
	Path string   // absolute, or relative to the home
	Keys []string // dots part the levels
}

// AgentNetworkNeeds is what the rule @agent stands for, for the agent of that name.
func AgentNetworkNeeds(agent string) NetworkNeeds {
	switch agent {
	case "claude":
		urls := []string{"env.ANTHROPIC_*BASE_URL"}
		return NetworkNeeds{
			Hosts:        []string{"api.anthropic.com", "claude.ai", "platform.claude.com"},
			AddressVars:  []string{"ANTHROPIC_*BASE_URL"},
			AddressFiles: []AddressFile{{".claude/settings.json", urls}, {"/etc/claude-code/managed-settings.json", urls}},
			EditorVars:   []string{"CLAUDE_CODE_SSE_PORT"}, EditorDir: ".claude/ide",
		}
	case "codex":
		urls := []string{"openai_base_url", "chatgpt_base_url", "model_providers.*.base_url"}
		return NetworkNeeds{
			Hosts:        []string{"api.openai.com", "auth.openai.com", "chatgpt.com"},
			AddressVars:  []string{"CODEX_OSS_BASE_URL"},
			AddressFiles: []AddressFile{{".codex/config.toml", urls}, {"/etc/codex/config.toml", urls}},
		}
	case "copilot":
		return NetworkNeeds{Hosts: []string{"*.githubcopilot.com", "api.github.com", "github.com"}, AddressVars: []string{"COPILOT_PROVIDER_BASE_URL"}}
	case "gemini":
		urls := []string{"GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT"}
		return NetworkNeeds{
			Hosts:       []string{"cloudcode-pa.googleapis.com", "generativelanguage.googleapis.com", "oauth2.googleapis.com", "www.googleapis.com"},
			AddressVars: urls, AddressFiles: []AddressFile{{".gemini/.env", urls}},
			EditorVars: []string{"GEMINI_CLI_IDE_SERVER_PORT"},
		}
	case "opencode":
		// It installs its providers' libraries from npm.
		needs, urls := withAnyProvider("opencode.ai", "models.opencode.ai", "models.dev", "registry.npmjs.org"), []string{"provider.*.options.baseURL"}
		needs.AddressFiles = []AddressFile{{".config/opencode/opencode.json", urls}, {".config/opencode/opencode.jsonc", urls}}
		return needs
	case "amp":
		return NetworkNeeds{Hosts: []string{"ampcode.com", "*.ampcode.com"}, AddressVars: []string{"AMP_URL"}}
	case "cursor":
		return NetworkNeeds{Hosts: []string{"*.cursor.sh", "cursor.com"}}
	case "qwen":
		return NetworkNeeds{
			Hosts:       []string{"chat.qwen.ai", "portal.qwen.ai", "dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com"},
			AddressVars: []string{"OPENAI_BASE_URL"}, EditorVars: []string{"QWEN_CODE_IDE_SERVER_PORT"},
		}
	}
	return withAnyProvider()
}

// withAnyProvider is for an agent that works with the models of many providers.
func withAnyProvider(own ...string) NetworkNeeds {
	return NetworkNeeds{
		Hosts: append(own,
			"api.anthropic.com", "platform.claude.com", "api.openai.com", "auth.openai.com", "chatgpt.com", "generativelanguage.googleapis.com",
			"*.githubcopilot.com", "openrouter.ai", "api.deepseek.com", "api.groq.com", "api.mistral.ai", "api.x.ai"),
		AddressVars: []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "OLLAMA_HOST", "OLLAMA_API_BASE"},
	}
}

// PackageNetworkNeeds is what the rule @packages stands for. No host is listed on which anyone can store any file, such as GitHub's or a cloud's.
func PackageNetworkNeeds() NetworkNeeds {
	npm, pip := []string{"registry", "@*:registry"}, []string{"index-url", "index_url", "extra-index-url", "extra_index_url"}
	goEnv, cargo := []string{"GOPROXY", "GOSUMDB"}, []string{"registries.*.index", "source.*.registry"}
	return NetworkNeeds{
		Hosts: []string{
			"registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io",
			"pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com",
			"proxy.golang.org", "sum.golang.org",
			"crates.io", "index.crates.io", "static.crates.io",
			"rubygems.org", "index.rubygems.org",
			"repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org",
			"api.nuget.org", "packagist.org", "repo.packagist.org", "repo.hex.pm", "builds.hex.pm", "pub.dev",
		},
		AddressVars: append(goEnv,
			"NPM_CONFIG_REGISTRY", "npm_config_registry", "YARN_NPM_REGISTRY_SERVER", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL",
			"UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "CARGO_REGISTRIES_*_INDEX"),
		AddressFiles: []AddressFile{
			{".npmrc", npm}, {".config/pnpm/rc", npm},
			{".config/pip/pip.conf", pip}, {".pip/pip.conf", pip}, {"/etc/pip.conf", pip}, {".config/uv/uv.toml", append(pip, "index.url")},
			{".config/go/env", goEnv},
			{".cargo/config.toml", cargo},
		},
	}
}

// TelemetryHosts are called by agents, which work as well when that fails. Their refusal is recorded, and not announced.
var TelemetryHosts = []string{
	"statsig.anthropic.com", "*.statsigapi.net", "statsigapi.net", "http-intake.logs.us5.datadoghq.com", "http-intake.logs.datadoghq.com",
	"browser-intake-us5-datadoghq.com", "cdn.growthbook.io", "ab.chatgpt.com", "play.googleapis.com",
	"copilot-telemetry.githubusercontent.com", "default.exp-tas.com",
	"downloads.claude.ai", // for updates, which belong on the host
}

// ResolverSockets lead to services that look names up for any program, and so would carry a name past a network limit.
// Each is a directory where possible, since a cover on a socket is lost when its server makes a new one.
var ResolverSockets = []string{"/run/systemd/resolve", "/run/nscd", "/var/run/nscd", "/run/avahi-daemon", "/run/dbus", "/var/run/dbus"}

// ProxyFiles are the settings in which a program can be given a proxy of its own.
func ProxyFiles() []AddressFile {
	own, variables := []string{"proxy", "https-proxy"}, []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"}
	return []AddressFile{
		{".curlrc", own}, {".npmrc", own}, {".gitconfig", own}, {".config/git/config", own}, {".config/pip/pip.conf", own}, {".pip/pip.conf", own},
		{".cargo/config.toml", []string{"http.proxy"}}, {".wgetrc", variables}, {".codex/.env", variables}, {".gemini/.env", variables},
		{".claude/settings.json", []string{"env.http_proxy", "env.https_proxy", "env.HTTP_PROXY", "env.HTTPS_PROXY"}},
	}
}
