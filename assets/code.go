package assets

// AgentScratch are the names, at the top of an agent's directory, of what it deletes itself in the course of a day.
var AgentScratch = []string{
	".tmp", "backups", "cache", "debug", "ide", "log", "logs", "session-env", "shell-snapshots", "shell_snapshots",
	"statsig", "telemetry", "tmp", "todos",
}
