package detect

import (
	"iter"
	"slices"
	"strings"

	"example.com/quarters/core/text/syntax"
)

type span = syntax.Span

func between(start, end int) span { return span{Start: start, End: end} }
func length(s span) int           { return s.End - s.Start }

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }

// isOneOf is for short sets, where a loop is faster than a call of strings.IndexByte.
func isOneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// isWordByte knows the bytes of names, flags and host names. It is asked of every byte of every file, hence the table.
func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isAlnum(byte(c)) || c == '_' || c == '-' || c == '.'
	}
	return table
}()

// isTokenByte knows the bytes that mean the same inside and outside any quotes.
func isTokenByte(c byte) bool { return isWordByte(c) || c == '+' || c == '/' || c == '=' }

// NeedsNoQuotes reports whether a value means the same inside and outside any quotes.
func NeedsNoQuotes(value string) bool { return hasOnly(value, isTokenByte) }

func hasOnly(text string, test func(byte) bool) bool { return skip(text, 0, test) == len(text) }
func hasAny(text string, test func(byte) bool) bool  { return skipTo(text, 0, test) < len(text) }
func hasDigit(text string) bool                      { return hasAny(text, isDigit) }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func isAmong(word string, words ...string) bool { return slices.Contains(words, word) }

// at returns the byte at an offset, or 0 outside the text.
func at(text string, i int) byte {
	if 0 <= i && i < len(text) {
		return text[i]
	}
	return 0
}

// skip returns the offset of the first byte from i on that fails the test.
func skip(text string, i int, test func(byte) bool) int {
	for i < len(text) && test(text[i]) {
		i++
	}
	return i
}

// skipTo returns the offset of the first byte from i on that passes the test.
func skipTo(text string, i int, test func(byte) bool) int {
	for i < len(text) && !test(text[i]) {
		i++
	}
	return i
}

// skipSet returns the offset of the first byte from i on that is not in a set.
func skipSet(text string, i int, set string) int {
	for i < len(text) && isOneOf(text[i], set) {
		i++
	}
	return i
}

// upTo cuts a text short at an offset, which may be past its end.
func upTo(text string, end int) string { return text[:min(len(text), end)] }

func trimEnd(text string, s span) span {
	for s.End > s.Start && isSpace(text[s.End-1]) {
		s.End--
	}
	return s
}

// runsIn gives each longest stretch of a part of the text whose bytes pass the test.
func runsIn(text string, part span, test func(byte) bool) iter.Seq[span] {
	return func(yield func(span) bool) {
		text := text[:part.End]
		for start := skipTo(text, part.Start, test); start < len(text); {
			end := skip(text, start, test)
			if !yield(between(start, end)) {
				return
			}
			start = skipTo(text, end, test)
		}
	}
}

// linesOf gives each line that is not empty, without its line break.
func linesOf(text string) iter.Seq[span] {
	return runsIn(text, between(syntax.AfterBOM(text), len(text)), func(c byte) bool { return c != '\n' && c != '\r' })
}

// closingQuote returns the offset of the delimiter that ends a string, searching from i.
func closingQuote(text string, i int, delimiter string, escapes bool) (int, bool) {
	for ; i < len(text); i++ {
		if text[i] == delimiter[0] && strings.HasPrefix(text[i:], delimiter) {
			return i, true
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return len(text), false
}

// indexFrom returns the offset of a string, searching from i, or else the text's length.
func indexFrom(text string, i int, wanted string) int {
	offset, _ := closingQuote(text, i, wanted, false)
	return offset
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	if !hasAny(text, isUpper) {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
