package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// A block is an open YAML mapping or list item, and the column that opened it.
type block struct {
	outer  *block
	column int
	scope  *Scope
}

func (d *Document) readYAML() {
	text := d.Text
	// Comments open blocks that live keys are not in.
	live := &block{column: -1}
	commented := live
	for pos := syntax.AfterBOM(text); pos < len(text); pos = syntax.LineEnd(text, pos) {
		pos = skip(text, pos, isSpace)
		column := indentOf(text, pos)
		if at(text, pos) == '#' {
			body := skipSet(text, pos, "# \t")
			column += max(0, indentOf(text, body)-1)
			r := flowReader{doc: d, text: text[:syntax.LineEnd(text, body)], pos: body, inComment: true}
			commented = r.yamlLine(commented, column)
		} else {
			r := flowReader{doc: d, text: text, pos: pos}
			live = r.yamlLine(live, column)
			commented, pos = live, r.pos
		}
	}
}

// yamlLine reads the entry that starts at a column, and returns the open block after it.
func (r *flowReader) yamlLine(open *block, column int) *block {
	start, before := r.pos, open
	for r.closes(open, column) {
		open = open.outer
	}
	for r.atDash() && open.scope.level() < maxDepth {
		open = &block{outer: open, column: column + r.pos - start, scope: open.scope.newItem()}
		r.pos = skip(r.text, r.pos+1, isBlank)
	}
	column += r.pos - start
	name, hasKey := r.yamlKey()
	for isOneOf(at(r.text, r.pos), "&!") { // anchors and tags
		r.pos = skip(r.text, skipTo(r.text, r.pos, isSpace), isBlank)
	}
	isEmpty := r.pos == len(r.text) || isSpace(r.text[r.pos]) || r.text[r.pos] == '#'
	switch {
	case hasKey && isEmpty && open.scope.level() < maxDepth:
		return &block{outer: open, column: column, scope: open.scope.child(name)}
	case isEmpty:
	case hasKey:
		r.yamlValue(open.scope, name, column)
	case r.inComment && r.pos == start:
		return before // prose
	case open.scope == nil:
		r.yamlValue(nil, "", len(r.text))
	default: // a list's item, or a value on the line below its key
		owner := open.scope
		if owner.isItem && owner.Parent != nil {
			owner = owner.Parent
		}
		r.yamlValue(owner.Parent, owner.Name, open.column)
	}
	return open
}

// closes reports whether an entry at a column ends a block. A list may stand at the column of its key.
func (r *flowReader) closes(open *block, column int) bool {
	if open.column == column {
		return open.scope.isItem || !r.atDash()
	}
	return open.column > column
}

func (r *flowReader) atDash() bool {
	return at(r.text, r.pos) == '-' && (r.pos+1 == len(r.text) || isSpace(r.text[r.pos+1]))
}

// yamlKey reads `key:` if the line has one.
func (r *flowReader) yamlKey() (string, bool) {
	line := r.text[:syntax.LineEnd(r.text, r.pos)]
	i := r.pos
	if c := at(line, i); isQuote(c) {
		i, _ = closingQuote(line, i+1, string(c), c == '"')
	} else if c == '{' || c == '[' {
		return "", false
	}
	for ; i < len(line); i++ {
		if line[i] == '#' && isBlank(at(line, i-1)) {
			break
		}
		if line[i] == ':' && (i+1 == len(line) || isBlank(line[i+1])) {
			name := strings.Trim(line[r.pos:i], " \t\"'")
			r.pos = skip(line, i+1, isBlank)
			return name, true
		}
	}
	return "", false
}

// yamlValue reads a value, with the lines below that are indented past column.
func (r *flowReader) yamlValue(in *Scope, name string, column int) {
	first := r.text[r.pos]
	if first == '*' {
		return // an alias
	}
	if isQuote(first) || first == '{' || first == '[' {
		r.value(in, name)
		return
	}
	isBlock := first == '|' || first == '>'
	firstLineEnd := syntax.LineEnd(r.text, r.pos)
	all := between(r.pos, firstLineEnd)
	for {
		next := skip(r.text, all.End, isSpace)
		if next == len(r.text) || indentOf(r.text, next) <= column || (r.text[next] == '#' && !isBlock) {
			break
		}
		all.End = syntax.LineEnd(r.text, next)
	}
	r.pos = all.End
	if comment := strings.Index(all.In(r.text), " #"); comment >= 0 && !isBlock {
		all.End = all.Start + comment
	}
	all = trimEnd(r.text, all)
	value := all
	if isBlock {
		value.Start = min(skip(r.text, firstLineEnd, isSpace), all.End)
	}
	r.doc.add(Field{Span: all, Value: value, Name: name, Scope: in, Spelling: YAMLScalar})
}
