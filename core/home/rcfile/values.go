package rcfile

import (
	"path"
	"strings"
)

// A Value is a file whose text a start-up file puts in a variable, as in KEY=$(cat ~/.key).
type Value struct {
	Variable string
	File     string // "~/rel" or absolute
}

// noteValues takes each path in a command substitution for a file that it may read.
func (r *reader) noteValues(variable, text string) {
	start := strings.IndexAny(text, "(`<")
	if start < 0 || len(text) > maxWordBytes {
		return
	}
	for word := range strings.FieldsFuncSeq(text[start:], func(c rune) bool { return strings.ContainsRune(" \t\r\n()`<|;\"'", c) }) {
		if !strings.ContainsAny(word, "/$") {
			continue
		}
		for _, file := range r.expand(word, 0) {
			if strings.HasPrefix(file, "~/") || path.IsAbs(file) {
				r.values = append(r.values, Value{variable, file})
			}
		}
	}
}
