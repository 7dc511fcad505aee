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

	indent = "  " // of the spaces below a project's heading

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
	pane := widget.Pane{Title: "Spaces", Lines: lines, Note: m.filter.Note()}
	if len(m.rows) > 0 {
		pane.Position = fmt.Sprintf("%d/%d", m.rows[m.list.Cursor].number, m.listed)
	}
	return pane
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
	r := m.rows[i]
	switch r.kind {
	case projectRow:
		return theme.Title.Paint(widget.ClipStart(m.desk.Path(string(r.space.Project)), width))
	case forkRow:
		return m.forkLine(r.space.Name, width)
	}
	s, name, kind, waiting := r.space, r.space.Name, string(r.space.Kind), ""
	if r.grouped {
		name = indent + name
	}
	if s.Fork {
		kind = "fork"
	}
	if n := m.waitingIn(*s); n > 0 {
		waiting = theme.Caution.Paint(strconv.Itoa(n))
	}
	line := m.columns(name, kind, m.state(s), waiting, width)
	// With no details beside it, the row names what runs.
	if room := width - widget.Width(line) - 3; room >= 8 {
		line += "   " + theme.Dim.Paint(widget.Clip(human.Visible(commands(s.Programs())), room))
	}
	return line
}

// waitingIn counts what waits in a space's home and, for a fork, in its copy.
func (m *Model) waitingIn(s status.Space) int {
	return len(s.Waiting()) + len(m.desk.Forks.Of(s.Name).Rows())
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
