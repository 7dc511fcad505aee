package rcfile

import (
	"slices"
	"strings"

	"example.com/quarters/core/text/syntax"
)

// Braces and variables multiply. These bounds keep the work linear in the
// file's size, far above what a real start-up file needs.
const (
	baseBudget    = 1 << 20
	budgetPerByte = 16
	maxWordBytes  = 4096
	maxNesting    = 8
)

// overflow is the value of a word that met a bound. That only matters if the word names a file to load.
const overflow = "\x00"

// A variable holds every value that it may have.
type variable struct {
	values []string
	read   bool
}

// assign keeps earlier values that nothing has read: they are likely to be
// from the other branch of an `if`.
func (r *reader) assign(name string, values []string) {
	if v := r.variables[name]; v != nil && !v.read {
		v.values = append(v.values, values...)
	} else {
		r.variables[name] = &variable{values: slices.Clip(values)}
	}
}

func (r *reader) lookUp(name string) []string {
	if v := r.variables[name]; v != nil && len(v.values) > 0 {
		v.read = true
		return v.values
	}
	switch name {
	case "HOME", "ZDOTDIR":
		return []string{"~"}
	case "XDG_CONFIG_HOME":
		return []string{"~/.config"}
	case "XDG_DATA_HOME":
		return []string{"~/.local/share"}
	case "__fish_config_dir":
		return []string{"~/.config/fish"}
	}
	return nil
}

func (r *reader) expandAll(words []syntax.Span) (values []string) {
	for _, word := range words {
		values = append(values, r.expand(word.In(r.text), 0)...)
	}
	return values
}

func (r *reader) expandArray(items string) (values []string) {
	syntax.Walk(items, r.format, func(c syntax.Command) {
		for _, word := range c.Words {
			if !c.Commented && !c.Captured {
				values = append(values, r.expand(word.In(items), 0)...)
			}
		}
	})
	return values
}

// expand returns what a word can stand for, with "~" for the home, or nothing
// when only running the file would tell.
func (r *reader) expand(word string, nesting int) []string {
	if len(word) > maxWordBytes || nesting > maxNesting {
		return []string{overflow}
	}
	values := []string{""}
	for quoted := false; word != "" && len(values) > 0; {
		var parts []string
		switch c := word[0]; {
		case c == '"':
			quoted, word = !quoted, word[1:]
			continue
		case c == '\'' && !quoted:
			text, rest, _ := strings.Cut(word[1:], "'")
			parts, word = []string{text}, rest
		case c == '\\' && len(word) > 1:
			parts, word = []string{word[1:2]}, word[2:]
		case c == '$' || c == '`' || (c == '(' && !quoted):
			parts, word = r.substitute(word, nesting)
		case c == '{' && !quoted:
			parts, word = r.alternatives(word, nesting)
		default:
			n := 1 + strings.IndexAny(word[1:]+`"`, "\"'\\$`({")
			parts, word = []string{word[:n]}, word[n:]
		}
		values = r.combine(values, parts)
	}
	return values
}

func (r *reader) combine(heads, tails []string) (joined []string) {
	for _, head := range heads {
		for _, tail := range tails {
			r.budget -= 1 + len(head) + len(tail)
			if r.budget < 0 || head == overflow || tail == overflow {
				return []string{overflow}
			}
			if len(head)+len(tail) <= maxWordBytes { // no path is longer
				joined = append(joined, head+tail)
			}
		}
	}
	return joined
}

// ownDirectory lists the usual ways in which a file names its own directory.
var ownDirectory = [...]string{
	"${0:h}", "${0:a:h}", "${0:A:h}", "${BASH_SOURCE%/*}", "${BASH_SOURCE[0]%/*}",
	`$(dirname $0)`, `$(dirname "$0")`, `$(dirname "${BASH_SOURCE[0]}")`,
	"(status dirname)", "(dirname (status filename))", "(dirname (status -f))",
}

// substitute expands the variable that word starts with, and returns the rest.
func (r *reader) substitute(word string, nesting int) (values []string, rest string) {
	for _, spelling := range ownDirectory {
		if rest, ok := strings.CutPrefix(word, spelling); ok {
			return []string{r.dir}, rest
		}
	}
	if word[0] == '(' && r.format == syntax.Shell && !strings.Contains(word, "|") && strings.HasSuffix(word, ")") {
		return []string{""}, "" // zsh's glob qualifiers, such as (N)
	}
	if word[0] != '$' {
		return nil, ""
	}
	if !strings.HasPrefix(word, "${") {
		n := 1 + syntax.NameLength(word[1:])
		return r.lookUp(word[1:n]), word[n:]
	}
	inside, rest := braced(word[1:])
	name := inside[:syntax.NameLength(inside)]
	operation := strings.TrimPrefix(inside[len(name):], ":")
	switch {
	case operation == "" || operation == "[@]":
		values = r.lookUp(name)
	case operation[0] == '-' || operation[0] == '=':
		if r.variables[name] != nil {
			values = r.lookUp(name)
		}
		if values == nil {
			values = r.expand(operation[1:], nesting+1)
		}
		if operation[0] == '=' {
			r.assign(name, values)
		}
	}
	return values, rest
}

// alternatives expands the {a,b} that word starts with, and returns the rest.
func (r *reader) alternatives(word string, nesting int) (values []string, rest string) {
	inside, rest := braced(word)
	open, start := 0, 0
	for i, c := range []byte(inside + ",") {
		if c == '{' {
			open++
		} else if c == '}' {
			open--
		} else if c == ',' && open == 0 {
			values, start = append(values, r.expand(inside[start:i], nesting+1)...), i+1
		}
	}
	return values, rest
}

// braced splits text at the brace that closes its first byte.
func braced(text string) (inside, rest string) {
	open := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			open++
		case '}':
			open--
			if open == 0 {
				return text[1:i], text[i+1:]
			}
		}
	}
	return text[1:], ""
}
