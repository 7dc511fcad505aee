package widget

import (
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/tui/keys"
)

// twoPanesFrom is the narrowest screen that shows a list and its detail together.
const twoPanesFrom = 90

// Split lays out a list and the detail of its selected row: side by side, or on a narrow screen whichever has the keys.
type Split struct {
	InDetail     bool
	List, Detail Size
	narrow       bool
}

// Resize gives the list that many columns, where both panes fit.
func (s *Split) Resize(size Size, listWidth int) {
	s.List, s.Detail, s.narrow = size, size, size.Width < twoPanesFrom
	if !s.narrow {
		s.List.Width, s.Detail.Width = listWidth, size.Width-listWidth
	}
}

// Narrow reports whether only one pane shows.
func (s *Split) Narrow() bool { return s.narrow }

// DetailShows reports whether the detail is on screen.
func (s *Split) DetailShows() bool { return s.InDetail || !s.narrow }

// Toggle moves the keys to the other pane.
func (s *Split) Toggle() { s.InDetail = !s.InDetail }

// OtherWord names, for the footer, the pane that Toggle leads to.
func (s *Split) OtherWord(detail string) string {
	if s.InDetail {
		return "list"
	}
	return detail
}

// Focused is the pane that the movement keys move.
func (s *Split) Focused(list, detail keys.Mover) keys.Mover {
	if s.InDetail {
		return detail
	}
	return list
}

// Draw draws the panes that show.
func (s *Split) Draw(list, detail func() Pane) []string {
	draw := func(build func() Pane, size Size, focused bool) []string {
		pane := build()
		pane.Border = BorderOf(focused)
		return pane.Draw(size)
	}
	if s.narrow && s.InDetail {
		return draw(detail, s.Detail, true)
	}
	lines := draw(list, s.List, !s.InDetail)
	if !s.narrow {
		for i, line := range draw(detail, s.Detail, s.InDetail) {
			lines[i] += line
		}
	}
	return lines
}

// Mouse scrolls the pane under the pointer, or gives it the keys. A click in
// the list selects a row; the first is that many lines below the border.
func (s *Split) Mouse(event tea.MouseMsg, list *List, headerLines int, detail keys.Mover) {
	overDetail := (s.narrow && s.InDetail) || (!s.narrow && event.X >= s.List.Width)
	switch {
	case event.Button == tea.MouseButtonLeft:
		s.InDetail = overDetail
		if !overDetail {
			list.Click(event.Y - 1 - headerLines)
		}
	case overDetail:
		detail.Move(3 * Wheel(event))
	default:
		list.Move(Wheel(event))
	}
}

// Wheel is 1 for a turn down, -1 for a turn up, and otherwise 0.
func Wheel(event tea.MouseMsg) int {
	switch event.Button {
	case tea.MouseButtonWheelDown:
		return 1
	case tea.MouseButtonWheelUp:
		return -1
	}
	return 0
}
