package syntax

import "strings"

// maxDepth bounds the nesting that is followed, and with it the stack.
const maxDepth = 32

// Span is a range of byte offsets.
type Span struct{ Start, End int }

// In returns the span's part of text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Command is one simple command, without its redirections.
type Command struct {
	Words     []Span // as written, with their quotes; valid during the visit only
	Captured  bool   // inside a substitution or an array, or part of a pipeline
	Commented bool   // read from the text of a comment
}

// Layout says what surrounds each byte of a text.
type Layout struct {
	// Statements are the logical lines, in order: each with its continuations and
	// here-documents, and without comments. A comment's text is a statement too.
	Statements []Span
	Quotes     []QuoteChange
	// TooDeep says that some nesting was not followed, so that the rest may be misread.
	TooDeep bool
}

// Walk calls visit for each command of a text, including those commented out.
func Walk(text string, format Format, visit func(Command)) Layout {
	l := lexer{text: text, format: format, visit: visit, pos: AfterBOM(text)}
	l.commands(0)
	return l.layout
}

// AfterBOM returns the offset after a UTF-8 byte order mark, or 0.
func AfterBOM(text string) int { return len(text) - len(strings.TrimPrefix(text, "\ufeff")) }

// LineEnd returns the offset of the first \r or \n from an offset on, or the text's length.
func LineEnd(text string, at int) int {
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		at++
	}
	return at
}

type lexer struct {
	text      string // cut short while a comment is read
	pos       int
	format    Format
	visit     func(Command)
	layout    Layout
	words     []Span   // of the open commands, innermost last
	heredocs  []string // delimiters whose bodies start on the next line
	depth     int
	commented bool
}

// commands reads up to and including closer, or to the end if that is 0.
func (l *lexer) commands(closer byte) {
	base, groups := len(l.words), 0
	statement := Span{-1, -1}
	piped, continues := false, false
	endCommand := func(intoPipe bool) {
		if len(l.words) > base {
			l.visit(Command{l.words[base:], closer != 0 || piped || intoPipe, l.commented})
			l.words, piped = l.words[:base], false
		}
		piped = piped || intoPipe
	}
	endStatement := func() {
		if statement.Start >= 0 && closer == 0 {
			l.layout.Statements = append(l.layout.Statements, statement)
		}
		statement.Start = -1
	}
	for l.pos < len(l.text) {
		start := l.pos
		switch c := l.text[start]; {
		case c == ' ' || c == '\t':
			l.pos++
			continue
		case c == '\\' && l.skipContinuation():
			continue
		case c == '\n' || c == '\r':
			endCommand(false)
			l.pos++
			if len(l.heredocs) > 0 {
				l.heredocBodies()
				statement.End = l.pos
			}
			if !continues {
				endStatement()
			}
			continue
		case c == '#':
			endCommand(false)
			open := continues || len(l.heredocs) > 0
			if !open {
				endStatement()
			}
			l.comment(open || closer != 0)
			continue
		case c == closer && (groups == 0 || c == '`'):
			endCommand(false)
			l.pos++
			return
		case c == '<' || c == '>':
			l.redirection()
		case c == '(' && l.format != Fish && l.peek(1) == '(':
			l.balanced('(', ')') // arithmetic, where << starts no here-document
		case c == ';' || c == '&' || c == '|' || c == ')' || (c == '(' && l.format != Fish):
			doubled := (c == '&' || c == '|') && l.peek(1) == c
			endCommand(c == '|' && !doubled)
			l.pos++
			if doubled {
				l.pos++
			} else if c == '(' {
				groups++
			} else if c == ')' && groups > 0 {
				groups--
			}
		default:
			l.word(closer)
			l.words = append(l.words, Span{start, l.pos})
		}
		if statement.Start < 0 {
			statement.Start = start
		}
		statement.End = l.pos
		// After |, || or && the statement goes on past a line's end.
		continues = l.text[start] == '|' || (l.text[start] == '&' && l.pos-start == len("&&"))
	}
	endCommand(false)
	endStatement()
}

func (l *lexer) peek(ahead int) byte {
	if l.pos+ahead < len(l.text) {
		return l.text[l.pos+ahead]
	}
	return 0
}

func (l *lexer) skipContinuation() bool {
	switch {
	case l.peek(1) == '\r' && l.peek(2) == '\n':
		l.pos += 3
	case l.peek(1) == '\n':
		l.pos += 2
	default:
		return false
	}
	return true
}

// comment reads a comment as commands, so that no quote in it outlasts its line.
func (l *lexer) comment(inStatement bool) {
	for l.peek(0) == '#' {
		l.pos++
	}
	if l.commented {
		return
	}
	text, heredocs, statements := l.text, l.heredocs, len(l.layout.Statements)
	l.text, l.heredocs, l.commented = text[:LineEnd(text, l.pos)], nil, true
	l.commands(0)
	l.text, l.heredocs, l.commented = text, heredocs, false
	if inStatement {
		l.layout.Statements = l.layout.Statements[:statements]
	}
}

func (l *lexer) redirection() {
	start := l.pos
	for l.peek(0) == '<' || l.peek(0) == '>' {
		l.pos++
	}
	heredoc := l.text[start:l.pos] == "<<" && l.format != Fish
	if c := l.peek(0); c == '(' && l.format != Fish {
		l.substitution(1, ')', Bare)
		return
	} else if c == '&' || c == '|' || (c == '-' && heredoc) {
		l.pos++
	}
	for l.peek(0) == ' ' || l.peek(0) == '\t' {
		l.pos++
	}
	start = l.pos
	l.word('`')
	if heredoc && l.pos > start {
		l.heredocs = append(l.heredocs, l.text[start:l.pos])
	}
}

func (l *lexer) heredocBodies() {
	for _, word := range l.heredocs {
		delimiter := strings.Trim(word, `'"\`)
		if delimiter == word {
			l.enter(Heredoc)
		} else {
			l.enter(Verbatim)
		}
		for ended := false; !ended && l.pos < len(l.text); {
			end := LineEnd(l.text, l.pos)
			ended = strings.TrimSpace(l.text[l.pos:end]) == delimiter
			l.pos = min(end+1, len(l.text))
		}
	}
	l.heredocs = nil
	l.enter(Bare)
}
