package sshconfig

import (
	"path"
	"strings"

	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// User says what ~, %d and ${NAME} mean in a config.
type User struct {
	Home     string
	Alias    string                                       // another path that may lead to Home, or empty
	Variable func(name string) (value string, known bool) // nil if none is known
}

// Pattern is the files that a path in a config may stand for.
type Pattern struct {
	// Guessed says that the path depends on the connection, or on something else that is not known.
	Guessed bool
	globs   []string
}

// Include reads one word of an Include line, in a config whose relative includes start in dir.
func (u User) Include(word, dir string) Pattern {
	return u.pattern(word, dir, func(glob string) string { return glob })
}

// pattern puts a wildcard for each token that is not known. spell makes a glob of the word's own text.
func (u User) pattern(word, dir string, spell func(string) string) (p Pattern) {
	var out strings.Builder
	home := pathtable.Escape(u.Home)
	if strings.HasPrefix(word, "~") {
		// Only the caller's own account matters, so ~name is taken for that.
		name, _, _ := strings.Cut(word, "/")
		out.WriteString(home)
		p.Guessed, word = name != "~", word[len(name):]
	}
	lastBrace := len(word) - strings.LastIndexByte(word, '}')
	for word != "" {
		part, known, used := "", true, 2
		switch {
		case strings.HasPrefix(word, "%d"):
			part = home
		case strings.HasPrefix(word, "%%"):
			part = "%"
		case word[0] == '%' && len(word) > 1:
			known = false
		case strings.HasPrefix(word, "${") && len(word) > lastBrace:
			used = strings.IndexByte(word, '}') + 1
			part, known = u.lookUp(word[2 : used-1])
			part = spell(part)
		default:
			part, used = spell(word[:1]), 1
		}
		word = word[used:]
		if !known {
			part, p.Guessed = "*", true
		}
		out.WriteString(part)
	}
	glob := out.String()
	if !path.IsAbs(glob) {
		glob = pathtable.Escape(dir) + "/" + glob
	}
	p.globs = []string{glob}
	if rest, ok := belowAlias(glob, u.Alias); ok && !disk.Within(glob, home) {
		p.globs = append(p.globs, home+"/"+rest)
	}
	return p
}

func (u User) lookUp(name string) (value string, known bool) {
	if u.Variable != nil {
		if value, known := u.Variable(name); known {
			return value, true
		}
	}
	usual, known := map[string]string{"HOME": "", "XDG_CONFIG_HOME": "/.config", "XDG_DATA_HOME": "/.local/share"}[name]
	return u.Home + usual, known
}

// belowAlias compares as a glob, since /home/%u is a way to spell the home.
func belowAlias(glob, alias string) (rest string, ok bool) {
	parts := strings.SplitAfterN(glob, "/", strings.Count(alias, "/")+2)
	rest = parts[len(parts)-1]
	ok, _ = path.Match(strings.TrimSuffix(glob, rest), alias+"/")
	return rest, ok && alias != ""
}
