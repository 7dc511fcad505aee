package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const smallestWidth, smallestHeight = 40, 10

func (m *model) fits() bool { return m.size.Width >= smallestWidth && m.size.Height >= smallestHeight }

// bodySize is what the header, the notice and the footer leave.
func (m *model) bodySize() widget.Size {
	return widget.Size{Width: m.size.Width, Height: m.size.Height - 2 - len(m.notice())}
}

// notice keeps its line on a screen with room to spare, so that the panes hold still.
func (m *model) notice() []string {
	const roomy, mostLines = 20, 3
	lines := m.desk.Notice.Wrap(m.size.Width - 1)
	if len(lines) == 0 && m.size.Height >= roomy {
		return []string{""}
	}
	return lines[:min(len(lines), mostLines)]
}

// frame is the whole screen: every line, each exactly as wide as the terminal.
func (m *model) frame() []string {
	if !m.fits() {
		return m.tooSmall()
	}
	width, dialog := m.size.Width, m.desk.Shown()
	tables := m.viewKeys()
	if dialog != nil {
		tables = dialog.Keys()
	}
	lines := slices.Concat([]string{m.header()}, m.views[m.tab].Draw())
	lines = append(lines, widget.Fit(keys.Footer(tables, width), width))
	if dialog != nil {
		dialog.Draw(lines, width)
	}
	for _, line := range m.notice() {
		lines = slices.Insert(lines, len(lines)-1, widget.Fit(line, width))
	}
	return lines
}

func (m *model) tooSmall() []string {
	var text widget.Text
	text.Add(theme.Plain, fmt.Sprintf("Too small: Quarters needs %d×%d. Enlarge the window, or press q.", smallestWidth, smallestHeight))
	lines := append(text.Wrap(m.size.Width), make([]string, m.size.Height)...)[:m.size.Height]
	for i, line := range lines {
		lines[i] = widget.Fit(line, m.size.Width)
	}
	return lines
}

// tabs are the product's name, where it fits, and then one piece for each view.
// Where even those do not fit, the views that have nothing to count give up their titles, and then the rest.
func (m *model) tabs() []string {
	const roomForName = 68
	pieces := m.tabsWith(func(title string) string { return title + " " })
	if m.size.Width >= roomForName {
		pieces[0] = theme.Title.Paint(" quarters  ")
	}
	isTooWide := func() bool { return widget.Width(strings.Join(pieces, "")) > m.size.Width }
	if isTooWide() {
		pieces = m.tabsWith(func(title string) string {
			if strings.Contains(title, "(") {
				return title + " "
			}
			return ""
		})
	}
	if isTooWide() {
		pieces = m.tabsWith(func(title string) string { return strings.TrimLeftFunc(title+" ", isInName) })
	}
	return pieces
}

func isInName(r rune) bool { return unicode.IsLetter(r) || r == ' ' }

// tabsWith has a function shorten the titles of the views that do not show.
func (m *model) tabsWith(shorten func(title string) string) []string {
	pieces := []string{""}
	for i, v := range m.views {
		if i == m.tab {
			pieces = append(pieces, theme.Selected.Paint(fmt.Sprintf(" %d %s ", i+1, v.Title())))
		} else {
			pieces = append(pieces, theme.Dim.Paint(fmt.Sprintf(" %d ", i+1))+shorten(v.Title()))
		}
	}
	return pieces
}

func (m *model) header() string {
	const shortestPath = 11
	left := strings.Join(m.tabs(), "")
	room := m.size.Width - widget.Width(left) - 3
	if room < shortestPath {
		return widget.Fit(left, m.size.Width)
	}
	return widget.Ends(left, theme.Dim.Paint(widget.ClipStart(m.desk.Path(m.desk.Store.Root), room))+" ", m.size.Width)
}

func (m *model) tabAt(column int) (int, bool) {
	for i, piece := range m.tabs() {
		column -= widget.Width(piece)
		if column < 0 {
			return i - 1, i > 0
		}
	}
	return 0, false
}
