package assets

const (
	hostsAbove     = "so a project below your real home gets the host's"
	userHomeOption = "-Duser.home={plain}"
	// Every JVM would otherwise leave a directory of counters in /tmp.
	quietJava        = "export JAVA_TOOL_OPTIONS=-XX:-UsePerfData; "
	showJavaSettings = "-XshowSettings:properties"
	javaUserHome     = ` 2>&1 | sed -n 's/^ *user\.home = //p'`
)

var languageTools = []Tool{
	{
		Name: "npm", Tier: Override, Needs: []string{".config/quarters/npmrc"},
		Vars: []Var{
			{Name: "NPM_CONFIG_CACHE", Value: "{home}/.npm"},
			// nvm refuses to work with a prefix in the environment or in ~/.npmrc.
			{Name: "NPM_CONFIG_GLOBALCONFIG", Value: "{home}/.config/quarters/npmrc"},
			// Where the earlier Quarters kept it. In other spaces this would hide ~/.npmrc.
			{Name: "NPM_CONFIG_USERCONFIG", Value: "{home}/.config/npm/npmrc", If: ".config/npm/npmrc"},
		},
		Mechanism:  "Its own cache and global config; npm install -g lands in the space's .local",
		Limitation: "A project's .npmrc still applies. If your real home has package.json or node_modules, or you work directly in it, npm can read the host's .npmrc",
		Probe: Probe{Ask: `export NPM_CONFIG_UPDATE_NOTIFIER=false; cd "$TMPDIR"
			for key in userconfig cache prefix; do npm config get $key; done`, Starts: printsVersion, Trials: []Trial{{
			Modes: []Mode{Links},
			Host: `mkdir -p ~/.npm-global/bin ~/.npm-global/lib/node_modules; npm config set prefix ~/.npm-global
				echo '{"name": "probe", "version": "1.0.0"}' >package.json`,
			Run: `npm install --global --offline --no-audit --no-update-notifier .`,
		}}},
	},
	{
		Name: "pnpm", Tier: Override,
		Mechanism:  "A launch in a project names the host's store, since a project works with only one",
		Limitation: "It uses the host's package store, except under --home-view and --confine. Go to the project before you launch",
		Probe: Probe{Ask: `pnpm store path`, Starts: printsVersion, Trials: []Trial{{
			Modes: []Mode{Confined, Overlay, Links},
			Host:  `echo '{}' >package.json; pnpm store path >hosts`,
			Run:   `pnpm store path | cmp - hosts >&2`,
		}}},
	},
	{
		Name: "bun", Tier: FollowsHome,
		Mechanism: "Its cache and global packages are in the home",
		Probe: Probe{Ask: `cd "$TMPDIR"; mkdir bun; cd bun; echo '{}' >package.json; bun pm cache`, Starts: printsVersion, Trials: []Trial{{
			Modes: []Mode{Links},
			Host:  `echo '{}' >package.json; mkdir -p ~/.bun/install/cache; bun --version`,
			Run:   `: >"$(bun pm cache)/probe"`,
		}}},
	},
	{
		Name: "python", Commands: []string{"python3"}, Tier: FollowsHome,
		Mechanism: "A virtual environment stays active only if it is in the project",
		Probe: Probe{Ask: `python3 -m site --user-base`, Starts: printsVersion, Trials: []Trial{{
			Modes: []Mode{Confined},
			Host:  printsVersion,
			Run:   `python3 -c 'import multiprocessing; multiprocessing.Lock()'`,
		}}},
	},
	{
		Name: "sqlite", Commands: []string{"sqlite3"}, Tier: FollowsHome,
		Mechanism: "The links backend copies the databases in WAL mode that it finds in tools' directories",
		Probe: Probe{Ask: `sqlite3 ~/probe.db .databases | sed 's/^main: //; s/ r.w$//'`, Trials: []Trial{{
			Modes: []Mode{Links},
			Host:  `mkdir -p ~/.local/share/probe; sqlite3 ~/.local/share/probe/state.db 'pragma journal_mode=wal; create table t(x)'`,
			Run:   `sqlite3 ~/.local/share/probe/state.db 'select * from t'`,
		}}},
	},
	{
		Name: "cargo", Tier: Override,
		Vars:       []Var{{Name: "CARGO_HOME", Value: "{home}/.cargo"}},
		Mechanism:  "CARGO_HOME",
		Limitation: "It also reads .cargo/config.toml above the project, " + hostsAbove + ". That includes projects inside a space in ~/.quarters",
		Probe: Probe{Reads: ".cargo/config.toml", Ask: `mkdir -p .cargo; printf '[alias]\n%s = "version"\n' "$MARK" >.cargo/config.toml
			cd "$TMPDIR"; RUSTUP_AUTO_INSTALL=0 cargo --list`},
	},
	{
		Name: "uv", Tier: Override,
		Vars: []Var{
			{Name: "UV_CACHE_DIR", Value: "{home}/.cache/uv"},
			{Name: "UV_TOOL_DIR", Value: "{home}/.local/share/uv/tools"},
			{Name: "UV_PYTHON_INSTALL_DIR", Value: "{home}/.local/share/uv/python"},
		},
		Mechanism: "Its cache, tool and Python directories are set",
		Probe:     Probe{Ask: `uv cache dir; uv tool dir; uv tool dir --bin; uv python dir`, Starts: printsVersion},
	},
	{
		Name: "pip", Commands: []string{"pip3", "pip"}, Tier: FollowsHome,
		Mechanism:  "Config, cache and --user installs are in the home",
		Limitation: "Outside a virtual environment, an install without --user changes the shared Python",
		Probe: Probe{Reads: ".config/pip/pip.conf", Ask: `mkdir -p .config/pip
			printf '[global]\nclient-cert = %s\n' "$MARK" >.config/pip/pip.conf; "$TOOL" config list`},
	},
	{
		Name: "go", Tier: FollowsHome,
		Mechanism: "Its settings, GOPATH and caches are in the home", Limitation: "Each space downloads its own modules",
		Probe: Probe{Ask: `GOTOOLCHAIN=local go env GOENV GOPATH GOMODCACHE GOCACHE`, Trials: []Trial{{
			Modes: []Mode{Links},
			// go install would first build the runtime, which takes too long for a probe.
			Host: `mkdir -p ~/go/bin; : >~/go/bin/probe; go version`,
			Run:  `bin=$(go env GOPATH)/bin; echo >"$bin/probe"; echo >"$bin/new"`,
		}}},
	},
	{
		Name: "maven", Commands: []string{"mvn"}, Tier: Override,
		// The mvn script splits this variable at spaces.
		Vars:      []Var{{Name: "MAVEN_OPTS", Value: userHomeOption, Scope: Yielding}, {Name: "QUARTERS_SPACE_JAVA", Value: userHomeOption}},
		Mechanism: "-Duser.home in MAVEN_OPTS; the home's .mavenrc puts it back if you replace that variable",
		Probe:     Probe{Ask: quietJava + `MAVEN_OPTS="$MAVEN_OPTS ` + showJavaSettings + `" mvn --version` + javaUserHome},
	},
	{
		Name: "gradle", Tier: Override,
		Vars:      []Var{{Name: "GRADLE_USER_HOME", Value: "{home}/.gradle", Scope: Yielding}},
		Mechanism: "GRADLE_USER_HOME; an init script there makes mavenLocal() the space's .m2",
		Probe:     Probe{Ask: quietJava + `gradle --offline --version >/dev/null; ls -d "$PWD"/.gradle/native`},
	},
	{
		Name: "clang", Commands: []string{"clang", "swiftc"}, Tier: Override,
		Vars:       []Var{{Name: "CLANG_MODULE_CACHE_PATH", Value: "{home}/.cache/clang/ModuleCache", Scope: Yielding}},
		Mechanism:  "CLANG_MODULE_CACHE_PATH, since on macOS clang and Swift keep modules outside the home",
		Limitation: "Untested. Under macOS's guard, swift build needs --disable-sandbox",
	},
	{
		Name: "java", Tier: HostBound,
		Mechanism:  "None: the JVM takes user.home from passwd",
		Limitation: `Pass -Duser.home="$HOME", or use --home-view`,
		Probe:      Probe{Ask: quietJava + `java ` + showJavaSettings + ` -version` + javaUserHome},
	},
}

