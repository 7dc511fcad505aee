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
	case r.commit != nil:
		return commitLine(*r.commit, width)
	case r.change == nil && r.fork != nil:
		return m.forkLine(r, width)
	case r.change == nil && r.project != nil:
		return projectLine(r, width)
	case r.change == nil:
		return m.runLine(r, width)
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
	if r.side() != inHome {
		path = cmp.Or(strings.TrimPrefix(path, human.Visible(r.top())+"/"), path)
		return notedLine(lead, path, extent, *r.change, width)
	}
	return pathLine(lead, path, strings.TrimSpace(warnings(*r.change)+" "+extent), width)
}

func projectLine(r row, width int) string {
	if r.from == unreadable {
		return widget.Ends(theme.Title.Paint(r.space+" · project"), theme.Bad.Paint("✗ not compared"), width)
	}
	lead, tail := theme.Title.Paint(r.space)+" · ", theme.Dim.Paint("already changed")
	path := human.Visible(cmp.Or(r.project.Changes.Project(), "shared files"))
	if r.project.Changes.Space.Fork {
		path, tail = "its copy", theme.Dim.Paint("last run")
	}
	withRun := human.Visible(human.Brief(string(r.project.Changes.Checkpoint.Command))) + " in " + path
	if widget.Width(lead+withRun+tail) < width {
		path = withRun
	}
	return pathLine(lead, path, tail, width)
}

// notedLine is a project's or a fork's row. What there is to know of it takes the place of its extent, as far as the path leaves room.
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
		note, ink = "✗ "+cmp.Or(note, "you changed it too"), theme.Bad
	}
	if note != "" {
		extent = ink.Paint(widget.Clip(note, max(width-widget.Width(lead+path)-2, shortestNote)))
	}
	return pathLine(lead, path, extent, width)
}

func pathLine(lead, path, tail string, width int) string {
	return widget.Ends(lead+widget.ClipStart(path, width-widget.Width(lead)-widget.Width(tail)-1), tail, width)
}
