package syntax

import "strings"

// IsNameByte reports whether c can be part of a variable's name.
func IsNameByte(c byte) bool {
	return c == '_' || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || ('0' <= c && c <= '9')
}

// NameLength returns the length of the variable name that text starts with, or 0.
func NameLength(text string) (n int) {
	if text != "" && '0' <= text[0] && text[0] <= '9' {
		return 0
	}
	for n < len(text) && IsNameByte(text[n]) {
		n++
	}
	return n
}

// IsName reports whether text is a variable's name.
func IsName(text string) bool { return text != "" && NameLength(text) == len(text) }

// Assignment splits a word of the form NAME=value.
func Assignment(word string) (name, value string, ok bool) {
	n := NameLength(word)
	value, ok = strings.CutPrefix(word[n:], "=")
	return word[:n], value, ok && n > 0
}

// Declares reports whether a command's arguments are assignments.
func Declares(command string) bool {
	switch command {
	case "export", "declare", "typeset", "local", "readonly":
		return true
	}
	return false
}

// Proper returns a command's words without the keywords in front, such as "then".
func (c Command) Proper(text string) []Span {
	for i, word := range c.Words {
		switch word.In(text) {
		case "if", "then", "elif", "else", "while", "until", "do", "{", "!", "and", "or", "not", "begin", "builtin":
		default:
			return c.Words[i:]
		}
	}
	return nil
}

// Defines returns the name of the function whose definition starts with these words.
func Defines(text string, words []Span) (name string, ok bool) {
	if len(words) > 1 && words[0].In(text) == "function" {
		return words[1].In(text), true
	}
	if len(words) == 1 && strings.HasPrefix(strings.TrimLeft(text[words[0].End:], " \t"), "()") {
		return words[0].In(text), true
	}
	return "", false
}

// SkipFlags returns words from the first one that starts with no dash.
func SkipFlags(text string, words []Span) []Span {
	for len(words) > 0 && text[words[0].Start] == '-' {
		words = words[1:]
	}
	return words
}

// SetsValue reports whether the flags of a fish `set` leave it an assignment,
// rather than a query or an erasure.
func SetsValue(text string, arguments []Span) bool {
	for _, word := range arguments[:len(arguments)-len(SkipFlags(text, arguments))] {
		flag := word.In(text)
		asksByLetter := !strings.HasPrefix(flag, "--") && strings.ContainsAny(flag, "qenS")
		if asksByLetter || flag == "--query" || flag == "--erase" || flag == "--show" {
			return false
		}
	}
	return true
}
