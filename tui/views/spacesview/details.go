package spacesview

import (
	"cmp"
	"fmt"

	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/widget"
)

func (m *Model) describe(s status.Space) (text widget.Text) {
	const mostListed = 50
	switch {
	case s.Name == "":
		return nil
	case s.Damage != nil:
		text.Failure(s.Damage)
		return text
	case s.Kind == space.Layered:
		text.Add(theme.Plain, "Layered over "+cmp.Or(s.On, "~"))
	default:
		text.Add(theme.Plain, "A clean home of its own")
	}
	text.Gap()
	profile := m.profileOf(s)
	if s.Kind == space.Clean {
		profile.describeAuthor(&text)
		text.Field("Home", m.desk.Path(s.Home()))
	}
	if r := s.Review; r != nil && r.Backend != "" {
		text.Field("Backend", string(r.Backend))
		text.Field("Fallback", r.Fallback)
		if r.CoversHome() && len(s.Holders) > 0 {
			text.Field("Mounted", session.Ago(r.Since))
		}
	}
	text.Field("Shell", m.desk.Path(s.DefaultShell))
	text.Field("Created", session.Ago(s.Created()))
	profile.describeUse(&text, s)
	if s.Current {
		text.Field("Current", "this manager runs in it")
	}
	if len(s.Bound) > 0 || s.Kind == space.Clean {
		text.Heading("Directories")
	}
	for _, dir := range s.Bound {
		text.Item("  ", theme.Plain, m.desk.Path(dir))
	}
	if len(s.Bound) == 0 && s.Kind == space.Clean {
		text.Item("  ", theme.Dim, "None but its home. b binds one.")
	}
	profile.describeKeysAndSnapshots(&text)
	if len(s.Holders) > 0 {
		text.Heading("Held by")
	}
	for _, h := range s.Holders[:min(len(s.Holders), mostListed)] {
		line := widget.Fit(human.Visible(h.Command), 15) + " " + widget.Fit(human.Age(h.Age()), 7)
		if h.Agent {
			line += " its own agent"
		} else if h.Detached {
			line += " detached"
		}
		if below := h.NamesBelow(); below != "" {
			line += " with " + human.Visible(below)
		}
		text.Item(theme.Dim.Paint(fmt.Sprintf("%8d  ", h.PID)), theme.Plain, line)
	}
	if len(s.Lent) > 0 {
		text.Heading("Lent")
	}
	for _, lent := range s.Lent {
		text.Item(theme.Dim.Paint(fmt.Sprintf("%8d  ", lent.PID)), theme.Caution, human.Visible(lent.Words())+", in "+m.desk.Path(string(lent.Project)))
	}
	if len(s.Waiting()) > 0 {
		text.Heading("Waiting")
	}
	width := m.split.Detail.Inner().Width
	for _, c := range s.Waiting()[:min(len(s.Waiting()), mostListed)] {
		text = append(text, widget.Paragraph{Lead: "  " + reviewview.Summary(c, width-2)})
	}
	if more := len(s.Waiting()) - mostListed; more > 0 {
		text.Add(theme.Dim, fmt.Sprintf("  and %d more", more))
	}
	return text
}
