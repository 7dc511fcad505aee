package assets

// InstallDirs are the globs, relative to the home, of the directories to which installers add
// entries. The links backend makes each a directory of its own, so that a new entry is caught.
var InstallDirs = []string{
	".*/{bin,shims,versions,toolchains,envs}", ".*/versions/node",
	".*/lib/node_modules", ".*/lib/node_modules/@*", ".*/share/man/man?",
	".local/share/*/{bin,shims,versions,installs,downloads,tools,venvs,python}", ".local/share/mise/installs/*",
	".local/opt", ".local/pipx/venvs", ".local/lib/python*/site-packages", ".local/share/applications", "bin",
	"Applications", "Library/{LaunchAgents,Preferences}", "Library/Application Support/*",
}

// RewrittenDirs are those in which tools write to the files that are there. The links backend copies them.
var RewrittenDirs = []string{"go/bin", StateDir}

// StateDir holds what tools remember of the user's projects, often as links to them.
const StateDir = ".local/state"

// PrefixFiles are the settings that tell an installer where to write, by a path that may spell the home out.
var PrefixFiles = []string{".npmrc", ".config/npm/npmrc", ".config/go/env", "Library/Application Support/go/env"}

// DataDirs are the globs of the directories in which one tool keeps its data.
var DataDirs = []string{".*", ".local/share/*", "Library/Application Support/*"}

// Keychains is where macOS looks for the login keychain, below whatever HOME names.
const Keychains = "Library/Keychains"
