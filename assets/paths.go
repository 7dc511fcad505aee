package assets

// PathRow gives traits to paths, which are globs relative to the home.
type PathRow struct {
	Traits Trait
	Paths  []string
}

// Paths is the table of what lives where in a home. Agents adds the rows for coding agents.
var Paths = []PathRow{
	{Hidden, []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".oci", ".netrc", ".authinfo", ".authinfo.gpg",
		".pgpass", ".my.cnf", ".mylogin.cnf", ".s3cfg", ".boto", ".vault-token", ".git-credentials",
		".git-credential-cache", ".cache/git/credential", ".config/git/credentials", ".docker/config.json",
		".config/containers/auth.json", ".config/gh", ".config/hub", ".config/glab-cli", ".config/gcloud",
		".config/doctl", ".config/hcloud", ".config/rclone", ".config/sops", ".config/age", ".config/op",
		".config/github-copilot", ".config/helm/registry", ".config/.wrangler", ".config/netlify",
		".config/configstore/firebase-tools.json", ".config/pypoetry/auth.toml", ".config/composer/auth.json",
		".composer/auth.json", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials",
		".local/share/gem/credentials", ".local/share/uv/credentials", ".m2/settings.xml",
		".m2/settings-security.xml", ".terraform.d/credentials.tfrc.json", ".terraformrc",
		".pulumi/credentials.json", ".fly/config.yml", ".databrickscfg", ".subversion/auth",
		".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".huggingface/token", ".quarters",
		".secrets/*", ".local/share/chezmoi/{private_,}dot_{ssh,gnupg,aws,kube,netrc}",
		".dockercfg", ".docker/key.pem", ".docker/contexts/tls", ".docker/trust/private", ".m2/settings-security4.xml",
		".config/mise/age.txt", ".config/mise/github_tokens.toml",
		// Secrets that are called ids, which no search can tell from other ids.
		".config/asciinema/install-id", ".plotly/.credentials",
		// Keyrings and password stores.
		".password-store", ".local/share/keyrings", ".local/share/kwalletd", ".local/share/python_keyring",
		".pki", ".1password", ".config/1Password", ".config/Bitwarden", ".config/Bitwarden CLI", "Library/Keychains",
		// Browser, mail and chat profiles.
		".mozilla", ".librewolf", ".thunderbird", ".config/mozilla", ".config/google-chrome", ".config/chromium",
		".config/BraveSoftware", ".config/microsoft-edge", ".config/vivaldi", ".config/opera",
		".config/Slack", ".config/Signal", ".config/discord", "snap/firefox", "snap/chromium",
		".var/app/org.mozilla.firefox", ".var/app/com.google.Chrome", "Library/Cookies", "Library/Safari",
		"Library/Application Support/Google/Chrome", "Library/Application Support/Firefox",
		"Library/Application Support/BraveSoftware", "Library/Application Support/Microsoft Edge",
	}},
	{Startup | Masked, []string{
		".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".bashrc.d",
		".profile.d", ".zshrc.d",
		".zshenv", ".zprofile", ".zshrc", ".zlogin", ".zlogout", ".kshrc", ".cshrc", ".tcshrc", ".login",
		".config/fish/config.fish", ".config/fish/conf.d", ".config/fish/fish_variables",
		".gitconfig", ".config/git", ".config/environment.d", ".config/systemd/user", ".config/direnv",
		".pam_environment", ".xprofile", ".xinitrc", ".xsession", ".xsessionrc",
		".vimrc", ".vim/vimrc", ".config/nvim/init.lua", ".config/nvim/init.vim", ".emacs", ".emacs.d/init.el",
		".tmux.conf", ".config/tmux/tmux.conf",
		".config/zsh/.zshenv", ".config/zsh/.zprofile", ".config/zsh/.zshrc", ".config/zsh/.zlogin",
	}},
	{Startup, []string{
		".config/fish", ".config/autostart", ".local/share/systemd/user", "Library/LaunchAgents", ".local/bin", "bin",
		".vim", ".config/nvim", ".emacs.d", ".config/emacs", ".config/tmux", ".inputrc", ".ssh/rc",
		".config/Code/User/settings.json", ".oh-my-zsh/custom", ".local/share/bash-completion",
	}},
	{Masked, []string{
		".env", ".env.*", ".*.env", "*.env", ".envrc", ".secrets", ".npmrc", ".config/npm/npmrc", ".yarnrc", ".yarnrc.yml",
		".bunfig.toml", ".pypirc", ".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml", ".config/go/env",
		".cargo/config.toml", ".bundle/config", ".gemrc", ".gradle/gradle.properties", ".curlrc", ".wgetrc",
		".hgrc", ".condarc", ".Renviron", ".wakatime.cfg", ".aider.conf.yml", ".config/Code/User/settings.json",
		".config/opencode/opencode.json", ".config/opencode/opencode.jsonc", ".config/opencode/config.json",
		".cargo/config", ".config/curlrc", ".config/.curlrc", ".config/mise/config.toml", ".mavenrc",
		"Library/Application Support/pip/pip.conf", "Library/Application Support/go/env",
		"Library/Application Support/Code/User/settings.json",
	}},
	// Backups and sources of the files above hold the same secrets.
	{Masked, []string{
		".profile?*", ".bashrc?*", ".bash_profile?*", ".zshenv?*", ".zprofile?*", ".zshrc?*", ".gitconfig?*", ".npmrc?*",
		".local/share/chezmoi/*dot_*{rc,profile,env,gitconfig}*",
	}},
	// Agents write these outside their own directories at every start.
	{Remade, []string{
		".config/opencode/.gitignore", ".config/opencode/package.json", ".config/opencode/package-lock.json",
		".config/opencode/bun.lock", ".config/opencode/node_modules", ".local/share/applications/claude-code-url-handler.desktop",
	}},
	{Login, []string{
		".claude.json", ".claude.json.backup*", ".claude/.claude.json*", ".claude/.credentials.json", ".claude/backups",
		".claude/projects", ".claude/history.jsonl", ".claude/shell-snapshots", ".codex/auth.json", ".codex/sessions",
		".codex/.credentials.json", ".codex/history.jsonl", ".gemini/oauth_creds.json", ".local/share/opencode",
		".claude/file-history", ".claude/paste-cache", ".codex/.env", ".codex/archived_sessions", ".codex/state_*.sqlite*",
		".codex/shell_snapshots", ".gemini/gemini-credentials.json", ".gemini/mcp-oauth-tokens.json", ".gemini/.env",
		".gemini/tmp/*/chats", ".pi/agent/auth.json", ".qwen/oauth_creds.json", ".copilot/config.json",
		".config/cursor/auth.json", ".config/goose/secrets.yaml", ".local/share/amp/secrets.json",
		".local/share/crush/crush.json", ".aider/oauth-keys.env", ".pi/agent/sessions", ".copilot/session-state",
		".copilot/session-store.db", ".local/share/goose/sessions",
	}},
	{History, []string{
		".*_history", ".*_history.*", ".*_history-*.tmp", ".history", ".histfile", ".zhistory", ".bash_sessions",
		".zsh_sessions", ".viminfo", ".viminf?.tmp", ".lesshst", ".wget-hsts", ".Rhistory", ".dbshell",
		".local/share/fish/fish_history", ".local/share/atuin", ".local/state/lesshst", ".local/state/nvim",
		".*.sw[a-p]", ".z*.zwc", ".local/state/vim",
		".config/zsh/.*history", ".local/state/zsh/history", ".local/state/bash/history", ".local/share/zsh/history",
		// The directories and files that were visited.
		".z", ".z.[0-9]*", ".zlua", ".fasd", ".chpwd-recent-dirs", ".local/share/z", ".local/share/zoxide", ".local/share/autojump",
		".local/share/mcfly", ".local/share/recently-used.xbel", "Library/autojump", "Library/Application Support/zoxide",
	}},
	{Approval, []string{
		".local/share/direnv/allow", ".local/share/direnv/deny", ".config/direnv/allow", ".local/state/mise/trusted-configs",
		".local/state/mise/ignored-configs",
	}},
	{Cache, []string{
		".cache", "Library/Caches", ".zcompdump*", ".local/share/fish/generated_completions", ".config/go/telemetry",
		".config/*/Cache", ".config/*/CachedData", ".config/*/Code Cache", ".config/*/GPUCache", ".oh-my-zsh/cache",
		".local/state/mise/tracked-configs", ".local/state/pnpm", ".local/share/opentui",
		// Claude Code's older lock. It is no runtime file, which an overlay would hide while the host holds it.
		".claude.lock",
	}},
	{Download, []string{
		"go/pkg/mod", "go/pkg/sumdb", ".cargo/registry", ".cargo/git", ".npm", ".m2/repository", ".gradle/caches",
		".local/share/pnpm/store", "Library/pnpm/store", ".bun/install/cache",
	}},
	{Runtime, []string{
		".gnupg/S.*", ".gnupg/.#lk*", ".gnupg/*.lock", ".gnupg/random_seed", ".claude.json.lock", ".claude.json.tmp*",
		".claude.json.backup*", ".cargo/.package-cache*", ".cargo/.global-cache*", MovedCaches,
	}},
	{Cloned, []string{".config"}},
	{Open, []string{".local", ".local/bin", ".local/lib", ".local/lib/node_modules", ".local/share", ".local/state"}},
}
