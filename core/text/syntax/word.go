package syntax

import "sort"

// Quote is the kind of quoting in force at some place.
type Quote byte

// The kinds of quoting.
const (
	Bare     Quote = iota
	Double         // "…"
	Single         // '…'
	Escaped        // $'…'
	Heredoc        // a here-document that expands variables
	Verbatim       // one that does not
)

// QuoteChange says which quoting holds from an offset on.
type QuoteChange struct {
	At    int
	Quote Quote
}

// QuoteAt returns the quoting in force at an offset.
func (l Layout) QuoteAt(at int) Quote {
	if i := sort.Search(len(l.Quotes), func(i int) bool { return l.Quotes[i].At > at }); i > 0 {
		return l.Quotes[i-1].Quote
	}
	return Bare
}

// StatementAt returns the statement that holds an offset.
func (l Layout) StatementAt(at int) (Span, bool) {
	if i := sort.Search(len(l.Statements), func(i int) bool { return l.Statements[i].End > at }); i < len(l.Statements) {
		return l.Statements[i], l.Statements[i].Start <= at
	}
	return Span{}, false
}

func (l *lexer) enter(quote Quote) {
	l.layout.Quotes = append(l.layout.Quotes, QuoteChange{l.pos, quote})
}

func (l *lexer) skip(n int) { l.pos = min(l.pos+n, len(l.text)) }

// word reads one word. closer ends the substitution that it is in.
func (l *lexer) word(closer byte) {
	for start := l.pos; l.pos < len(l.text); {
		switch c := l.text[l.pos]; c {
		case ' ', '\t', '\n', '\r', ';', '&', '|', '<', '>', ')':
			return
		case '(':
			switch {
			case l.format == Fish, l.pos > start && l.text[l.pos-1] == '=': // or an array
				l.substitution(1, ')', Bare)
			case l.pos == start || l.peek(1) == ')':
				return // a function
			default:
				l.balanced('(', ')') // a glob's pattern or qualifiers
			}
		case '`', '\\', '\'', '"', '$':
			if c == closer {
				return
			}
			l.special(Bare)
		default:
			l.pos++
		}
	}
}

// special reads the escape, string or expansion that starts here, or else one byte.
func (l *lexer) special(in Quote) {
	switch c, next := l.peek(0), l.peek(1); {
	case c == '\\':
		if !l.skipContinuation() {
			l.skip(2)
		}
	case c == '\'' && in == Bare:
		l.singleQuoted(Single)
	case c == '$' && next == '\'' && in == Bare && l.format == Shell:
		l.pos++
		l.singleQuoted(Escaped)
	case l.depth >= maxDepth:
		l.layout.TooDeep = true
		l.pos++
	case c == '"':
		l.doubleQuoted(in)
	case c == '`' && l.format != Fish:
		l.substitution(1, '`', in)
	case c == '$' && next == '(' && l.peek(2) == '(':
		l.pos++
		l.balanced('(', ')')
	case c == '$' && next == '(':
		l.substitution(2, ')', in)
	case c == '$' && next == '{':
		l.parameter(in)
	default:
		l.pos++
	}
}

func (l *lexer) singleQuoted(quote Quote) {
	l.pos++
	l.enter(quote)
	for l.pos < len(l.text) && l.text[l.pos] != '\'' {
		if l.text[l.pos] == '\\' && (quote == Escaped || l.format == Fish) {
			l.pos++
		}
		l.skip(1)
	}
	l.skip(1)
	l.enter(Bare)
}

func (l *lexer) doubleQuoted(outer Quote) {
	l.pos++
	l.enter(Double)
	l.until('"', Double)
	l.enter(outer)
}

func (l *lexer) parameter(in Quote) {
	l.pos += 2
	l.until('}', in)
}

func (l *lexer) until(closer byte, in Quote) {
	l.depth++
	for l.pos < len(l.text) && l.text[l.pos] != closer {
		if c := l.text[l.pos]; c == '\\' || c == '$' || c == '`' || c == '"' || c == '\'' {
			l.special(in)
		} else {
			l.pos++
		}
	}
	l.depth--
	l.skip(1)
}

func (l *lexer) substitution(opener int, closer byte, outer Quote) {
	l.pos += opener
	if l.depth >= maxDepth {
		l.layout.TooDeep = true
		return
	}
	l.depth++
	l.enter(Bare)
	l.commands(closer)
	l.enter(outer)
	l.depth--
}

// balanced reads a bracketed part. It stops at the end of the line, so that a
// misread bracket spoils no more than that.
func (l *lexer) balanced(opener, closer byte) {
	for open := 0; l.pos < len(l.text) && l.text[l.pos] != '\n'; {
		if c := l.text[l.pos]; c == opener {
			open++
		} else if c == closer {
			open--
		}
		l.special(Bare)
		if open == 0 {
			return
		}
	}
}
