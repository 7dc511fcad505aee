package recent

import (
	"strings"

	"example.com/quarters/core/text/human"
)

// Command is what to run for a line. Plain and quoted words run with no shell in between, so that
// a launch knows an agent by its name and lets only its login through. Anything else is the shell's to read.
func Command(line, shell string) []string {
	words, plain := split(line)
	if !plain || len(words) == 0 || strings.Contains(words[0], "=") {
		return []string{shell, "-c", line}
	}
	return words
}

// split gives up at the first character to which some shell gives a meaning.
func split(line string) (words []string, plain bool) {
	var word []rune
	var quote rune
	for _, r := range line + " " {
		switch {
		case r == '\\' || (quote == '"' && strings.ContainsRune("$`", r)):
			return nil, false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word = append(word, r)
		case r == '"' || r == '\'':
			quote, word = r, append([]rune{}, word...) // even empty, it is a word now
		case r == ' ':
			if word != nil {
				words, word = append(words, string(word)), nil
			}
		case r == '=' || human.ShellWord(string(r)) == string(r):
			word = append(word, r)
		default:
			return nil, false
		}
	}
	return words, quote == 0
}
