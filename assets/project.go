package assets

// ProjectCode are the globs, at any depth of a work tree, of what runs when it is opened, entered or built.
var ProjectCode = []string{
	".claude", ".mcp.json", ".codex", ".gemini", ".agents/skills", ".pi/extensions", ".cursor", ".opencode", "opencode.json{,c}",
	".qwen", ".github/hooks", ".hg/hgrc", ".sl/config",
	".envrc", "{.,}mise{,.local}.toml", ".vscode", ".idea", ".zed", ".devcontainer*", ".husky", ".pre-commit-config.yaml",
	"{.,}lefthook*", ".gitmodules", ".cargo", ".mvn", ".yarn", ".yarnrc*", ".npmrc", ".pnpmfile.cjs", "bunfig.toml", ".bazelrc",
	"gradle/wrapper", ".exrc", ".nvim.lua", ".dir-locals.el",
}
