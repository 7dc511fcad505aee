package reviewview

import (
	"fmt"
	"strings"

	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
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
		text.Add(theme.Dim, "One catches what programs write to your home, to review here. Press 1, then n, to make one.")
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
	if r.change != nil && len(r.change.By) > 0 {
		by := "by " + m.authors(r.change.By)
		if widget.Width(pane.Note+by+pane.Position) > room-4 {
			by = "by " + runs.InWords(r.change.By)
		}
		pane.Note = strings.TrimSpace(pane.Note + "  " + theme.Dim.Paint(by))
	}
	return pane
}

// authors says more of a change's runs than the column has room for.
func (m *Model) authors(by []runs.Run) string {
	if len(by) > 1 {
		return runs.InWords(by)
	}
	return fmt.Sprintf("%s in %s, begun %s", runs.InWords(by), m.desk.Path(string(by[0].Directory)), session.Ago(by[0].Started()))
}

// Summary is a change in one line, for other views.
func Summary(change review.Change, width int) string {
	tail := theme.Caution.Paint(standing(change))
	if tail == "" && change.Entries > 0 {
		tail = theme.Dim.Paint(human.Count(change.Entries, "file"))
	}
	if tail != "" {
		tail = "  " + tail
	}
	return sign(change) + " " + widget.ClipStart(pathOf(change), width-2-widget.Width(tail)) + tail
}

func standing(change review.Change) string {
	switch {
	case change.RunsAtStart && change.Conflict:
		return "conflict · runs at every start"
	case change.RunsAtStart:
		return "runs at every start"
	case change.Conflict:
		return "conflict"
	case change.Flag != "":
		return "flagged"
	}
	return ""
}

func pathOf(change review.Change) string {
	if change.Type == review.Dir {
		return human.Visible(change.Path) + "/"
	}
	return human.Visible(change.Path)
}

func sign(change review.Change) string {
	ink := theme.Accent
	switch change.Action {
	case review.Added:
		ink = theme.Good
	case review.Deleted:
		ink = theme.Bad
	}
	return ink.Paint(change.Action.Sign())
}

func warnings(change review.Change) (signs string) {
	if change.Conflict {
		signs += theme.Bad.Paint("✗")
	}
	if change.Flag != "" {
		signs += theme.Caution.Paint("?")
	}
	if change.RunsAtStart {
		signs += theme.Caution.Paint("!")
	}
	return signs
}

func lineCounts(added, removed int) string {
	return theme.Good.Paint(fmt.Sprintf("+%d", added)) + " " + theme.Bad.Paint(fmt.Sprintf("-%d", removed))
}
