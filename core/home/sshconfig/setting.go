// Package sshconfig reads OpenSSH's client config as ssh does: its lines, the
// files that it includes, and the keys that it names.
package sshconfig

import (
	"iter"
	"strings"
)

// Setting is one line of a config, or the argument of -o.
type Setting struct {
	Line    string // without the blanks at its end
	Keyword string // in lower case
	Value   string // as written, with its quotes and comment
}

// Parse reads "Keyword value" or "Keyword=value".
func Parse(line string) Setting {
	const separators = " \t\r\n="
	line = strings.TrimRight(line, " \t\r\n\f")
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(line, separators), `""`), separators)
	end := strings.IndexAny(rest+" ", separators+`"`)
	keyword, value := rest[:end], rest[end:]
	// A quote may open anywhere in a keyword, and its partner ends it.
	if inner, after, closed := strings.Cut(strings.TrimPrefix(value, `"`), `"`); closed && value[0] == '"' {
		keyword, value = keyword+inner, after
	}
	return Setting{Line: line, Keyword: strings.ToLower(keyword), Value: strings.TrimLeft(value, separators)}
}

// Settings yields every line of a config, blank ones and comments too.
func Settings(text string) iter.Seq[Setting] {
	return func(yield func(Setting) bool) {
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			if !yield(Parse(line)) {
				return
			}
		}
	}
}

// Words splits the value: with quotes and backslashes, up to a comment.
func (s Setting) Words() (all []string) {
	for value := s.Value; ; {
		value = strings.TrimLeft(value, " \t")
		if value == "" || value[0] == '#' {
			return all
		}
		var word []byte
		var quoted byte
		for ; value != "" && (quoted != 0 || !isBlank(value[0])); value = value[1:] {
			switch c := value[0]; {
			case c == '\\' && len(value) > 1 && isEscapable(value[1], quoted != 0):
				value = value[1:]
				word = append(word, value[0])
			case quoted == 0 && (c == '"' || c == '\''):
				quoted = c
			case c == quoted:
				quoted = 0
			default:
				word = append(word, c)
			}
		}
		all = append(all, string(word))
	}
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isEscapable(c byte, inQuotes bool) bool {
	return strings.IndexByte(`'"\`, c) >= 0 || (c == ' ' && !inQuotes)
}

// Quote spells any text as one word.
func Quote(word string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(word, `\`, `\\`), `"`, `\"`) + `"`
}
