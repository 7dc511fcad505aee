package detect

import (
	"iter"
	"slices"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// These find the secrets that no name announces, by their looks. Data is full
// of such words, so only a small file among the settings is taken for a login on their account.

// longestUnnamed is the length past which a random word is a picture, or a window's saved state.
const longestUnnamed = 1 << 10

// unnamed finds the secrets that have no name, and that are not among the findings.
func (j judge) unnamed() (found []clue) {
	// A command's arguments are no passwords.
	isProgram := j.isScript() || j.isCode() || strings.HasPrefix(j.Text, "#!") || (j.file.foreign && j.file.startupScript)
	if isProgram || j.file.prose || !j.isSmallSetting() {
		return nil
	}
	if j.file.foreign || j.Format == syntax.INI {
		found = slices.DeleteFunc(j.passwordsAtLineEnds(), func(c clue) bool { return j.overlaps(c.span) })
	}
	if j.file.foreign && !isXML(j.Text) {
		found = append(found, j.passwordsInRows()...)
	}
	for _, word := range j.randomWords() {
		// A lone token is judged with its file's name.
		if length(word.Span) < len(strings.TrimSpace(j.Text))-len("\ufeff") {
			found = append(found, clue{word.Span, RandomValue})
		}
	}
	return found
}

// tokenWords gives each word that could be a token. A certificate has none, nor has a key, which is found as one.
func tokenWords(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		pemBlockEnd := -1
		for word := range runsIn(text, between(0, len(text)), func(c byte) bool { return isTokenByte(c) && c != '=' }) {
			if word.Start > pemBlockEnd && strings.HasPrefix(text[word.Start:], pemBegin) {
				pemBlockEnd = indexFrom(text, word.Start, pemDashes+"END")
			}
			if word.Start > pemBlockEnd && !yield(word) {
				return
			}
		}
	}
}

// randomWords finds the long random words that are not said to be public, nor found already.
func (d *Document) randomWords() (found []Finding) {
	text, previous := d.Text, ""
	for word := range tokenWords(text) {
		if value, ok := randomPart(text, word); ok && !d.overlaps(value) {
			isDigest := namesDigest(previous) && !hasWord(previous, "session")
			if !isDigest && !isPublished(text, word, previous) {
				found = append(found, byLooks.found(value))
			}
		}
		previous = word.In(text)
	}
	if d.file.isSmall() {
		found = append(found, d.hexWords(len(found) > 0)...)
	}
	return found
}

// randomPart returns a word if it is random, or the first such part of a URL's path.
func randomPart(text string, word span) (span, bool) {
	value := word.In(text)
	if len(value) < shortestToken || len(value) > longestUnnamed {
		return word, false
	}
	if !strings.HasPrefix(value, "//") {
		isPath := value[0] == '/' && strings.Count(value, "/") >= 3
		return word, !isPath && looksRandom(value) == surely
	}
	if strings.Contains(value, MarkPrefix) {
		return word, false
	}
	for part := range runsIn(text, word, func(c byte) bool { return c != '/' }) {
		if length(part) >= shortestToken && looksRandom(part.In(text)) == surely {
			return part, true
		}
	}
	return word, false
}

// isPublished reports a random word that its surroundings call a public key or a checksum, or that a command decodes.
func isPublished(text string, word span, previous string) bool {
	const reach = 120
	before := text[max(0, word.Start-reach):word.Start]
	before = before[strings.LastIndexAny(before, ",\r\n")+1:]
	after, _, _ := strings.Cut(upTo(text[word.End:], reach), "\n")
	return hasWord(before+" "+previous, "public", "pub", "pubkey", "publishable", "ssh", "integrity", "signature", "base") ||
		hasAnyPrefix(word.In(text), "sha1-", "sha256-", "sha384-", "sha512-", "age1", "pk_") ||
		strings.Contains(after, "|")
}

// mayBeLogin is asked of the values in a file whose name says that it holds secrets.
func mayBeLogin(name, value string) bool {
	if len(value) < shortestToken || !isToken(value, probably) {
		return false
	}
	return !isDigest(value) && !namesDigest(name) && !hasWord(name, "public", "pub", "ssh")
}
