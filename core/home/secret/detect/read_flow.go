package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// flowReader reads values in brackets and quotes: JSON, with or without comments, TOML's values, and YAML's flow style.
type flowReader struct {
	doc       *Document
	text      string // cut short while a comment is read
	pos       int
	inComment bool
}

// noCloser stands for the bracket that would end the whole text.
const noCloser = 0

func (d *Document) readJSON() {
	r := flowReader{doc: d, text: d.Text, pos: syntax.AfterBOM(d.Text)}
	r.members(nil, "", noCloser)
}

// members reads up to and including closer. Values without a key get name.
func (r *flowReader) members(in *Scope, name string, closer byte) {
	for r.skipFiller(in); r.pos < len(r.text); r.skipFiller(in) {
		switch r.text[r.pos] {
		case '}', ']':
			r.pos++
			if closer != noCloser {
				return
			}
		case '{':
			r.nested(in.newItem(), "", '}')
		case '[':
			r.nested(in.newItem(), name, ']')
		default:
			f := r.scalar(true)
			if next := skip(r.text, r.pos, isSpace); isOneOf(at(r.text, next), ":=") {
				r.pos = skip(r.text, next+1, isSpace)
				r.value(in, f.Value.In(r.text))
			} else if closer == ']' {
				f.Scope, f.Name = in, name
				r.doc.add(f)
			}
		}
	}
}

// value reads the value of a key.
func (r *flowReader) value(in *Scope, name string) {
	switch at(r.text, r.pos) {
	case '{':
		r.nested(in.child(name), "", '}')
	case '[':
		r.nested(in.child(name), name, ']')
	case 0, '}', ']', ',', '#', '\r', '\n':
		// The key has no value.
	default:
		f := r.scalar(false)
		f.Scope, f.Name = in, name
		r.doc.add(f)
	}
}

func (r *flowReader) nested(in *Scope, name string, closer byte) {
	r.pos++
	if in.level() <= maxDepth {
		r.members(in, name, closer)
	}
}

// skipFiller passes commas, space and comments, and reads the keys that are commented out.
func (r *flowReader) skipFiller(in *Scope) {
	for {
		r.pos = skip(r.text, r.pos, func(c byte) bool { return isSpace(c) || c == ',' })
		rest := r.text[r.pos:]
		switch {
		case !isOneOf(at(rest, 0), "#/*") || !hasAnyPrefix(rest, "#", "//", "/*", "*/"):
			return
		case r.inComment:
			r.pos++
		case strings.HasPrefix(rest, "*/"):
			r.pos += len("*/")
		case strings.HasPrefix(rest, "/*"):
			r.comment(in, indexFrom(r.text, r.pos+len("/*"), "*/"))
		default:
			r.comment(in, syntax.LineEnd(r.text, r.pos))
		}
	}
}

func (r *flowReader) comment(in *Scope, end int) {
	text := r.text[:end]
	inner := flowReader{doc: r.doc, text: text, pos: skipSet(text, r.pos, "#/*"), inComment: true}
	inner.members(in, "", noCloser)
	r.pos = end
}

// scalar reads a string, or else at least one byte of a bare word.
func (r *flowReader) scalar(mayBeKey bool) Field {
	if isQuote(r.text[r.pos]) {
		return r.quoted()
	}
	start := r.pos
	r.pos++
	for r.pos < len(r.text) && !r.endsBareWord(mayBeKey) {
		r.pos++
	}
	word := trimEnd(r.text, between(start, r.pos))
	if r.doc.Format == syntax.YAML {
		return Field{Span: word, Value: word, Spelling: YAMLScalar}
	}
	return Field{Span: word, Value: word, Spelling: BareLiteral}
}

// endsBareWord knows that a bare word in YAML may have blanks and colons in it.
func (r *flowReader) endsBareWord(mayBeKey bool) bool {
	isYAML, next := r.doc.Format == syntax.YAML, at(r.text, r.pos+1)
	switch r.text[r.pos] {
	case ',', ']', '}', '\r', '\n':
		return true
	case ':':
		return mayBeKey && (!isYAML || isSpace(next))
	case '=':
		return mayBeKey && !isYAML
	case ' ', '\t':
		return !isYAML || next == '#'
	}
	return false
}

func (r *flowReader) quoted() Field {
	quote, text := r.text[r.pos], r.text
	delimiter := text[r.pos : r.pos+1]
	isTripled := r.doc.Format == syntax.TOML && at(text, r.pos+1) == quote && at(text, r.pos+2) == quote
	if isTripled {
		delimiter = text[r.pos : r.pos+3]
	}
	start := r.pos + len(delimiter)
	end, _ := closingQuote(text, start, delimiter, quote == '"')
	for r.doc.Format == syntax.YAML && quote == '\'' && at(text, end+1) == quote { // '' is one quote
		end = indexFrom(text, end+2, delimiter)
	}
	for isTripled && at(text, end+3) == quote { // """a"""" ends with a quote
		end++
	}
	r.pos = min(end+len(delimiter), len(text))
	return Field{Span: between(start, end), Value: between(start, end), Quote: quote}
}
