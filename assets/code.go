package assets

// AgentCodeKeys are the members that name commands or grant trust, in the JSON file that holds an agent's login.
var AgentCodeKeys = []string{
	"mcpServers", "hooks", "apiKeyHelper", "statusLine", "env", "hasTrustDialogAccepted", "allowedTools",
	"enabledMcpjsonServers", "enableAllProjectMcpServers", "bypassPermissionsModeAccepted",
	"hasClaudeMdExternalIncludesApproved", "trusted_folders", "trustedFolders", "allowed_urls", "mcp", "lsp", "permissions",
}

// AgentCodeWords are the words, or their starts, by which such a key is known in an agent's settings.
var AgentCodeWords = []string{
	"agent", "allow", "approv", "bypass", "command", "danger", "deny", "dir", "endpoint", "env", "exec", "export", "extension",
	"file", "helper", "hook", "instruction", "lsp", "marketplace", "mcp", "notify", "package", "path", "permission", "plugin",
	"polic", "prompt", "provider", "proxy", "refresh", "sandbox", "script", "shell", "skill", "statusline", "tool", "trust",
	"url", "wrapper", "yolo",
}

// AgentScratch are the names, at the top of an agent's directory, of what it deletes itself in the course of a day.
var AgentScratch = []string{
	".tmp", "backups", "cache", "debug", "ide", "log", "logs", "session-env", "shell-snapshots", "shell_snapshots",
	"statsig", "telemetry", "tmp", "todos",
}
