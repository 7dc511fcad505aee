package assets

import (
	"path"
	"slices"
)

// CodingAgent says which of an agent's files are data. In a layer only those reach the host by
// themselves. Whatever is not listed here may run code or instruct the agent, and so waits for review.
type CodingAgent struct {
	Name     string   // in the setting agents
	Commands []string // what starts it
	Places   []AgentPlace
	// HarmlessKeys are the keys of its Settings that name no command, address or instruction, and grant no trust.
	// Dots part the levels, a star is any text, and a key stands for all below it.
	HarmlessKeys []string
	// LoginsByProvider says that its login file has one entry for each provider, of which some kinds name code.
	LoginsByProvider bool
	// OtherSettings lie outside its places, and may hold its keys. Only runs without this agent see them masked.
	OtherSettings []string
}

// AgentPlace is a directory of an agent's, or a single file. Its lists hold globs below it, and "." is the place itself.
type AgentPlace struct {
	Path string // relative to the home

	Logins    []string // files that are carried both ways at once, while a run lasts
	Settings  []string // files of which the harmless keys go home when the run ends
	Data      []string // directories that pass through, and files that go home when the run ends
	Databases []string // SQLite files, which a run reaches by the Door
	Scratch   []string // stays in the space, like a cache
	Private   []string // stays there too, and starts empty: the host's has logs, or snapshots of its whole environment
	Remade    []string // stays in the space too, but the agent needs to read the host's
	Runtime   []string // locks and the like, which mean something only to running programs; a run starts without
	Programs  []string // directories of code inside Data, which are read-only

	// Sessions are those of its Data and Databases from which it resumes. All forks of a project have one path, so each keeps its own.
	Sessions []string

	Door AgentDoor
}

// AgentDoor leads an agent to its real directory, for what only works there: a lock, or a database with its log.
type AgentDoor struct {
	Var  string // the agent's own variable for that
	File string // if the variable names a file in the directory, rather than the directory
	// Uses are the names in the directory that it is for, beside the Databases. A run finds all others shut.
	Uses []string
	// LinuxOnly is for a variable that means something else on macOS.
	LinuxOnly bool
}

// Agents lists the known agents, by name.
var Agents = []CodingAgent{
	{Name: "aider", Commands: []string{"aider"}, Places: []AgentPlace{{
		Path: ".aider", Data: []string{"analytics.json", "installs.json"}, Scratch: []string{"caches"},
	}}},
	{Name: "amp", Commands: []string{"amp"}, OtherSettings: []string{".config/amp"}, Places: []AgentPlace{{
		Path: ".local/share/amp", Logins: []string{"secrets.json"}, Data: []string{"threads", "history.jsonl", "device-id.json"},
		Remade: []string{"session.json", "ide"}, Sessions: []string{"threads"},
	}}},
	claudeCode,
	codex,
	copilot,
	{Name: "crush", Commands: []string{"crush"}, OtherSettings: []string{".config/crush"}, Places: []AgentPlace{{
		Path: ".local/share/crush", Logins: []string{"crush.json"}, Settings: []string{"crush.json"},
		Data: []string{"projects.json"}, Remade: []string{"providers.json"},
	}}, HarmlessKeys: []string{"models", "recent_models", "providers.*.oauth"}},
	// Not .cursor, where the editor installs its extensions.
	{Name: "cursor", Commands: []string{"agent", "cursor-agent"}, OtherSettings: []string{".cursor/cli-config.json", ".cursor/mcp.json"},
		Places: []AgentPlace{{Path: ".config/cursor", Logins: []string{"auth.json"}, Data: []string{"chats"}, Sessions: []string{"chats"}}}},
	gemini,
	{Name: "goose", Commands: []string{"goose"}, Places: []AgentPlace{
		{Path: ".config/goose", Data: []string{"memory", "history.txt"}},
		{Path: ".local/share/goose", Data: []string{"sessions", "projects.json"}, Sessions: []string{"sessions"}},
	}},
	opencode,
	{Name: "pi", Commands: []string{"pi"}, LoginsByProvider: true, Places: []AgentPlace{{
		Path: ".pi", Logins: []string{"agent/auth.json"}, Settings: []string{"agent/auth.json", "agent/settings.json"},
		Data: []string{"agent/sessions"}, Sessions: []string{"agent/sessions"},
		Runtime: []string{"agent/auth.json.lock", "agent/settings.json.lock"},
	}}, HarmlessKeys: []string{"defaultModel", "defaultProvider", "defaultThinkingLevel", "theme", "lastChangelogVersion"}},
	{Name: "qwen", Commands: []string{"qwen"}, HarmlessKeys: geminiKeys, Places: []AgentPlace{{
		Path: ".qwen", Logins: []string{"oauth_creds.json"}, Settings: []string{"settings.json"},
		Data: []string{"projects", "todos", "installation_id"}, Scratch: []string{"tmp"}, Private: []string{"debug"}, Runtime: []string{"oauth_creds.lock"},
		Sessions: []string{"projects"},
	}}},
}

// AgentNames lists the names of the Agents.
func AgentNames() (names []string) {
	for _, agent := range Agents {
		names = append(names, agent.Name)
	}
	return names
}

// Owner is the trait of all that belongs to the agent of that name.
func Owner(name string) Trait {
	return firstOwner << slices.IndexFunc(Agents, func(agent CodingAgent) bool { return agent.Name == name })
}

// OwnerOf returns the agent to which a path with those traits belongs.
func OwnerOf(traits Trait) (agent CodingAgent, ok bool) {
	for i, agent := range Agents {
		if traits.Has(firstOwner << i) {
			return agent, true
		}
	}
	return agent, false
}

// AgentRows gives each of the agents' paths its traits.
func AgentRows(add func(pattern string, traits Trait)) {
	for i, agent := range Agents {
		own := Agent | firstOwner<<i
		for _, place := range agent.Places {
			addAll := func(globs []string, traits Trait) {
				for _, glob := range globs {
					add(path.Join(place.Path, glob), own|traits)
				}
			}
			add(place.Path, own|AgentTop)
			addAll(place.Logins, AgentData|Rotated)
			addAll(place.Settings, AgentData|Keyed)
			addAll(place.Data, AgentData)
			addAll(place.Databases, AgentData|Database)
			addAll(place.Scratch, Scratch)
			addAll(place.Private, Scratch|History)
			addAll(place.Remade, Remade)
			addAll(place.Runtime, Runtime)
			addAll(place.Programs, Program)
		}
	}
}

// AgentOfCommand returns the agent that a command line starts, if it starts one.
func AgentOfCommand(command []string) (none CodingAgent, found bool) {
	for _, agent := range Agents {
		if len(command) > 0 && slices.Contains(agent.Commands, path.Base(command[0])) {
			return agent, true
		}
	}
	return none, false
}
