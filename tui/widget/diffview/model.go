package diffview

import (
	"maps"
	"slices"
	"sort"

	"example.com/quarters/tui/widget"
)

// twoColumnsFrom is the narrowest pane that shows old and new side by side unasked.
const twoColumnsFrom = 120

// Model is a window over a document, with a current hunk and the hunks that are picked.
type Model struct {
	doc     *Document
	room    widget.Size
	columns int  // 0 for one, 1 for two
	flipped bool // the user wants the other layout
	top     position
	current int // hunk, from 1
	picked  map[int]bool
	search  search
	// read is the furthest row whose end has been on screen.
	read int
}

// position is one line on screen: a row, and how many of its wrapped lines are above.
type position struct{ row, line int }

func (p position) before(q position) bool {
	return p.row < q.row || (p.row == q.row && p.line < q.line)
}

// Show starts at the top of a document, unless it shows already.
func (m *Model) Show(doc *Document, room widget.Size) {
	if doc != m.doc {
		*m = Model{doc: doc, flipped: m.flipped, current: min(1, doc.hunks), picked: map[int]bool{}, read: -1}
	}
	columns := 0
	// A file that only gains or only loses lines would leave one column empty.
	if wide := room.Width >= twoColumnsFrom && doc.added && doc.removed; wide != m.flipped {
		columns = 1
	}
	if room == m.room && columns == m.columns {
		return
	}
	m.room, m.top.line = room, 0
	if columns != m.columns {
		whole := m.ReadAll()
		m.columns, m.top, m.read, m.search.at = columns, position{}, -1, -1
		if whole {
			m.read = len(m.rows()) - 1
		}
		if m.current > 1 {
			m.top.row = m.layout().hunks[m.current-1]
		}
	}
	m.clampScroll()
}

// Follow is Show for a later version of the document that shows. It keeps the place.
func (m *Model) Follow(doc *Document, room widget.Size) {
	was := *m
	m.Show(doc, room)
	if doc != was.doc && m.columns == was.columns && len(m.rows()) > 0 {
		m.top = position{row: min(was.top.row, len(m.rows())-1)}
		m.clampScroll()
	}
}

// Flip changes between one column and two, at the next Show.
func (m *Model) Flip() { m.flipped = !m.flipped }

func (m *Model) layout() *layout { return &m.doc.layouts[m.columns] }
func (m *Model) rows() []row     { return m.layout().rows }

// walk moves a position by some lines, as far as the document goes.
func (m *Model) walk(p position, lines int) position {
	if len(m.rows()) == 0 {
		return position{}
	}
	for p.line += lines; p.line < 0 && p.row > 0; p.line += len(m.lay(p.row)) {
		p.row--
	}
	for p.line = max(p.line, 0); ; p.row++ {
		height := len(m.lay(p.row))
		if p.line < height || p.row == len(m.rows())-1 {
			return position{p.row, min(p.line, height-1)}
		}
		p.line -= height
	}
}

func (m *Model) end() position {
	const beyond = 1 << 20
	return m.walk(position{len(m.rows()) - 1, beyond}, 0)
}

func (m *Model) bottom() position { return m.walk(m.top, m.room.Height-1) }

// clampScroll leaves no room empty below the end, and keeps the current hunk among those on screen.
func (m *Model) clampScroll() {
	bottom := m.bottom()
	if bottom == m.end() {
		m.top = m.walk(bottom, 1-m.room.Height)
	}
	if m.current > 0 {
		m.current = max(min(max(m.current, m.hunkAt(m.top.row)), m.hunkAt(bottom.row)), 1)
	}
}

// hunkAt is the last hunk that starts at or above a row.
func (m *Model) hunkAt(row int) int { return sort.SearchInts(m.layout().hunks, row+1) }

// Move scrolls. Where there is no further to scroll, a step goes to the next hunk on screen.
func (m *Model) Move(lines int) {
	before := m.top
	m.top = m.walk(m.top, lines)
	m.clampScroll()
	if m.top == before && lines != 0 {
		m.NextHunk(max(min(lines, 1), -1))
	}
}

// Page is how far a page key scrolls.
func (m *Model) Page() int { return max(m.room.Height-1, 1) }

// Jump scrolls to the top or the end.
func (m *Model) Jump(toEnd bool) {
	m.top, m.current = (position{}), min(1, m.doc.hunks)
	if toEnd {
		m.top, m.current = m.end(), m.doc.hunks
	}
	m.clampScroll()
}

// NextHunk makes a later or an earlier hunk the current one, and scrolls if it is not all on screen.
func (m *Model) NextHunk(by int) {
	next := m.current + by
	if next < 1 || next > m.doc.hunks {
		return
	}
	m.current = next
	if start := (position{row: m.layout().hunks[next-1]}); start.before(m.top) || m.bottom().row < m.lastRowOf(next) {
		m.top = start
	}
	m.clampScroll()
}

func (m *Model) lastRowOf(hunk int) int {
	if hunk < m.doc.hunks {
		return m.layout().hunks[hunk] - 1
	}
	start, rows := m.layout().hunks[hunk-1], m.rows()
	return start + sort.Search(len(rows)-start, func(i int) bool { return rows[start+i].hunk == 0 }) - 1
}

// Hunks counts the hunks that can be picked.
func (m *Model) Hunks() int { return m.doc.hunks }

// Pick marks the current hunk, or unmarks it, and goes on to the next.
func (m *Model) Pick() {
	if m.picked[m.current] {
		delete(m.picked, m.current)
		return
	}
	m.picked[m.current] = true
	if m.read >= m.lastRowOf(m.current) {
		m.NextHunk(1)
	}
}

// Picked lists the marked hunks in order.
func (m *Model) Picked() []int { return slices.Sorted(maps.Keys(m.picked)) }

// Unpick unmarks every hunk.
func (m *Model) Unpick() { clear(m.picked) }

// Seen records that the window is on screen.
func (m *Model) Seen() {
	bottom := m.bottom()
	if len(m.rows()) > 0 && bottom.line < len(m.lay(bottom.row))-1 {
		bottom.row--
	}
	m.read = max(m.read, bottom.row)
}

// ReadAll reports whether the end of the last hunk has been on screen.
func (m *Model) ReadAll() bool { return m.ReadTo(m.doc.hunks) }

// ReadTo reports whether the end of a hunk has been on screen.
func (m *Model) ReadTo(hunk int) bool {
	return m.read >= 0 && (hunk == 0 || m.read >= m.lastRowOf(hunk))
}
