package reviewview

import (
	"fmt"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Draw draws the panes.
func (m *Model) Draw() []string {
	if len(m.rows) == 0 {
		pane := m.overview.Pane("Review")
		pane.Border, pane.Note = widget.BorderOf(true), m.filter.Note()
		return pane.Draw(m.split.List)
	}
	return m.split.Draw(m.listPane, m.diffPane)
}

func (m *Model) nothingWaits() (text widget.Text) {
	switch {
	case m.desk.Revision == 0:
	case m.listed > 0:
		text.Add(theme.Dim, "No change matches.")
	case m.layered > 0:
		text.Item(theme.Good.Paint("✓ "), theme.Plain, "Nothing waits.")
		text.Gap()
		text.Add(theme.Dim, "What programs in a layered space write to your home shows up here, and so does what they change in a project.")
		if m.projects.comparing && m.projects.revision == 0 {
			text.Gap()
			text.Add(theme.Dim, "Comparing the project…")
		}
	default:
		text.Add(theme.Plain, "No layered spaces yet.")
		text.Gap()
		text.Add(theme.Dim, "What an agent or an installer changes will wait here for you. Press 1, then N, to start one.")
	}
	return text
}

func (m *Model) listPane() widget.Pane {
	pane := widget.Pane{Title: "Changes", Note: m.filter.Note(), Position: m.list.Position()}
	if len(m.marks) > 0 {
		pane.Note = strings.TrimSpace(theme.Title.Paint(fmt.Sprintf("%d marked", len(m.marks))) + " " + pane.Note)
	}
	pane.Lines = m.list.Draw(m.split.List.Inner().Width, !m.split.InDetail, func(i, width int) string { return m.line(m.rows[i], width) })
	return pane
}

func (m *Model) diffPane() widget.Pane {
	r := m.selected()
	title, tail := human.Visible(r.path), ""
	switch {
	case r.change == nil && r.project != nil:
		title = r.space + " · project"
	case r.change == nil:
		title = r.space
	case r.project != nil:
		tail = " · already changed"
	case r.fork != nil:
		tail = " · in the fork"
	case standing(*r.change) != "":
		tail = " · " + standing(*r.change)
	case r.change.Cache:
		tail = " · cache"
	}
	const shortestPath = 12
	room := m.split.Detail.Width - 5
	title = widget.ClipStart(title, max(room-widget.Width(tail), shortestPath)) + tail
	if withSpace := r.space + ": " + title; m.split.Narrow() && r.path != "" && widget.Width(withSpace) <= room {
		title = withSpace
	}
	pane := m.diff.Pane(title, m.split.InDetail)
	// Its heading may have scrolled away, or be behind this pane.
	if r.change != nil && len(r.change.By) > 0 {
		pane.Note = strings.TrimSpace(pane.Note + "  " + theme.Dim.Paint("by "+human.Visible(change.InWords(r.change.By))))
	}
	return pane
}

// Summary is a change in one line, for other views.
func Summary(c change.Row, width int) string {
	tail := theme.Caution.Paint(standing(c))
	if tail == "" && c.Entries > 0 {
		tail = theme.Dim.Paint(human.Count(c.Entries, "file"))
	}
	if tail != "" {
		tail = "  " + tail
	}
	return sign(c) + " " + widget.ClipStart(pathOf(c), width-2-widget.Width(tail)) + tail
}

func standing(c change.Row) string {
	switch {
	case c.RunsAtStart && c.Conflict:
		return "conflict · runs at every start"
	case c.RunsAtStart:
		return "runs at every start"
	case c.Conflict:
		return "conflict"
	case c.Flag != "":
		return "flagged"
	}
	return ""
}

func pathOf(c change.Row) string {
	if c.Type == change.Dir {
		return human.Visible(c.Path) + "/"
	}
	return human.Visible(c.Path)
}

func sign(c change.Row) string {
	ink := theme.Accent
	switch c.Action {
	case change.Added:
		ink = theme.Good
	case change.Deleted:
		ink = theme.Bad
	}
	return ink.Paint(c.Action.Sign())
}

func warnings(c change.Row) (signs string) {
	if c.Conflict {
		signs += theme.Bad.Paint("✗")
	}
	if c.Flag != "" {
		signs += theme.Caution.Paint("?")
	}
	if c.RunsAtStart {
		signs += theme.Caution.Paint("!")
	}
	return signs
}

func lineCounts(added, removed int) string {
	var counts []string
	if added > 0 {
		counts = append(counts, theme.Good.Paint(fmt.Sprintf("+%d", added)))
	}
	if removed > 0 {
		counts = append(counts, theme.Bad.Paint(fmt.Sprintf("-%d", removed)))
	}
	return strings.Join(counts, " ")
}
