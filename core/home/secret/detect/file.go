package detect

import (
	"path"
	"strings"
	"sync"
)

// fileFacts is what is known of a file as a whole. The facts that take a pass over its text are found when asked for.
type fileFacts struct {
	namesSecrets  bool // its name says that it holds secrets
	amongSettings bool // it is below a dot of the home, or in another place that holds only settings
	prose         bool // it is a note or a table
	startupScript bool // its name says that it holds commands
	foreign       bool // no reader knows its format

	isSmall      func() bool // it is no longer than a login
	namesServer  func() bool // it says where to log in, which a form's labels do not
	hasSentences func() bool
}

func factsOf(name, text string, foreign bool) fileFacts {
	return fileFacts{
		namesSecrets:  NamesSecrets(name),
		amongSettings: hasAnyPrefix(name, ".", "/", "Library/", "snap/"),
		prose:         isAmong(strings.ToLower(path.Ext(name)), ".txt", ".md", ".csv"),
		startupScript: namesStartupScript(name),
		foreign:       foreign,
		isSmall:       sync.OnceValue(func() bool { return isSmall(text) }),
		namesServer:   sync.OnceValue(func() bool { return namesServer(text) }),
		hasSentences:  sync.OnceValue(func() bool { return hasSentences(text) }),
	}
}

const largestLogin = 4 << 10

// isSmall does not count comments, with which some tools explain each setting.
func isSmall(text string) bool {
	const largestExplained = 8 * largestLogin
	if len(text) > largestExplained {
		return false
	}
	settings := 0
	for line := range strings.Lines(text) {
		if !hasAnyPrefix(strings.TrimLeft(line, " \t"), "#", ";", "//") {
			settings += len(line)
		}
	}
	return settings <= largestLogin
}

func namesServer(text string) bool {
	for word := range runsIn(text, between(0, len(text)), isWordByte) {
		if isHostName(word.In(text)) {
			return true
		}
	}
	return false
}

// NamesSecrets reports whether a file's name says that it holds secrets.
func NamesSecrets(name string) bool {
	found := namesListOfLogins(name)
	for word := range wordsOf(path.Base(name)) {
		switch word {
		case "pub", "public", "example", "sample", "template", "schema", "bindings", "map":
			return false
		case "env", "envrc", "tfvars", "netrc", "pgpass", "cookies", "keys", "secrets", "tokens", "passwords", "logins":
			found = true
		default:
			found = found || strengthOf(word) != harmless
		}
	}
	return found
}

// namesListOfLogins knows a name that says nothing else, bar a tool's before it, as in .pgpass.
func namesListOfLogins(name string) bool {
	base := strings.ToLower(path.Base(name))
	isDotfile := strings.HasPrefix(base, ".")
	if tool, isPass := strings.CutSuffix(base, "pass"); isPass {
		return isDotfile && !isAmong(tool, ".com", ".by", ".ask")
	}
	for _, word := range []string{"secrets", "credentials", "passwords", "passwd"} {
		if base == word || (isDotfile && strings.HasSuffix(base, word)) {
			return true
		}
	}
	return false
}

// NamesSettings reports whether a program's file name says that it is somebody's settings, rather than source code.
func NamesSettings(name string) bool {
	base := path.Base(name)
	return base[0] == '.' || hasWord(base, "config") || NamesSecrets(base)
}

func namesShell(name string) bool {
	return hasWord(path.Base(name), "sh", "bash", "zsh", "ksh", "bashrc", "zshrc", "zshenv", "zprofile", "envrc")
}

// namesStartupScript knows other files that mostly hold commands, though their text may be too short to tell.
func namesStartupScript(name string) bool {
	return hasWord(path.Base(name), "profile", "zlogin", "zlogout", "kshrc", "xinitrc", "xprofile", "xsession", "xsessionrc",
		"aliases", "functions", "autostart", "crontab")
}
