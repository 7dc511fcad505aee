package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// A pair is a word that is a secret's name, with what follows it.
type pair struct {
	*wordReader
	word      span
	name      string // the word without leading dashes
	quoted    bool   // the word is a string of its own
	spaced    bool   // a blank follows it
	separator int    // the offset of what comes next
}

func (r *wordReader) newPair(word span, name string) pair {
	p, end := pair{wordReader: r, word: word, name: name}, word.End
	if closing := skipSet(r.Text, end, `\`); isQuote(at(r.Text, word.Start-1)) && isQuote(at(r.Text, closing)) {
		p.quoted, end = true, skipSet(r.Text, closing+1, "]")
	}
	p.separator = skip(r.Text, end, isBlank)
	p.spaced = p.separator > end
	return p
}

// pairAt returns the value after a secret's name, as in `--password=x`, `X-Api-Key: x`, `"token": "x"` or `(setq my-token "x")`.
func (r *wordReader) pairAt(word span, name string) (Finding, bool) {
	if at(r.Text, word.Start-1) == '$' && !r.isCode() {
		return Finding{}, false
	}
	p := r.newPair(word, name)
	value, ok := p.readValue()
	if !ok || !isSecret(name, value.In(r.Text)) || r.isComputed(value) {
		return Finding{}, false
	}
	f := namedValue(name, value)
	f.IsVariable = !p.isFlag() && syntax.IsName(name) && at(r.Text, p.separator) == '='
	f.Lookalike = p.isLookalike(value)
	return f, true
}

func (p pair) readValue() (span, bool) {
	switch separator := at(p.Text, p.separator); {
	case separator == '=':
		return p.afterEquals()
	case separator == ':':
		return p.afterColon()
	case separator == ',' && p.quoted:
		return p.afterComma()
	case p.isFlag() && p.Format == syntax.YAML && strings.HasPrefix(p.Text[skip(p.Text, p.separator, isSpace):], "- "):
		return p.nextItem()
	case p.spaced:
		return p.afterBlank()
	}
	return span{}, false
}

func (p pair) isFlag() bool { return strings.HasPrefix(p.word.In(p.Text), "--") }

// startsLine reports whether the name is that of a setting on a line of its own.
func (p pair) startsLine() bool {
	return p.word.Start == p.lineStart || p.previous == "set" || p.previous == "export"
}

// valueFrom reads what follows an offset and any blanks.
func (p pair) valueFrom(start int) span {
	afterName := *p.wordReader
	if p.quoted && p.quote == p.Text[p.word.Start-1] {
		afterName.quote = 0
	}
	return afterName.valueAt(skip(p.Text, start, isBlank))
}

// mayBeInOtherFormat reports unquoted text in a file that is read as a shell's, as is any file of no known format.
func (p pair) mayBeInOtherFormat(offset int) bool {
	return p.Format == syntax.Shell && p.Layout.QuoteAt(offset) == syntax.Bare
}

// restOfLine is valueFrom for a setting on a line of its own, where a bare value runs to the line's end.
func (p pair) restOfLine(start int) span {
	value := p.valueFrom(start)
	if !p.isString(value) && p.mayBeInOtherFormat(value.Start) {
		value.End = syntax.LineEnd(upTo(p.Text, value.End+maxLooseValue), value.End)
		return trimEnd(p.Text, value)
	}
	return value
}

func (p pair) afterEquals() (span, bool) {
	start := p.separator + 1
	switch {
	case isOneOf(at(p.Text, start), "=~>"), p.previous == "alias":
		return span{}, false
	case p.isFlag() && at(p.Text, start) == '[': // a description in a zsh completion
		return span{}, false
	case p.isCode():
		// A bare word is a variable there, unless it is part of a string or could be no name.
		value := p.valueFrom(start)
		inString := p.quote != 0 && !p.spaced && value.Start == start
		word := value.In(p.Text)
		return value, p.isString(value) || inString || (isToken(word, possibly) && !syntax.IsName(word))
	case p.spaced && (p.startsLine() || p.previous == ""):
		return p.restOfLine(start), true
	case strings.EqualFold(p.name, "authorization"):
		start = skipScheme(p.Text, start)
	}
	return p.valueFrom(start), !p.spaced && !isBlank(at(p.Text, start)) // `TOKEN= command` has no value
}

// afterColon tells a default, a header or a member from a sentence with a colon in it.
func (p pair) afterColon() (span, bool) {
	text, start := p.Text, p.separator+1
	if strings.HasSuffix(text[:p.word.Start], "${") {
		value := p.valueFrom(start + 1)
		if !p.isString(value) {
			value.End = indexFrom(text[:value.End], value.Start, "}")
		}
		return value, isOneOf(at(text, start), "-=")
	}
	if p.startsLine() && isBlank(at(text, start)) && p.mayBeInOtherFormat(start) {
		return p.restOfLine(start), true
	}
	value := p.valueFrom(skipScheme(text, skip(text, start, isBlank)))
	word := value.In(text)
	fillsString := isQuote(at(text, p.word.Start-1)) && isOneOf(at(text, value.End), `"'\`)
	isHeader := strings.EqualFold(p.name, "authorization") || (fillsString && (strings.Contains(p.name, "-") || hasDigit(word)))
	endsInPassword := hasDigit(word) && p.endsLine(value.End)
	return value, isHeader || endsInPassword || p.isString(value) || isToken(word, possibly)
}

// afterComma reads ["--token", "x"] and setenv("TOKEN", "x").
func (p pair) afterComma() (span, bool) {
	value := p.valueFrom(skip(p.Text, p.separator+1, isSpace))
	takesNext := (p.isFlag() && takesValue(p.name)) || strings.HasSuffix(p.previous, "setenv")
	return value, takesNext && p.isString(value) && at(p.Text, value.Start) != '-'
}

// nextItem reads the argument that follows a flag in a YAML list.
func (p pair) nextItem() (span, bool) {
	value := p.valueFrom(skip(p.Text, p.separator, isSpace) + len("-"))
	return value, takesValue(p.name) && at(p.Text, value.Start) != '-'
}

func (p pair) afterBlank() (span, bool) {
	value := p.valueFrom(p.separator)
	switch {
	case p.isFlag():
		return value, takesValue(p.name) && at(p.Text, value.Start) != '-'
	case p.isCode():
		return value, p.isString(value) && (p.quote == 0 || p.quoted)
	case p.name == "password": // as in .netrc
		return value, p.first == "machine" || (p.startsLine() && p.endsLine(value.End))
	}
	return span{}, false
}

// takesValue tells --password from a switch such as --with-token or --password-stdin.
func takesValue(flag string) bool {
	return !hasAnyPrefix(flag, "no-", "with-", "ask-", "show-", "use-") && !strings.HasSuffix(flag, "-stdin")
}

// skipScheme passes the word before the credentials of an Authorization header.
func skipScheme(text string, start int) int {
	end := skip(upTo(text, start+len("bearer")), start, isAlnum)
	if isBlank(at(text, end)) && isAmong(strings.ToLower(text[start:end]), "bearer", "basic", "token", "oauth") {
		return skip(text, end, isBlank)
	}
	return start
}
