package widget

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/tui/theme"
)

// List is a cursor and a window over rows that it never looks at, so their number costs nothing.
type List struct {
	Cursor             int
	top, count, height int
}

// Resize sets how many rows there are and how many fit.
func (l *List) Resize(count, height int) {
	l.count, l.height = count, max(height, 1)
	l.Move(0)
}

// Move moves the cursor, and keeps it in the window with a row to spare.
func (l *List) Move(rows int) {
	l.Cursor = max(min(l.Cursor+rows, l.count-1), 0)
	spare := min(1, (l.height-1)/2)
	l.top = min(max(l.top, l.Cursor+spare-l.height+1), l.Cursor-spare)
	l.top = max(min(l.top, l.count-l.height), 0)
}

// Page is how many rows fit.
func (l *List) Page() int { return l.height }

// Jump goes to the first or the last row.
func (l *List) Jump(toEnd bool) {
	l.Cursor = 0
	if toEnd {
		l.Cursor = l.count
	}
	l.Move(0)
}

// Click selects the row on that line of the window, if there is one.
func (l *List) Click(line int) {
	if from, to := l.Window(); line >= 0 && from+line < to {
		l.Cursor = from + line
	}
}

// Window is the range of rows that show.
func (l *List) Window() (from, to int) { return l.top, min(l.top+l.height, l.count) }

// Position says where the cursor is, as "3/12".
func (l *List) Position() string {
	if l.count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", l.Cursor+1, l.count)
}

// Draw draws the rows that show, each after room for the cursor.
func (l *List) Draw(width int, focused bool, row func(i, width int) string) (lines []string) {
	from, to := l.Window()
	for i := from; i < to; i++ {
		text := row(i, width-2)
		switch {
		case i != l.Cursor:
			text = "  " + text
		case focused:
			text = theme.Selected.Paint(Fit("> "+ansi.Strip(text), width))
		default:
			text = theme.Strong.Paint("> " + ansi.Strip(text))
		}
		lines = append(lines, text)
	}
	return lines
}

// Filter is what the user typed after a slash.
type Filter string

// Admits reports whether any of the texts holds the filter, in any case.
func (f Filter) Admits(texts ...string) bool {
	return f == "" || strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(string(f)))
}

// Note shows the filter in a pane's border.
func (f Filter) Note() string {
	if f == "" {
		return ""
	}
	return theme.Caution.Paint("/" + string(f))
}

// Pager is a window over lines of text.
type Pager struct {
	lines       []string
	top, height int
}

// Show sets the text and the room for it, and keeps the place.
func (p *Pager) Show(text Text, room Size) {
	p.lines, p.height = text.Wrap(room.Width), max(room.Height, 1)
	p.Move(0)
}

// Move scrolls.
func (p *Pager) Move(lines int) { p.top = max(min(p.top+lines, len(p.lines)-p.height), 0) }

// Page is how many lines fit.
func (p *Pager) Page() int { return p.height }

// Jump scrolls to the top or the end.
func (p *Pager) Jump(toEnd bool) {
	p.top = 0
	if toEnd {
		p.Move(len(p.lines))
	}
}

// Pane shows the lines in the window, and whether there are more.
func (p *Pager) Pane(title string) Pane {
	end := min(p.top+p.height, len(p.lines))
	return Pane{Title: title, Lines: p.lines[p.top:end], Position: More(p.top > 0, end < len(p.lines))}
}

// More says in which directions text goes on.
func More(above, below bool) string {
	switch {
	case above && below:
		return "↑↓ more"
	case above:
		return "↑ more"
	case below:
		return "↓ more"
	}
	return ""
}
