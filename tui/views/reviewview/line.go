package reviewview

import (
	"cmp"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) line(r row, width int) string {
	switch {
	case r.change == nil && r.project != nil:
		return projectLine(r, width)
	case r.change == nil:
		s, _ := m.desk.Status(r.space)
		if len(s.Holders) > 0 {
			return widget.Ends(theme.Strong.Paint(r.space), theme.Good.Paint("● running"), width)
		}
		return theme.Strong.Paint(r.space)
	}
	box, path, extent := theme.Dim.Paint("[ ] "), pathOf(*r.change), m.counts[r.target].drawn
	if m.marks[r.target] != nil {
		box = theme.Title.Paint("[x] ")
	}
	if r.inside {
		box = "  " + box
	}
	if r.change.Entries > 0 {
		extent = theme.Dim.Paint(human.Count(r.change.Entries, "file"))
	}
	lead := box + sign(*r.change) + " "
	if r.project != nil {
		path = cmp.Or(strings.TrimPrefix(path, human.Visible(r.project.Changes.Project())+"/"), path)
		return notedLine(lead, path, extent, *r.change, width)
	}
	return pathLine(lead, path, strings.TrimSpace(warnings(*r.change)+" "+extent)+m.byCell(*r.change, width), width)
}

// byCell is the column of the runs that wrote a change. A very narrow list has none.
func (m *Model) byCell(c change.Row, width int) string {
	const narrowest = 36
	if m.byWidth == 0 || width < narrowest {
		return ""
	}
	return "  " + theme.Dim.Paint(widget.Fit(change.InWords(c.By), min(m.byWidth, width/4)))
}

func projectLine(r row, width int) string {
	if r.from == unreadable {
		return widget.Ends(theme.Strong.Paint(r.space+" · project"), theme.Bad.Paint("✗ not compared"), width)
	}
	return pathLine(theme.Strong.Paint(r.space+" · "), human.Visible(cmp.Or(r.project.Changes.Project(), "shared files")), theme.Dim.Paint("already changed"), width)
}

// notedLine is a project's row. What there is to know of it takes the place of its extent, as far as the path leaves room.
func notedLine(lead, path, extent string, c change.Row, width int) string {
	const shortestNote = 12
	note, ink := human.Visible(cmp.Or(c.Flag, strings.Join(c.Notes, ", "))), theme.Dim
	if c.RunsAtStart {
		note = "! " + note
	}
	if c.Flag != "" {
		note = "? " + note
	}
	if c.RunsAtStart || c.Flag != "" {
		ink = theme.Caution
	}
	if c.Conflict {
		note, ink = "✗ "+cmp.Or(note, "changed since too"), theme.Bad
	}
	if note != "" {
		extent = ink.Paint(widget.Clip(note, max(width-widget.Width(lead+path)-2, shortestNote)))
	}
	return pathLine(lead, path, extent, width)
}

func pathLine(lead, path, tail string, width int) string {
	return widget.Ends(lead+widget.ClipStart(path, width-widget.Width(lead)-widget.Width(tail)-1), tail, width)
}
