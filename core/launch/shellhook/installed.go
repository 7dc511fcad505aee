package shellhook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/platform/disk"
)

// Line is what gives a shell the hook, at the end of its start-up file.
func Line(shell string) string {
	if shell == "fish" {
		return "quarters hook fish | source"
	}
	return `eval "$(quarters hook ` + shell + `)"`
}

// Missing returns the start-up file of the user's shell and the line to add to it, unless that shell has the hook or can have none.
func Missing(h hostenv.Host) (file, line string) {
	shell, home := filepath.Base(h.Env["SHELL"]), h.Home()
	var files []string
	switch shell {
	case "bash":
		files = []string{home + "/.bashrc", home + "/.bash_profile"}
	case "zsh":
		files = []string{cmp.Or(h.Env["ZDOTDIR"], home) + "/.zshrc"}
	case "fish":
		dir := cmp.Or(h.Env["XDG_CONFIG_HOME"], home+"/.config") + "/fish"
		others, _ := filepath.Glob(dir + "/conf.d/*.fish")
		files = append([]string{dir + "/config.fish"}, others...)
	default:
		return "", ""
	}
	if anyCallsHook(files, home) {
		return "", ""
	}
	return files[0], Line(shell)
}

// anyCallsHook also looks in the files that those source.
func anyCallsHook(files []string, home string) bool {
	const mostFiles, largest = 500, 1 << 20
	for i := 0; i < min(len(files), mostFiles); i++ {
		text, _ := disk.Read(files[i], largest)
		for line := range strings.Lines(string(text)) {
			code, _, _ := strings.Cut(line, "#")
			if _, rest, found := strings.Cut(code, "quarters"); found && slices.Contains(strings.Fields(rest), "hook") {
				return true
			}
		}
		uses, _ := rcfile.Read(files[i], text) // what it misses only costs the user a needless hint
		for _, pattern := range uses.Loaded {
			sourced, _ := filepath.Glob(settings.ExpandHome(pattern, home))
			files = append(files, slices.DeleteFunc(sourced, func(path string) bool { return slices.Contains(files, path) })...)
		}
	}
	return false
}
