package assets

// The agents whose real programs the tests run.

var claudeCode = CodingAgent{
	Name: "claude", Commands: []string{"claude"},
	Places: []AgentPlace{
		{Path: ".claude.json", Settings: []string{"."}},
		{
			Path:     ".claude",
			Logins:   []string{".credentials.json"},
			Settings: []string{"settings.json", "settings.local.json"},
			Data: []string{
				"projects", "history.jsonl", "file-history", "paste-cache", "image-cache", "plans", "tasks", "todos",
				"memory", "agent-memory",
			},
			Scratch: []string{"cache", "downloads", "rm-guard", "statsig", "usage-data", ".last-cleanup", ".last-update-result.json"},
			Private: []string{"backups", "debug", "logs", "session-env", "shell-snapshots", "telemetry"},
			Runtime: []string{
				"daemon", "daemon.lock", "daemon.log", "daemon.status.json", "jobs", "sessions",
				"history.jsonl.lock", "settings.json.lock", ".update.lock",
			},
			Remade: []string{
				"ide", "stats-cache.json", "mcp-needs-auth-cache.json", "policy-limits.json", "remote-settings.json",
				".oauth_refresh.lock", ".oauth_refresh.lock.owner",
				"plugins/marketplaces", "plugins/known_marketplaces.json", "plugins/blocklist.json",
				"plugins/install-counts-cache.json", "plugins/store",
			},
			Sessions: []string{"projects"},
			// A refresh token works once, so the host and all runs must take the same lock before they use it.
			// On macOS the variable would also change the name of the login in the keychain.
			Door: AgentDoor{
				Var: "CLAUDE_SECURESTORAGE_CONFIG_DIR", LinuxOnly: true,
				Uses: []string{".credentials.json", ".oauth_refresh.lock", ".oauth_refresh.lock.owner"},
			},
		},
	},
	HarmlessKeys: []string{
		// settings.json
		"$schema", "model", "theme", "effortLevel", "alwaysThinkingEnabled", "fastMode", "editorMode", "verbose", "viewMode", "tui",
		"spinnerTipsEnabled", "showTurnDuration", "showThinkingSummaries", "prefersReducedMotion", "syntaxHighlightingDisabled",
		"terminalProgressBarEnabled", "autoCompactEnabled", "promptSuggestionEnabled", "preferredNotifChannel", "feedbackSurveyState",
		// .claude.json, where it also keeps count of what it has shown and fetched
		"oauthAccount", "primaryApiKey", "customApiKeyResponses", "userID", "machineID", "anonymousId", "installMethod",
		"hasCompleted*", "hasSeen*", "hasShown*", "hasUsed*", "hasOpened*", "hasVisited*", "hasReset*", "hasAvailable*", "hasIde*",
		"first*", "last*", "seen*", "tip*", "cached*", "*Cache", "*Count", "*Counts", "*Usage", "*Dismissed", "*Date", "*At", "*Time",
		"*Timestamp", "*Version", "*MigrationComplete", "officialMarketplaceAutoInstall*", "githubRepoPaths", "subscriptionNotice*",
		"*AskedOf", "*Impressions", "*EverConnected", "*CacheSlots", "autoUpdates*", "autoModeEnvSetup", "showSpinnerTree",
		"projects.*.last*", "projects.*.exampleFiles*", "projects.*.hasCompletedProjectOnboarding", "projects.*.history",
		"projects.*.reactVulnerabilityCache", "projects.*.hasClaudeMdExternalIncludesWarningShown",
	},
}

