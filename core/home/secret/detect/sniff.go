package detect

import (
	"path"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// The endings that give a file a format, where its own name does not.
const (
	shellSuffix = ".sh"
	iniSuffix   = ".ini"
	tomlSuffix  = ".toml"
	yamlSuffix  = ".yaml"
	jsonSuffix  = ".json"
)

// sniff reports whether a reader knows a file's format. If only the text tells which, it also returns that format's ending.
func sniff(name, text string) (suffix string, known bool) {
	const enough = 16 << 10
	text = strings.TrimSpace(upTo(text, enough)[syntax.AfterBOM(text):])
	format := syntax.FormatOf(name)
	// Shell is the format of any unknown name, and INI that of any .conf.
	nameTells := (format != syntax.Shell && format != syntax.INI) || (format == syntax.Shell && namesShell(name))
	switch {
	case strings.HasPrefix(text, "<"), isAmong(strings.ToLower(path.Ext(name)), ".md", ".csv"):
		return "", false
	case nameTells:
		return "", true
	case hasWord(path.Base(name), "tfvars"):
		suffix = tomlSuffix // its values are written alike
	case !strings.HasPrefix(text, "#!"):
		suffix = formatOfMostLines(text)
	case hasWord(text[:syntax.LineEnd(text, 0)], "sh", "bash", "zsh", "dash", "ksh"):
		suffix = shellSuffix
	}
	return suffix, suffix != ""
}

func formatOfMostLines(text string) (suffix string) {
	votes, lines := map[string]int{}, 0
	for place := range linesOf(text) {
		line := strings.TrimSpace(place.In(text))
		if line == "" || hasAnyPrefix(line, "#", ";", "//", "/*", "*", "---") {
			continue
		}
		if lines == 0 && opensJSON(line) {
			if strings.HasSuffix(line, "}.") || strings.HasPrefix(line, "{:") {
				return "" // Erlang's terms and Clojure's maps look alike
			}
			return jsonSuffix
		}
		lines++
		votes[formatOfLine(line)]++
	}
	switch {
	case votes[shellSuffix] > 0:
		return shellSuffix
	case 2*votes[yamlSuffix] > lines:
		return yamlSuffix
	case 2*votes[iniSuffix] > lines:
		return iniSuffix
	}
	return ""
}

func opensJSON(line string) bool {
	inside := strings.TrimLeft(line[1:], " \t")
	isShellTest := strings.Contains(line, "] &&") || strings.Contains(line, "] ||")
	opensList := line[0] == '[' && (inside == "" || hasAnyPrefix(inside, "{", `"`)) && !isShellTest
	return line[0] == '{' || opensList
}

// formatOfLine takes a line that is not empty, without its indentation.
func formatOfLine(line string) (suffix string) {
	end := skipTo(line, 0, func(c byte) bool { return isBlank(c) || c == '=' || c == ':' })
	first, next := line[:end], at(line, skip(line, end, isBlank))
	isHeader := line[0] == '[' && strings.HasSuffix(line, "]")
	isYAMLKey := next == ':' && (end+1 == len(line) || isBlank(at(line, end+1)))
	switch {
	case isAmong(first, "export", "typeset", "declare", "local", "alias", "fi", "esac") && next != '=' && next != ':':
		return shellSuffix
	case strings.HasSuffix(line, ";"):
		return "" // a format with blocks, whose values end before the line does
	case isHeader, next == '=':
		return iniSuffix
	case first == "-", isYAMLKey:
		return yamlSuffix
	}
	return ""
}
