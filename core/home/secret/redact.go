package secret

import (
	"bytes"
	"slices"
	"strings"

	"example.com/quarters/core/home/secret/detect"
	"example.com/quarters/core/text/syntax"
)

const shown = "‹masked›"

// Redact returns a text for display, with ‹masked› for each secret in it. Every line keeps its number.
func Redact(name string, data []byte) []byte {
	// A reviewer must see whatever would run.
	values := slices.DeleteFunc(detect.Values(name, data), func(value syntax.Span) bool { return mayRun(string(data[value.Start:value.End])) })
	if len(values) == 0 {
		return data
	}
	return []byte(blot(string(data), values))
}

func mayRun(value string) bool {
	substitutes := strings.Contains(value, "$(") || strings.Contains(value, "`")
	joinsCommands := strings.ContainsAny(value, " \t\n") && strings.ContainsAny(value, "|;&<>")
	return substitutes || joinsCommands
}

// RedactCommand returns a command's words with ‹masked› for each secret in them.
func RedactCommand(words []string) []string {
	redacted := make([]string, len(words))
	for i, secrets := range detect.InCommand(words) {
		redacted[i] = blot(words[i], secrets)
	}
	return redacted
}

// IsRedacted reports whether a text shows ‹masked› in the place of a secret.
func IsRedacted(text string) bool { return strings.Contains(text, shown) }

// blot writes ‹masked› over each line of some parts of a text. They are in order, and may overlap.
func blot(text string, parts []syntax.Span) string {
	var out strings.Builder
	done := 0
	for _, part := range parts {
		if part.Start >= done {
			out.WriteString(text[done:part.Start] + shown)
			done = part.Start
		}
		if part.End > done {
			out.WriteString(strings.Repeat("\n"+shown, strings.Count(text[done:part.End], "\n")))
			done = part.End
		}
	}
	return out.String() + text[done:]
}

// Replaces reports whether a later version of a file has a new secret, and has lost one of the earlier's.
// kept counts the placeholders in the later one, each of which stands for a secret that it still has.
func Replaces(name string, earlier, later []byte, kept int) bool {
	lacking := func(from, in []byte) (count int) {
		for _, value := range detect.Values(name, from) {
			if !bytes.Contains(in, from[value.Start:value.End]) {
				count++
			}
		}
		return count
	}
	return lacking(later, earlier) > 0 && lacking(earlier, later) > kept
}