const sharedVersions = "Installing or removing a version changes it for the host too"

const sharedDefault = "Installing or removing a version, or choosing the default, changes it for the host too"

var toolchainManagers = []Tool{
	{
		Name: "rustup", Tier: Override, Toolchain: Toolchain{"RUSTUP_HOME", ".rustup", "toolchains"},
		Mechanism: "RUSTUP_HOME shares the host's toolchains", Limitation: sharedDefault,
		Probe: Probe{Ask: `RUSTUP_AUTO_INSTALL=0 rustup show home`},
	},
	{
		Name: "pyenv", Tier: Override, Toolchain: Toolchain{"PYENV_ROOT", ".pyenv", "versions"},
		Mechanism: "PYENV_ROOT shares the host's versions", Limitation: sharedDefault,
		Probe: Probe{Ask: `pyenv root`},
	},
	{
		Name: "rbenv", Tier: Override, Toolchain: Toolchain{"RBENV_ROOT", ".rbenv", "versions"},
		Mechanism: "RBENV_ROOT shares the host's versions", Limitation: sharedDefault,
		Probe: Probe{Ask: `rbenv root`},
	},
	{
		Name: "asdf", Tier: Override, Toolchain: Toolchain{"ASDF_DATA_DIR", ".asdf", "installs"}, Chooses: []string{".tool-versions"},
		Mechanism:  "ASDF_DATA_DIR shares the host's versions",
		Limitation: sharedVersions + ". Before the space's .tool-versions it reads those above the project, " + hostsAbove,
		Probe:      Probe{Ask: `asdf info | sed -n 's/^ASDF_DATA_DIR=//p'`},
	},
	{
		Name: "mise", Tier: Override, Toolchain: Toolchain{"MISE_DATA_DIR", ".local/share/mise", "installs"},
		Chooses: []string{".config/mise", ".config/mise.toml", "mise.toml", ".mise.toml", "mise.local.toml", "mise", ".mise", ".tool-versions"},
		// mise looks for .config/mise in every directory above, and projects and the store are usually below the real home.
		Vars:       []Var{{Name: "MISE_CEILING_PATHS", Value: "{root}:{host}"}},
		Mechanism:  "MISE_DATA_DIR shares the host's versions; choose the space's defaults with mise use -g",
		Limitation: sharedVersions,
		Probe: Probe{Starts: `MISE_OFFLINE=1 mise settings`, Trials: []Trial{{
			Modes: []Mode{Links},
			Host:  `mkdir -p ~/.config/mise; printf '[env]\nPROBE = "{{ 1 }}"\n' >~/.config/mise/config.toml; MISE_OFFLINE=1 mise env`,
			Run:   `MISE_OFFLINE=1 mise env | grep PROBE`,
		}}, Ask: `MISE_OFFLINE=1 mise activate bash --shims | sed -n 's/^export PATH="\(.*\/shims\):.*/\1/p'`},
	},
	{
		Name: "volta", Tier: Override, Toolchain: Toolchain{"VOLTA_HOME", ".volta", "tools"},
		Mechanism:  "VOLTA_HOME shares the host's versions",
		Limitation: sharedDefault + ", and so does npm install -g",
		Probe:      Probe{Ask: `volta --version >/dev/null; echo "${VOLTA_HOME:-$HOME/.volta}"`},
	},
}
