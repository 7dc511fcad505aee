package assets

var basicTools = []Tool{
	{
		Name: "XDG programs", Commands: []string{"sh"}, Tier: FollowsHome,
		Vars: []Var{
			{Name: "HOME", Value: "{home}", Scope: Always},
			{Name: "TMPDIR", Value: "{runtime}/" + TempDir, Scope: Always},
			{Name: "XDG_RUNTIME_DIR", Value: "{runtime}", Scope: Always},
			{Name: "XDG_CONFIG_HOME", Value: "{home}/.config"},
			{Name: "XDG_CACHE_HOME", Value: "{home}/.cache"},
			{Name: "XDG_DATA_HOME", Value: "{home}/.local/share"},
			{Name: "XDG_STATE_HOME", Value: "{home}/.local/state"},
		},
		Mechanism:  "HOME, the XDG directories and TMPDIR are the space's",
		Limitation: "A program that asks passwd for its home finds the host's, except under --home-view",
		Probe: Probe{Ask: `printf '%s\n' ~ "$XDG_CONFIG_HOME" "$XDG_CACHE_HOME" "$XDG_DATA_HOME" "$XDG_STATE_HOME" \
			"$XDG_RUNTIME_DIR" "$TMPDIR"`},
	},
	{
		Name: "bash", Tier: FollowsHome,
		// These two reach a login shell even when the user has replaced the start-up files.
		Vars: []Var{
			{Name: "PROMPT_COMMAND", Value: `. "$QUARTERS_SPACE_RUNTIME/` + BashPrompt + `"`, Scope: Always},
			{Name: "BASH_ENV", Value: "$QUARTERS_SPACE_RUNTIME/" + BashLogin, Scope: Always},
		},
		Mechanism:  "Start-up files and history in the home; a login shell gets the space's PATH back",
		Limitation: "If your profile is a link out of the space, add the hook line to it yourself",
		Probe:      Probe{Ask: `bash -ic 'echo "$HISTFILE"'; bash -lc 'command -v ssh'`},
	},
	{
		Name: "zsh", Tier: Override,
		Vars:       []Var{{Name: "ZDOTDIR", Value: "{home}"}},
		Mechanism:  "ZDOTDIR; history is set in the home's .zshrc; a login shell gets the space's PATH back",
		Limitation: "If your .zprofile is a link out of the space, or is in another ZDOTDIR, add the hook line to it yourself",
		Probe:      Probe{Ask: `zsh -lic 'print -rl -- "$HISTFILE" "$commands[ssh]"'`},
	},
	{
		Name: "fish", Tier: FollowsHome,
		Mechanism: "Settings and history in the XDG directories; XDG_DATA_DIRS leads it to the prompt marker",
		Probe:     Probe{Ask: `fish -lc 'printf "%s\n" $__fish_config_dir $__fish_user_data_dir (command -v ssh)'`},
	},
	{
		Name: "tmux", Tier: Override,
		Vars:       []Var{{Name: "TMUX_TMPDIR", Value: "{runtime}/" + TmuxDir, Scope: Always}},
		Mechanism:  "TMUX_TMPDIR gives the space its own server",
		Limitation: "Under the shell hook a plain clean space uses your own tmux. Otherwise a detached server holds the space until quarters stop",
		Probe:      Probe{Ask: `tmux -L "$MARK" -f /dev/null start-server \; display-message -p '#{socket_path}'`},
	},
	{
		Name: "curl", Tier: FollowsHome, Needs: []string{".curlrc"},
		Mechanism: "A .curlrc in the home, without which curl reads the host's",
		Probe: Probe{Reads: ".curlrc", Ask: `if [ -e .curlrc ]; then
			echo "write-out = $MARK" >>.curlrc; curl -s file:///dev/null
		fi`},
	},
}

