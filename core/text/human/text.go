// Package human words values for people. The command line and the manager
// share it, so that both say the same thing in the same way.
package human

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible spells out whatever could move the cursor, reorder text or hide it:
// control bytes, invalid UTF-8 and invisible characters. The result is one line.
func Visible(text string) string {
	if !strings.ContainsFunc(text, needsSpelling) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case !needsSpelling(r) || (r == utf8.RuneError && size > 1):
			out.WriteString(text[:size])
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}

// VisibleLines is Visible for running text: it keeps newlines and tabs.
func VisibleLines(text string) string {
	var out strings.Builder
	for {
		i := strings.IndexAny(text, "\n\t")
		if i < 0 {
			return out.String() + Visible(text)
		}
		out.WriteString(Visible(text[:i]))
		out.WriteByte(text[i])
		text = text[i+1:]
	}
}

func needsSpelling(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Tilde shortens a path below home to start with ~.
func Tilde(path, home string) string {
	if rest, ok := strings.CutPrefix(path, home); ok && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

// ShellWord quotes text so that sh, zsh and fish all read it as one literal word.
func ShellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:,+@", r)
	}
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	// Inside single quotes fish still reads a backslash as an escape.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}
