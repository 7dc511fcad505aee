package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// wordReader looks at each word of a file, whatever the format, for the secrets in commands, strings and comments.
type wordReader struct {
	*Document
	lineState
	mayBeName    bool // the current word may be a secret's name
	longValueEnd int  // of the last long value that the safety net read
	urlEnd       int  // of the last URL that was searched for a webhook's key
}

// lineState is what has been seen of the current line.
type lineState struct {
	lineStart  int    // after the indentation
	quote      byte   // the quote that is open
	first      string // the line's first word
	previous   string // the word before the current one
	namesMySQL bool   // so -p is followed by a password, with no blank between
}

// readWords returns the secrets that the words give away. On its way it casts the safety net.
func (d *Document) readWords() (found []Finding) {
	text := d.Text
	r := wordReader{Document: d}
	r.lineStart = skip(text, syntax.AfterBOM(text), isBlank)
	for i := 0; i < len(text); {
		if !isWordByte(text[i]) {
			r.follow(i)
			i++
			continue
		}
		word := between(i, skip(text, i, isWordByte))
		i = word.End
		if r.first == "" {
			r.first = word.In(text)
		}
		r.mayBeName = containsSecretWord(word.In(text))
		r.castNet(word)
		if f, ok := r.secretAt(word); ok {
			found = append(appendTokens(found, text, between(word.End, f.Start)), f)
			for ; i < f.End; i++ {
				r.follow(i)
			}
		}
		r.previous = word.In(text)
		if strings.HasPrefix(r.previous, "mysql") || strings.HasPrefix(r.previous, "mariadb") {
			r.namesMySQL = true
		}
	}
	return found
}

// follow keeps track of lines and quotes.
func (r *wordReader) follow(i int) {
	switch c := r.Text[i]; {
	case c == '\n' || c == '\r':
		r.lineState = lineState{lineStart: skip(r.Text, i+1, isBlank)}
	case !isQuote(c) || at(r.Text, i-1) == '\\':
	case c == r.quote:
		r.quote = 0
	case r.quote == 0 && !r.opensNothing(i):
		r.quote = c
	}
}

// opensNothing knows an apostrophe, and the quote that starts a vim comment.
func (r *wordReader) opensNothing(quote int) bool {
	if r.Text[quote] == '\'' {
		return isAlnum(at(r.Text, quote-1)) && isLower(at(r.Text, quote+1)) && !strings.HasPrefix(r.previous, "-")
	}
	return r.Format == syntax.Vim && r.first == ""
}

// secretAt returns the secret that a word is, starts or names.
func (r *wordReader) secretAt(word span) (Finding, bool) {
	text := r.Text
	if token, ok := tokenIn(text, word); ok {
		return byShape.found(token), true
	}
	name := strings.TrimLeft(word.In(text), "-")
	if name == "BEGIN" {
		key, ok := privateKeyAt(text, word.Start)
		return byKeyBlock.found(key), ok
	}
	if strings.HasPrefix(text[word.End:], "://") {
		secret, ok := secretOfURL(text, word.End+len("://"))
		return byURL.found(secret), ok
	}
	if password, ok := passwordOfAddress(text, word); ok {
		return byAddress.found(password), true
	}
	if password, ok := r.loginAfter(word); ok {
		f := byLogin.found(password)
		f.Lookalike = r.isLookalikeLogin(word, password)
		return f, !isOrdinary(password.In(text)) && !r.isComputed(password)
	}
	if !r.mayBeName || strengthOf(name) == harmless {
		return Finding{}, false
	}
	return r.pairAt(word, name)
}

// maxLooseValue bounds a value outside any field, so that the search for its end keeps the pass linear.
const maxLooseValue = 8 << 10

func (r *wordReader) endsLine(i int) bool {
	c := at(r.Text, skip(r.Text, i, isBlank))
	return c == 0 || isSpace(c)
}

// isString reports whether valueAt found a value in quotes.
func (r *wordReader) isString(value span) bool { return isQuote(at(r.Text, value.Start-1)) }

// valueAt returns the inside of the string at an offset, or else the bare word. A string that is not closed is empty.
func (r *wordReader) valueAt(start int) span {
	text := upTo(r.Text, start+maxLooseValue)
	start = min(start, len(text))
	var delimiter string
	switch c := at(text, start); {
	case isQuote(c) && c != r.quote:
		delimiter = text[start : start+1]
	case c == '\\' && isQuote(at(text, start+1)): // a string inside another
		delimiter = text[start : start+2]
	default:
		return between(start, r.bareEnd(text, start))
	}
	start += len(delimiter)
	escapes := delimiter == `"` || !r.Format.HasCommands()
	for i := start; i < len(text); i++ {
		if text[i] == '\n' || (r.quote != 0 && text[i] == r.quote) {
			break
		}
		if strings.HasPrefix(text[i:], delimiter) {
			return between(start, i)
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return between(start, start)
}

// bareEnd returns the end of an unquoted value.
func (r *wordReader) bareEnd(text string, start int) int {
	const shellStops = "\"'`\\;&|<>()"
	stops, escapes := shellStops+",]}", false
	if r.Format.HasCommands() {
		stops, escapes = shellStops, r.Layout.QuoteAt(start) == syntax.Bare
	}
	for i := skip(text, start, isWordByte); i < len(text); i = skip(text, i+1, isWordByte) {
		if escapes && text[i] == '\\' && at(text, i+1) >= ' ' {
			i++
		} else if text[i] <= ' ' || isOneOf(text[i], stops) {
			return i
		}
	}
	return len(text)
}

// isComputed reports whether a value is, or goes on as, a variable, a call or a format verb.
func (r *wordReader) isComputed(value span) bool {
	text := value.In(r.Text)
	isTableOrAlias := !r.isString(value) && !r.Format.HasCommands() && hasAnyPrefix(text, "[", "{", "*", "!")
	isCall := at(r.Text, value.End) == '('
	isVerb := len(text) == len("%s") && text[0] == '%'
	if isTableOrAlias || isCall || isVerb || isReference(text) || text == "$" {
		return true
	}
	literal, expands := literalPart(text, syntax.Shell)
	keptLiteral := at(r.Text, value.Start-1) == '\'' && at(text, 0) != '$'
	return expands && !isMostlyLiteral(text, literal) && !keptLiteral
}
