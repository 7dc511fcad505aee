package secret

import (
	"slices"
	"strings"
)

// RedactCommand returns a command's words with ‹masked› for each secret in them.
// It reads them together, since a word such as --password gives the next one away.
func RedactCommand(words []string) []string {
	line, places := spell(words)
	inLine := scan(".profile", []byte(line)).findings
	redacted := make([]string, len(words))
	for i, word := range words {
		// A word may be a script of its own, as after `sh -c`, or be nothing but a token.
		_, secrets := secretsOf(".profile", []byte(word))
		for _, f := range scan(".profile", []byte(word)).findings {
			secrets = append(secrets, f.value)
		}
		for _, f := range inLine {
			if part := places[i].of(f.value); part.Start < part.End {
				secrets = append(secrets, part)
			}
		}
		redacted[i] = blot(word, secrets)
	}
	return redacted
}

// IsRedacted reports whether a text shows ‹masked› in the place of a secret.
func IsRedacted(text string) bool { return strings.Contains(text, shown) }

// A wordPlace says where a word stands in a line. The line may have a quote after the word's head.
type wordPlace struct{ head, rest span }

// of returns the part of the word that a part of the line covers.
func (p wordPlace) of(part span) span {
	offset := func(at int) int {
		return min(max(at, p.head.Start), p.head.End) - p.head.Start + min(max(at, p.rest.Start), p.rest.End) - p.rest.Start
	}
	return between(offset(part.Start), offset(part.End))
}

// spell writes a command as a person would type it, with the quotes around a value and not around its name.
// Bytes that a quote cannot hold give way to others, one for one, so that offsets stay true.
func spell(words []string) (string, []wordPlace) {
	harmless := strings.NewReplacer(`'`, "_", `"`, "_", `\`, "_", "`", "_", "$", "_", "\n", " ", "\r", " ")
	var line strings.Builder
	write := func(text string) span {
		line.WriteString(text)
		return between(line.Len()-len(text), line.Len())
	}
	places := make([]wordPlace, len(words))
	for i, word := range words {
		word = harmless.Replace(word)
		head, quote := 0, "'"
		switch name := skip(word, 0, isWordByte); {
		case word != "" && skip(word, 0, isTokenByte) == len(word):
			quote = ""
		case at(word, name) == '=':
			head = name + 1
		case at(word, 0) == '-' && isAlnum(at(word, 1)):
			head = len("-p")
		}
		places[i].head = write(word[:head])
		write(quote)
		places[i].rest = write(word[head:])
		write(quote + " ")
	}
	return line.String(), places
}

// blot writes ‹masked› over parts of a text, which may overlap.
func blot(text string, parts []span) string {
	slices.SortFunc(parts, func(a, b span) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for _, part := range parts {
		if part.Start >= done {
			out.WriteString(text[done:part.Start] + shown)
		}
		done = max(done, part.End)
	}
	return out.String() + text[done:]
}
