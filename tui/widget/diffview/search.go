package diffview

import (
	"strings"
	"unicode/utf8"

	"example.com/quarters/core/text/linediff"
)

type search struct {
	text  string
	from  int // the row that was on top when the search began
	at    int // the row of the current match, or -1
	found bool
}

// Search finds text from where the search began, in any case. Empty text ends the search.
func (m *Model) Search(text string) {
	if m.search.text == "" {
		m.search.from = m.top.row
	}
	m.search.text, m.search.at = strings.ToLower(text), m.search.from-1
	m.NextMatch(1)
}

// Searching reports whether there is a search.
func (m *Model) Searching() bool { return m.search.text != "" }

// NextMatch scrolls to the next match, or to the one before, around the ends.
func (m *Model) NextMatch(by int) {
	rows := m.rows()
	m.search.found = false
	for step := 1; step <= len(rows) && m.Searching(); step++ {
		at := (m.search.at + step*by + 2*len(rows)) % len(rows)
		if len(m.matches(rows[at].left))+len(m.matches(rows[at].right)) == 0 {
			continue
		}
		m.search.at, m.search.found = at, true
		if at < m.top.row || at >= m.bottom().row {
			m.top = m.walk(position{row: at}, -m.room.Height/3)
		}
		if rows[at].hunk > 0 {
			m.current = int(rows[at].hunk)
		}
		m.clampScroll()
		return
	}
}

// matches lists the matches that start in a piece.
func (m *Model) matches(p piece) (spans []linediff.Span) {
	if p.line == nil || !m.Searching() {
		return nil
	}
	text := p.line.Text[p.from:min(p.to+len(m.search.text)-1, len(p.line.Text))]
	folded := fold(text)
	for at := 0; ; {
		i := strings.Index(folded[at:], m.search.text)
		if i < 0 {
			return spans
		}
		at += i + len(m.search.text)
		spans = append(spans, linediff.Span{Start: p.from + at - len(m.search.text), End: p.from + at})
	}
}

// fold lowers the case without moving any offset.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	folded := []byte(text)
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRuneInString(text[at:])
		if lower := strings.ToLower(text[at : at+size]); len(lower) == size {
			copy(folded[at:], lower)
		}
		at += size
	}
	return string(folded)
}
