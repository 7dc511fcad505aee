package assets

// Allowed are the host variables that every space keeps. A final * matches any ending.
var Allowed = []string{
	"PATH", "SHELL", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_*", "TZ",
	"TERM", "COLORTERM", "TERM_PROGRAM*", "TERMINFO", "TERMINFO_DIRS", "NO_COLOR", "CLICOLOR*",
	"EDITOR", "VISUAL", "PAGER", "MANPAGER", "LESS",
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY",
	"DEVELOPER_DIR", "SDKROOT", "GPG_TTY", "JAVA_HOME",
	"NIX_PATH", "NIX_PROFILES", "LOCALE_ARCHIVE", "HOMEBREW_PREFIX", "HOMEBREW_CELLAR", "HOMEBREW_REPOSITORY",
}

// Network are the proxy and CA variables. A space keeps them unless they hold a password.
var Network = []string{
	"http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy",
	"HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
	"GIT_SSL_CAINFO", "NIX_SSL_CERT_FILE", "AWS_CA_BUNDLE", "PIP_CERT",
}

// ToolSettings are the variables by which agents, editors and toolchains are set up. A layered
// space keeps each unless its name or its value looks secret. A final * matches any ending.
var ToolSettings = []string{
	// Coding agents, their model servers and their editors.
	"ANTHROPIC_*", "CLAUDE_*", "ENABLE_IDE_INTEGRATION", "MAX_THINKING_TOKENS", "MAX_MCP_OUTPUT_TOKENS", "MCP_TIMEOUT",
	"MCP_TOOL_TIMEOUT", "API_TIMEOUT_MS", "BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_*", "USE_BUILTIN_RIPGREP", "DISABLE_*", "DO_NOT_TRACK",
	"OPENAI_*", "AZURE_OPENAI_*", "CODEX_*", "GEMINI_*", "GOOGLE_GEMINI_*", "GOOGLE_GENAI_*", "GOOGLE_VERTEX_*", "GOOGLE_CLOUD_*",
	"CODE_ASSIST_ENDPOINT", "CLOUD_ML_REGION", "VERTEX_REGION_*", "OPENCODE_*", "AIDER_*", "GOOSE_*", "QWEN_*", "COPILOT_*", "OLLAMA_*",
	"AWS_REGION", "AWS_DEFAULT_REGION", "OTEL_*",
	// Languages and their package managers.
	"GOFLAGS", "GOPRIVATE", "GOPROXY", "GONOPROXY", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOVCS", "GOTOOLCHAIN", "GOROOT", "GOBIN",
	"GOCACHE", "GOWORK", "GOOS", "GOARCH", "GOAMD64", "GOEXPERIMENT", "GO111MODULE", "CGO_*",
	"VIRTUAL_ENV*", "CONDA_*", "MAMBA_*", "PYTHON*", "PYENV_*", "PIP_*", "PIPX_*", "PIPENV_*", "POETRY_*", "UV_*", "WORKON_HOME",
	"NVM_*", "FNM_*", "NODE_*", "NPM_CONFIG_*", "npm_config_*", "PNPM_*", "YARN_*", "COREPACK_*", "BUN_*", "DENO_*",
	"CARGO_*", "RUST*", "GEM_HOME", "GEM_PATH", "RBENV_*", "RUBYOPT", "BUNDLE_PATH", "BUNDLE_GEMFILE", "PERL5LIB",
	"JAVA_OPTS", "JAVA_TOOL_OPTIONS", "MAVEN_*", "GRADLE_*", "SDKMAN_*", "ANDROID_HOME", "ANDROID_SDK_ROOT", "ANDROID_NDK_HOME",
	"DOTNET_*", "ASDF_*", "MISE_*",
	// Compilers, and the rest.
	"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "CMAKE_*",
	"CUDA_*", "BROWSER", "MANPATH", "CI", "GH_HOST", "GIT_EDITOR", "GIT_PAGER", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL",
	"GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
}

