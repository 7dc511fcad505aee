package detect

import (
	"path"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// InCommand returns the secret parts of each word of a command, in order. They may overlap.
// It reads the words together, since one such as --password gives the next away.
func InCommand(words []string) [][]syntax.Span {
	const script = ".profile"
	line, places := spell(words)
	together := Scan(script, []byte(line))
	secrets := make([][]span, len(words))
	for i, word := range words {
		// A word may be a script of its own, as after `sh -c`, or be nothing but a token.
		parts := Values(script, []byte(word))
		for _, f := range Scan(script, []byte(word)).Secrets() {
			parts = append(parts, f.Value)
		}
		for _, f := range together.findingsIn(between(places[i].head.Start, places[i].rest.End)) {
			if part := places[i].partOfWord(f.Value); length(part) > 0 && !f.Lookalike {
				parts = append(parts, part)
			}
		}
		secrets[i] = inOrder(parts)
	}
	return secrets
}

// A wordPlace says where a word stands in a line. The line may have a quote after the word's head.
type wordPlace struct{ head, rest span }

// partOfWord returns the part of the word that a part of the line covers.
func (p wordPlace) partOfWord(ofLine span) span {
	bytesBefore := func(offset int, in span) int { return min(max(offset, in.Start), in.End) - in.Start }
	inWord := func(offset int) int { return bytesBefore(offset, p.head) + bytesBefore(offset, p.rest) }
	return between(inWord(ofLine.Start), inWord(ofLine.End))
}

// spell writes a command as a person would type it, with the quotes around a value and not around its name.
// Bytes that mean something to a shell give way to others, one for one, so that offsets stay true.
func spell(words []string) (string, []wordPlace) {
	plain := strings.NewReplacer(`'`, "_", `"`, "_", `\`, "_", "`", "_", "$", "_", "\n", " ", "\r", " ")
	var line strings.Builder
	write := func(text string) span {
		line.WriteString(text)
		return between(line.Len()-len(text), line.Len())
	}
	places := make([]wordPlace, len(words))
	isOfCurl := false
	for i, word := range words {
		isOfCurl = isOfCurl || path.Base(word) == "curl"
		word = plain.Replace(word)
		head, quote := 0, "'"
		switch nameEnd := skip(word, 0, isWordByte); {
		case word != "" && NeedsNoQuotes(word):
			quote = ""
		case at(word, nameEnd) == '=':
			head = nameEnd + 1
		case at(word, 0) == '-' && isOfCurl && joinedUserAt(word) > 0:
			head = joinedUserAt(word)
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