var codex = CodingAgent{
	Name: "codex", Commands: []string{"codex"},
	Places: []AgentPlace{{
		Path:     ".codex",
		Logins:   []string{"auth.json", ".credentials.json"},
		Settings: []string{"config.toml"},
		Data: []string{
			"sessions", "archived_sessions", "history.jsonl", "session_index.jsonl", "memories", "generated_images",
			"thread-writer-locks", "installation_id",
		},
		Databases: []string{"*.sqlite", "*.sqlite-*"},
		Scratch:   []string{".tmp", "cache", "slash_command_usage.json", "tui-thread-reference-capabilities"},
		Private:   []string{"log", "shell_snapshots"},
		Runtime:   []string{"*.lock", "tmp", "app-server-control", "app-server-daemon"},
		Remade:    []string{"skills/.system", "plugins/cache", "models_cache.json", "version.json", ".*_migration", "packages/app-server-daemon"},
		Sessions:  []string{"sessions", "archived_sessions", "session_index.jsonl", "*.sqlite", "*.sqlite-*"},
		// Its databases list the sessions that can be resumed.
		Door: AgentDoor{Var: "CODEX_SQLITE_HOME"},
	}},
	HarmlessKeys: []string{
		"model", "model_reasoning_*", "model_verbosity", "model_context_window", "model_auto_compact_token_limit",
		"plan_mode_reasoning_effort", "personality", "service_tier", "hide_agent_reasoning", "show_raw_agent_reasoning", "notice",
		"tui.theme", "tui.animations", "tui.show_tooltips", "tui.status_line", "tui.terminal_title", "tui.*_nux", "tui.*_seen", "tui.*_done",
		"profiles.*.model", "profiles.*.model_reasoning_*",
	},
}

var copilot = CodingAgent{
	Name: "copilot", Commands: []string{"copilot"},
	Places: []AgentPlace{{
		Path:     ".copilot",
		Logins:   []string{"config.json"},
		Settings: []string{"config.json", "settings.json"},
		Data:     []string{"session-state", "history-session-state", "command-history-state.json"},
		Sessions: []string{"session-state", "history-session-state"},
		Scratch:  []string{"sidebar-sessions-state"},
		Private:  []string{"logs"},
		Runtime:  []string{"*.lock", ".*.binding", "open-sessions-state.json", "session-store.db", "session-store.db-shm", "session-store.db-wal"},
		Remade:   []string{"ide"},
	}},
	HarmlessKeys: []string{
		"copilotTokens", "copilot_tokens", "loggedInUsers", "logged_in_users", "lastLoggedInUser", "last_logged_in_user",
		"firstLaunchAt", "asked*", "model", "effortLevel", "reasoning_effort", "contextTier", "theme", "banner", "bannerStyle", "beep",
		"compactPaste", "copyOnSelect", "mouse", "renderMarkdown", "screenReader", "scrollbar", "showTipsOnStartup", "stream",
		"streamerMode", "terminalProgress", "updateTerminalTitle", "*Shown", "*Dismissed", "*CleanupDone",
	},
}

var gemini = CodingAgent{
	Name: "gemini", Commands: []string{"gemini"}, HarmlessKeys: geminiKeys,
	Places: []AgentPlace{{
		Path:     ".gemini",
		Logins:   []string{"oauth_creds.json", "gemini-credentials.json", "mcp-oauth-tokens.json", "google_accounts.json"},
		Settings: []string{"settings.json"},
		Data:     []string{"tmp", "projects.json", "state.json", "installation_id"},
		Programs: []string{"tmp/bin"},
		Sessions: []string{"tmp"},
		// Its history is git repositories, whose config can name commands.
		Scratch: []string{"history", "state.json.bak"},
		Runtime: []string{"projects.json.lock"},
	}},
}

var geminiKeys = []string{"$schema", "$version", "ui", "model.name", "general.vimMode", "ide.hasSeenNudge", "security.auth.selectedType"}

var opencode = CodingAgent{
	Name: "opencode", Commands: []string{"opencode"}, LoginsByProvider: true,
	Places: []AgentPlace{
		{
			Path:      ".local/share/opencode",
			Logins:    []string{"auth.json", "mcp-auth.json"},
			Settings:  []string{"auth.json"},
			Data:      []string{"storage", "tool-output", "plans"},
			Databases: []string{"opencode*.db", "opencode*.db-*"},
			Sessions:  []string{"storage", "opencode*.db", "opencode*.db-*"},
			Private:   []string{"log"},
			// Its snapshots are git repositories, whose config can name commands. If it cannot find one, its undo deletes the files.
			Scratch: []string{"snapshot"},
			Remade:  []string{"bin", "repos"},
			Door:    AgentDoor{Var: "OPENCODE_DB", File: "opencode.db"},
		},
		{
			Path: ".local/state/opencode", Data: []string{"prompt-history.jsonl", "frecency.jsonl", "model.json", "kv.json"},
			Runtime: []string{"locks"},
		},
	},
}