// OpaqueEndings end the names of variables that hold free text, in which a login need not look like one.
var OpaqueEndings = []string{"_HEADERS", "_CONTENT", "_JSON", "_KEYS", "_OTP"}

// Relocation is a host variable that moves state away from its usual place.
// A layered space keeps the variable, and the rows of Paths follow it.
type Relocation struct {
	Var   string
	Usual string   // the file or directory that the variable names instead
	Holds []string // what moves from the top of the home into that directory
}

// Relocations lists the variables that Paths follows.
var Relocations = []Relocation{
	{Var: "XDG_CONFIG_HOME", Usual: ".config"},
	{Var: "XDG_CACHE_HOME", Usual: ".cache"},
	{Var: "XDG_DATA_HOME", Usual: ".local/share"},
	{Var: "XDG_STATE_HOME", Usual: ".local/state"},
	{Var: "ZDOTDIR", Holds: []string{
		".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout", ".zcompdump*", ".*_history", ".zsh_sessions",
	}},
	{Var: "CLAUDE_CONFIG_DIR", Usual: ".claude", Holds: []string{".claude.json"}},
	{Var: "CODEX_HOME", Usual: ".codex"},
	{Var: "COPILOT_HOME", Usual: ".copilot"},
	{Var: "GEMINI_CLI_HOME", Holds: []string{".gemini"}},
	{Var: "OPENCODE_CONFIG_DIR", Usual: ".config/opencode"},
	{Var: "GIT_CONFIG_GLOBAL", Usual: ".gitconfig"},
	{Var: "NPM_CONFIG_USERCONFIG", Usual: ".npmrc"},
	{Var: "npm_config_userconfig", Usual: ".npmrc"},
	{Var: "PIP_CONFIG_FILE", Usual: ".config/pip/pip.conf"},
	{Var: "CURL_HOME", Holds: []string{".curlrc"}},
	{Var: "GNUPGHOME", Usual: ".gnupg"},
	{Var: "GH_CONFIG_DIR", Usual: ".config/gh"},
	{Var: "DOCKER_CONFIG", Usual: ".docker"},
	{Var: "KUBECONFIG", Usual: ".kube/config"},
	{Var: "AWS_CONFIG_FILE", Usual: ".aws/config"},
	{Var: "AWS_SHARED_CREDENTIALS_FILE", Usual: ".aws/credentials"},
	{Var: "CLOUDSDK_CONFIG", Usual: ".config/gcloud"},
	{Var: "GOOGLE_APPLICATION_CREDENTIALS", Usual: ".config/gcloud/application_default_credentials.json"},
	{Var: "AZURE_CONFIG_DIR", Usual: ".azure"},
	{Var: "TF_CLI_CONFIG_FILE", Usual: ".terraformrc"},
	{Var: "PASSWORD_STORE_DIR", Usual: ".password-store"},
	{Var: "NETRC", Usual: ".netrc"},
	{Var: "PGPASSFILE", Usual: ".pgpass"},
	{Var: "CARGO_HOME", Usual: ".cargo"},
	{Var: "GRADLE_USER_HOME", Usual: ".gradle"},
	{Var: "GOENV", Usual: ".config/go/env"},
	{Var: "GOPATH", Usual: "go"},
	{Var: "GOMODCACHE", Usual: "go/pkg/mod"},
	{Var: "RUSTUP_HOME", Usual: ".rustup"},
	{Var: "PYENV_ROOT", Usual: ".pyenv"},
	{Var: "RBENV_ROOT", Usual: ".rbenv"},
	{Var: "ASDF_DATA_DIR", Usual: ".asdf"},
	{Var: "MISE_CONFIG_DIR", Usual: ".config/mise"},
	{Var: "MISE_DATA_DIR", Usual: ".local/share/mise"},
	{Var: "VOLTA_HOME", Usual: ".volta"},
	{Var: "PNPM_HOME", Usual: ".local/share/pnpm"},
	{Var: "BUN_INSTALL", Usual: ".bun"},
}
