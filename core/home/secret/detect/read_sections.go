package detect

import (
	"strings"

	"example.com/quarters/core/text/syntax"
)

// sectionReader reads the formats made of [section] and `key = value` lines.
type sectionReader struct {
	*Document
	live *Scope
	// commented is the section of commented-out keys: a commented-out header starts one that live keys are not in.
	commented *Scope
	// unclosed has each kind of quote for which a search has reached the end, so that no other need try.
	unclosed string
}

func (d *Document) readSections() {
	r := sectionReader{Document: d}
	for pos := syntax.AfterBOM(d.Text); pos < len(d.Text); pos = syntax.LineEnd(d.Text, pos) {
		pos = skip(d.Text, pos, isSpace)
		if body := skipSet(d.Text, pos, "#; \t"); body > pos {
			pos = r.line(d.Text[:syntax.LineEnd(d.Text, body)], body, true)
		} else {
			pos = r.line(d.Text, pos, false)
		}
	}
}

// line reads the header or entry at pos, within text, and returns its end.
func (r *sectionReader) line(text string, pos int, inComment bool) int {
	end := syntax.LineEnd(text, pos)
	if at(text, pos) == '[' && r.Format != syntax.Dotenv {
		pos = r.header(text[:end], pos, inComment)
	}
	separators := "="
	if r.Format == syntax.INI {
		separators = "=:"
	}
	nameLength := strings.IndexAny(text[pos:end], separators)
	if nameLength < 0 {
		return end
	}
	f := Field{Name: strings.Trim(text[pos:pos+nameLength], " \t\"'"), Scope: r.live}
	if inComment {
		f.Scope = r.commented
	}
	format := r.Format
	if name, ok := strings.CutPrefix(f.Name, "export "); ok { // some .conf files are for a shell
		f.Name, format = strings.TrimSpace(name), syntax.Dotenv
	}
	if inComment && hasAny(f.Name, isBlank) {
		return end // prose
	}
	start := skip(text, pos+nameLength+1, isBlank)
	switch format {
	case syntax.TOML:
		flow := flowReader{doc: r.Document, text: text, pos: start, inComment: inComment}
		flow.value(f.Scope, f.Name)
		return flow.pos
	case syntax.Dotenv:
		// Shells load these files too, so the value is masked as for them.
		value := r.dotenvValue(text, between(start, end), inComment)
		r.addVariable(f.Name, value, false)
		return value.End
	case syntax.INI:
		f.Span = iniValue(text, between(start, end), indentOf(text, pos))
	default:
		f.Span = gitValue(text, start)
	}
	if isOneString(f.In(text)) {
		f.Quote, f.Span = text[f.Start], between(f.Start+1, f.End-1)
	}
	f.Value = f.Span
	r.add(f)
	return f.End
}

func isOneString(value string) bool {
	return len(value) >= 2 && isQuote(value[0]) && indexFrom(value, 1, value[:1]) == len(value)-1
}

func (r *sectionReader) header(line string, pos int, inComment bool) int {
	end := pos
	for quoted := false; end < len(line) && (quoted || line[end] != ']'); end++ {
		if line[end] == '"' {
			quoted = !quoted
		}
	}
	r.commented = &Scope{Name: strings.Trim(line[pos:end], "[ \t"), depth: 1, isItem: at(line, pos+1) == '['}
	if !inComment {
		r.live = r.commented
	}
	return skipSet(line, end, "] \t")
}

// indentOf counts the blanks before pos.
func indentOf(text string, pos int) int { return pos - len(strings.TrimRight(text[:pos], " \t")) }

// iniValue takes in the lines below that are indented deeper and are no entry.
// A # is part of the value, as it is for Python's configparser.
func iniValue(text string, value span, indent int) span {
	for {
		next := skip(text, value.End, isSpace)
		end := syntax.LineEnd(text, next)
		line := strings.TrimRight(text[next:end], "= \t") // base64 may end in an equals sign
		if next == end || indentOf(text, next) <= indent || strings.ContainsAny(line, "=:[#;") {
			return trimEnd(text, value)
		}
		if value.Start == value.End {
			value.Start = next
		}
		value.End = end
	}
}

// gitValue reads up to a comment or the line's end, past quotes and continuations.
func gitValue(text string, start int) span {
	end, quoted := start, false
	for ; end < len(text) && text[end] != '\n' && text[end] != '\r'; end++ {
		if !quoted && isOneOf(text[end], "#;") && isBlank(text[end-1]) {
			break
		}
		switch {
		case text[end] == '"':
			quoted = !quoted
		case strings.HasPrefix(text[end:], "\\\r"):
			end += len("\r\n")
		case text[end] == '\\':
			end++
		}
	}
	return trimEnd(text, between(start, min(end, len(text))))
}

// dotenvValue reads a value that is quoted, perhaps over several lines, or else takes the rest of the line up to a comment.
func (r *sectionReader) dotenvValue(text string, value span, inComment bool) span {
	unquoted := value.Start
	if quote := at(text, value.Start); isQuote(quote) && !isOneOf(quote, r.unclosed) {
		end, closed := closingQuote(text, value.Start+1, string(quote), quote == '"')
		switch {
		case closed && isOneOf(at(text, end+1), " \t;"):
			return between(value.Start, end+1)
		case closed:
			unquoted, value.End = end+1, syntax.LineEnd(text, end)
		case !inComment:
			r.unclosed += string(quote)
		}
	}
	for i := unquoted; i < value.End; i++ {
		if text[i] == '#' && isBlank(text[i-1]) {
			value.End = i
		}
	}
	return trimEnd(text, value)
}
