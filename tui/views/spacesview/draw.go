package spacesview

import (
	"fmt"
	"strconv"

	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const (
	kindWidth, stateWidth, waitingWidth = 9, 12, 7
	otherColumns                        = 2 + kindWidth + stateWidth + waitingWidth

	aboutClean   = "A new, empty home with its own git identity, keys and logins."
	aboutLayered = "Your own home without its credentials. Writes wait for review."
)

// Draw draws the panes.
func (m *Model) Draw() []string {
	if m.compared != nil {
		return m.compared.draw()
	}
	if len(m.desk.Spaces) == 0 {
		return m.welcome.pane().Draw(m.split.List)
	}
	return m.split.Draw(m.listPane, func() widget.Pane { return m.detail.Pane(m.selected().Name) })
}

func (m *Model) listPane() widget.Pane {
	width := m.split.List.Inner().Width
	lines := []string{"  " + theme.Dim.Paint(m.columns("NAME", "KIND", "STATE", "WAITING", width-2))}
	lines = append(lines, m.list.Draw(width, !m.split.InDetail, m.row)...)
	if len(m.rows) == 0 {
		lines = append(lines, theme.Dim.Paint("  No space matches."))
	}
	return widget.Pane{Title: "Spaces", Lines: lines, Note: m.filter.Note(), Position: m.list.Position()}
}

// columns gives up the kind before it makes names too short to tell apart.
func (m *Model) columns(name, kind, state, waiting string, width int) string {
	const shortestName = 12
	kind = widget.Fit(kind, kindWidth)
	if width-otherColumns < shortestName {
		kind, width = "", width+kindWidth
	}
	name = widget.Fit(name, min(m.nameWidth, width-otherColumns))
	return name + "  " + kind + widget.Fit(state, stateWidth) + widget.Blank(waitingWidth-widget.Width(waiting)) + waiting
}

func (m *Model) row(i, width int) string {
	s, waiting := m.rows[i], ""
	if n := len(s.Waiting()); n > 0 {
		waiting = theme.Caution.Paint(strconv.Itoa(n))
	}
	line := m.columns(s.Name, string(s.Kind), m.state(s), waiting, width)
	// With no details beside it, the row names what runs.
	if room := width - widget.Width(line) - 3; room >= 8 {
		line += "   " + theme.Dim.Paint(widget.Clip(human.Visible(commands(s.Programs())), room))
	}
	return line
}

func commands(running []holders.Holder) string {
	var names []string
	for _, h := range running {
		names = append(names, h.Label())
	}
	return human.List(names, 5)
}

func (m *Model) state(s *status.Space) string {
	switch {
	case s.Damage != nil:
		return theme.Bad.Paint("✗ damaged")
	case m.desk.Revision == 0:
		return ""
	case len(s.Programs()) > 0:
		return theme.Good.Paint(fmt.Sprintf("● %d running", len(s.Programs())))
	case s.Held:
		return theme.Caution.Paint("● in use")
	}
	return theme.Dim.Paint("○ free")
}
