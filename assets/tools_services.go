package assets

const machineIdentity = "On a cloud machine, that machine's own identity is open to every space"

var cloudTools = []Tool{
	{
		Name: "docker", Tier: FollowsHome,
		// With no entry in its config, docker picks the system's credential store by itself.
		Mechanism:  "Logins and contexts are in the home's .docker, where a placeholder login keeps it from the host's keychain",
		Limitation: "A credsStore that you set may be the host's. Plugins and contexts in the host's .docker are not seen",
		Probe:      Probe{Ask: `docker --help 2>&1 | tr -s ' \n' ' ' | sed -n 's/.*client config files (default "\([^"]*\)").*/\1/p'`},
	},
	{
		Name: "kubectl", Tier: FollowsHome,
		Mechanism: "Clusters and logins are in the home's .kube",
		Probe: Probe{Reads: ".kube/config", Ask: `mkdir -p .kube; echo "current-context: $MARK" >.kube/config
			kubectl config view`},
	},
	{
		Name: "aws", Tier: FollowsHome,
		Mechanism: "Profiles and logins are in the home's .aws", Limitation: machineIdentity,
		Probe: Probe{Reads: ".aws/config", Ask: `mkdir -p .aws; printf '[default]\nregion = %s\n' "$MARK" >.aws/config
			AWS_EC2_METADATA_DISABLED=true aws configure get region || [ $? = 1 ]`},
	},
	{
		Name: "gcloud", Tier: FollowsHome,
		Mechanism: "Configurations and logins are in the home's .config/gcloud", Limitation: machineIdentity,
		Probe: Probe{Reads: ".config/gcloud/configurations/config_default", Ask: `mkdir -p .config/gcloud/configurations
			printf default >.config/gcloud/active_config
			printf '[core]\nproject = %s\n' "$MARK" >.config/gcloud/configurations/config_default
			export CLOUDSDK_CORE_CHECK_GCE_METADATA=false CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true
			CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true gcloud config get-value project`},
	},
	{
		Name: "az", Tier: FollowsHome,
		Mechanism: "Subscriptions and logins are in the home's .azure", Limitation: machineIdentity,
		// With no versionCheck.json, az asks the network for its latest version.
		Probe: Probe{Reads: ".azure/config", Ask: `mkdir -p .azure; printf '[defaults]\ngroup = %s\n' "$MARK" >.azure/config
			echo '{"versions": {"core": {"local": "0"}}}' >.azure/versionCheck.json
			AZURE_CORE_COLLECT_TELEMETRY=false az config get`},
	},
	{
		Name: "terraform", Tier: FollowsHome,
		Mechanism: "The home's .terraformrc and .terraform.d", Limitation: "State in a project belongs to that project",
		Probe: Probe{Ask: `CHECKPOINT_DISABLE=1 TF_LOG=debug terraform version 2>&1 | sed -n 's/.*open CLI config file: //p'`},
	},
}

var editingTools = []Tool{
	{
		Name: "vim", Tier: FollowsHome,
		Mechanism: "The home's .vimrc, .vim and .viminfo",
		Probe: Probe{Reads: ".vimrc", Ask: `echo "set titlestring=$MARK" >.vimrc
			vim -X -i NONE --not-a-term -c 'set titlestring?' -c quit`},
	},
	{
		Name: "neovim", Commands: []string{"nvim"}, Tier: FollowsHome,
		Mechanism: "Settings, plugins and history in the XDG directories",
		Probe: Probe{Ask: `nvim --headless -i NONE -c quit \
			--cmd 'lua for _, kind in ipairs{"config", "data", "cache"} do io.write(vim.fn.stdpath(kind), "\n") end'`},
	},
	{
		// It has no probe: its command may start a window, or download a server.
		Name: "VS Code", Commands: []string{"code"}, Tier: FollowsHome,
		Mechanism:  "Settings, extensions and the socket of its running instance follow HOME and XDG",
		Limitation: "Untested. Start it from inside the space; on macOS its logins are in the host's keychain",
	},
	{
		Name: "Codex", Commands: []string{"codex"}, Tier: Override, Needs: []string{".codex"},
		Vars:       []Var{{Name: "CODEX_HOME", Value: "{home}/.codex"}},
		Mechanism:  "CODEX_HOME",
		Limitation: "Its own sandbox cannot work where Landlock or Seatbelt is the guard. On macOS its MCP logins are in the host's keychain",
		Probe: Probe{Reads: ".codex/config.toml", Ask: `printf '[mcp_servers.%s]\ncommand = "true"\n' "$MARK" >.codex/config.toml
			cd "$TMPDIR"; codex mcp get "$MARK" || :`},
	},
	{
		Name: "Claude Code", Commands: []string{"claude"}, Tier: Override,
		Vars:       []Var{{Name: "CLAUDE_CONFIG_DIR", Value: "{home}/.claude"}},
		Mechanism:  "CLAUDE_CONFIG_DIR",
		Limitation: "It also reads each CLAUDE.md above the project. On macOS its login is a keychain entry, which copies of the space lack and rm leaves behind",
		Probe: Probe{Ask: `CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 claude mcp list >/dev/null
			ls -d "$PWD"/.claude/.claude.json`, Starts: printsVersion},
	},
	{
		// With OPENCODE_CONFIG_DIR set, the global settings would override a project's.
		Name: "OpenCode", Commands: []string{"opencode"}, Tier: FollowsHome,
		Mechanism:  "Settings and logins in the XDG directories",
		Limitation: "Outside a git repository it also reads .opencode above the project, " + hostsAbove,
		Probe: Probe{Ask: `OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 opencode debug paths |
			sed -n 's/^[a-z]*  *\//\//p'`},
	},
}
