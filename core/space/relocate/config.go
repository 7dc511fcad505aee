package relocate

import (
	"path"
	"slices"
	"strings"
)

// isConfig reports whether a text file at this path configures a program, rather than being the user's data.
func isConfig(name string) bool {
	base := strings.ToLower(path.Base(name))
	has := func(part string) bool { return strings.Contains("/"+name, part) }
	if has("/objects/") {
		return base == "alternates" // git names the rest by their contents
	}
	switch path.Ext(base) {
	case ".log", ".jsonl", ".patch", ".diff":
		return false
	case ".cfg", ".conf", ".config", ".ini", ".toml", ".yaml", ".yml", ".json", ".xml", ".plist", ".properties", ".env",
		".sh", ".bash", ".zsh", ".fish", ".csh", ".vim", ".pth", ".egg-link", ".pc", ".la", ".cmake", ".service", ".desktop":
		return true
	case "":
		if slices.ContainsFunc([]string{"rc", "config", "profile", "gitdir"}, func(end string) bool { return strings.HasSuffix(base, end) }) {
			return true
		}
	}
	return slices.ContainsFunc([]string{"/.", "/bin/", "/dotfiles/", "/Library/", "/__editable__", "/_sysconfigdata", "/CMakeCache.txt"}, has)
}
