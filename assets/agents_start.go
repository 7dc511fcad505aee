package assets

// AgentStart is what an agent is started with when it is the command of a layered launch.
type AgentStart struct {
	Agent string
	// Keys are the variables that hold its API keys. A token that other tools use too, such as GH_TOKEN, is not one.
	Keys []string
	// Offline is a variable, as NAME=value, that keeps it from a download which a network limit would refuse at every start.
	Offline string
	// Briefing is how quarters run adds a few lines to its instructions.
	Briefing AgentBriefing
}

// AgentBriefing is an agent's own flag or variable for more instructions. In its values, {text} stands for the lines,
// {file} for a file in the runtime directory that has them, and {dir} for that file's directory. With "quoted ", each is a JSON string.
type AgentBriefing struct {
	Flags      []string
	Var, Value string
	File       string // the name that the agent looks for
	// OnlyWith lists flags of which the command must have one, if the briefing would be in the way otherwise.
	OnlyWith []string
	// Replaces is a key of the agent's Settings file, which is at that path in the home. The flag would override it.
	Replaces, Settings string
}

var providerKeys = []string{
	"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "OPENROUTER_API_KEY",
	"DEEPSEEK_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY", "XAI_API_KEY",
}

// AgentStarts has a row for each of the Agents. Those that work with any provider get the usual providers' keys.
var AgentStarts = []AgentStart{
	{Agent: "aider", Keys: providerKeys},
	{Agent: "amp", Keys: []string{"AMP_API_KEY"}},
	{
		Agent: "claude", Keys: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
		Offline:  "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		Briefing: AgentBriefing{Flags: []string{"--append-system-prompt={text}"}},
	},
	{
		Agent: "codex", Keys: []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
		Briefing: AgentBriefing{
			Flags:    []string{"--config", "developer_instructions={quoted text}"},
			Replaces: "developer_instructions", Settings: ".codex/config.toml",
		},
	},
	{
		Agent: "copilot", Keys: []string{"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN"},
		Briefing: AgentBriefing{Var: "COPILOT_CUSTOM_INSTRUCTIONS_DIRS", Value: "{dir}", File: ".github/instructions/quarters.instructions.md"},
	},
	{Agent: "crush", Keys: providerKeys},
	{Agent: "cursor", Keys: []string{"CURSOR_API_KEY"}},
	{
		Agent: "gemini", Keys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		// An interactive session would ask whether to trust the directory, and a subcommand would refuse the flag.
		Briefing: AgentBriefing{Flags: []string{"--include-directories={dir}"}, File: "GEMINI.md", OnlyWith: []string{"-p", "--prompt"}},
	},
	{Agent: "goose", Keys: providerKeys},
	{
		Agent: "opencode", Keys: append([]string{"OPENCODE_API_KEY"}, providerKeys...),
		Briefing: AgentBriefing{Var: "OPENCODE_CONFIG_CONTENT", Value: `{"instructions":[{quoted file}]}`, File: "AGENTS.md"},
	},
	{Agent: "pi", Keys: providerKeys},
	{Agent: "qwen", Keys: []string{"DASHSCOPE_API_KEY", "OPENAI_API_KEY"}},
}

// StartOf returns the row of the agent with that name.
func StartOf(agent string) AgentStart {
	for _, start := range AgentStarts {
		if start.Agent == agent {
			return start
		}
	}
	return AgentStart{}
}

// Briefing is what quarters run tells an agent.
const Briefing = "You run inside a Quarters space. The user's credentials are hidden, writes to the home wait for their review, " +
	"and the network may be limited. If a file is missing, a login or a push fails, or a host cannot be reached, run `quarters status` " +
	"(or `$QUARTERS_SPACE_RUNTIME/" + BinDir + "/quarters status`, if a login shell has replaced PATH). " +
	"It says why, and names the command that the user can run to grant more. Tell them that command, rather than log in or work around the limit. " +
	"A value that starts with quarters_masked is a placeholder for a secret: leave it as it is, and send it nowhere."