var identityTools = []Tool{
	{
		Name: "git", Tier: FollowsHome, Needs: []string{".config/quarters/gitconfig"},
		Vars: []Var{
			{Name: "GIT_CEILING_DIRECTORIES", Value: "{root}"},
			// Unlike GIT_SSH_COMMAND, this gives way to core.sshCommand.
			{Name: "GIT_SSH", Value: "{runtime}/" + BinDir + "/ssh", Scope: Always},
		},
		Mechanism:  "The home's .gitconfig, which first clears the system's credential helpers",
		Limitation: "A repository's own config still applies. Put credential helpers in .gitconfig, because those in .config/git/config are cleared",
		// An empty helper clears those before it, so only those after the last one are in effect.
		Probe: Probe{Ask: `git config --global --show-origin --list | cut -f1 | sed 's/^file://'
			git config --show-origin --get-all credential.helper |
			awk -F'\t' '{ kept = $2 == "" ? "" : kept substr($1, 6) "\n" } END { printf "%s", kept }'`},
	},
	{
		Name: "ssh", Tier: Adapter, Needs: []string{".ssh"},
		Mechanism:  "An adapter gives it the space's config, keys and known hosts; ~ in a config means the space",
		Limitation: "/usr/bin/ssh by its full path uses the host's keys. Kerberos tickets stay the host's",
		Probe:      Probe{Ask: `ssh -G probe.invalid | ` + sshFiles},
	},
	{
		Name: "scp", Tier: Adapter,
		Mechanism: "Connects through the ssh adapter", Limitation: "Its -S option replaces the adapter",
		Probe: Probe{Reads: ".ssh/config", Ask: sshProxyMark + `scp scp.invalid:x "$TMPDIR" 2>&1 || :`},
	},
	{
		Name: "sftp", Tier: Adapter,
		Mechanism: "Connects through the ssh adapter", Limitation: "At its own prompt a local ~ means the host's home",
		Probe: Probe{Reads: ".ssh/config", Ask: sshProxyMark + `sftp sftp.invalid 2>&1 || :`},
	},
	{
		Name: "ssh-keygen", Tier: Adapter,
		Mechanism: "An adapter makes the space's .ssh the default for keys and known hosts",
		Probe: Probe{Reads: ".ssh/known_hosts", Ask: `ssh-keygen -qt ed25519 -N '' -C "$MARK" -f "$TMPDIR/host-key"
			echo "probe.invalid $(cat "$TMPDIR/host-key.pub")" >>.ssh/known_hosts; ssh-keygen -F probe.invalid || :`},
	},
	{
		Name: "ssh-add", Tier: Adapter,
		Mechanism: "An adapter makes the space's keys the default", Limitation: "On macOS --apple-load-keychain loads the host's keys",
		Probe: Probe{Reads: ".ssh/id_ed25519", Ask: `ssh-keygen -qt ed25519 -N '' -C "$MARK" -f .ssh/id_ed25519
			ssh-add 2>&1`},
	},
	{
		Name: "ssh-agent", Tier: Override,
		Vars:       []Var{{Name: "SSH_AUTH_SOCK", Value: "{runtime}/" + SSHAgentSocket, Scope: Yielding}},
		Mechanism:  "SSH_AUTH_SOCK names the space's own agent, which the first ssh or ssh-add starts",
		Limitation: "It forgets its keys when the space is stopped, renamed, copied or restored. In a layer it also forgets them when the last run ends",
		Probe:      Probe{Ask: `ssh-add -l >/dev/null || [ $? = 1 ]; echo "$SSH_AUTH_SOCK"`},
	},
	{
		Name: "gpg", Commands: []string{"gpgconf"}, Tier: Override, Needs: []string{".gnupg"},
		Vars:       []Var{{Name: "GNUPGHOME", Value: "{gnupg}", Scope: Always}},
		Mechanism:  "GNUPGHOME is a short link to the space's .gnupg, which gives it its own agent",
		Limitation: "A smart card is a device, so every space can use it",
		// Under /run/user only a directory named d.HASH belongs to one home alone.
		Probe: Probe{Ask: `gpgconf --list-dirs homedir; sockets=$(gpgconf --list-dirs socketdir)
			case $sockets in */gnupg/d.*) rmdir "$sockets" || : ;; *) echo "$sockets" ;; esac`},
	},
	{
		Name: "gh", Tier: Override,
		Vars:       []Var{{Name: "GH_CONFIG_DIR", Value: "{home}/.config/gh"}},
		Mechanism:  "GH_CONFIG_DIR",
		Limitation: "On macOS it shares the host's keychain, and can find the host's token there, until you log in with --insecure-storage",
		Probe: Probe{Reads: ".config/gh/config.yml", Ask: `mkdir -p .config/gh; echo "editor: $MARK" >.config/gh/config.yml
			GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=false gh config get editor`},
	},
}

const (
	sshFiles = `awk '$1 ~ /^(identityfile|userknownhostsfile|controlpath)$/ { for (i = 2; i <= NF; i++) print $i }'`
	// The proxy command stands in for the network. ssh ends it as soon as its output closes.
	sshProxyMark = `printf 'Host *.invalid\n ProxyCommand sh -c "echo %s >&2; :"\n' "$MARK" >>.ssh/config; `
)

var hostBoundTools = []Tool{
	{
		Name: "sudo", Tier: HostBound,
		Mechanism: "None", Limitation: "It leaves the space. Under --home-view, --confine or a layer's guard it cannot work",
	},
	{
		Name: "keyring", Commands: []string{"secret-tool", "gnome-keyring-daemon", "kwallet-query"}, Tier: HostBound,
		Vars:       []Var{{Name: "DBUS_SESSION_BUS_ADDRESS", Value: "unix:path=/dev/null", Scope: Yielding}},
		Mechanism:  "The session bus has a dead address, so the host's keyring is not found",
		Limitation: "A space has no keyring or desktop notifications; most tools then keep tokens in a file",
	},
	{
		Name: "macOS keychain", Commands: []string{"security"}, Tier: HostBound,
		Mechanism: "Library/Keychains is a link to the host's, in layers too", Limitation: "The keychain, privacy permissions and app containers stay the host's",
	},
	{
		Name: "Docker daemon", Commands: []string{"dockerd", "docker"}, Tier: HostBound,
		Mechanism:  "A layered or confined launch has its socket only by --share",
		Limitation: "Images, containers and volumes are shared, and a container can mount the real home, so a layered or confined launch needs --share of its socket",
	},
	{
		Name: "systemd", Commands: []string{"systemctl"}, Tier: HostBound,
		Mechanism: "None", Limitation: "User services belong to the host: use quarters host -- systemctl --user",
	},
	{
		Name: "cron", Commands: []string{"crontab"}, Tier: HostBound,
		Mechanism: "None", Limitation: "The account has one crontab, whose jobs run on the host: start them with quarters exec",
	},
}
