package spacesview

import (
	"fmt"
	"strings"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/widget"
)

const (
	mostListed = 50
	// pending keeps the line of a fact that is still being looked for, so that the text holds still.
	pending = "…"
)

// describe puts what the space is first, then what goes on in it, and last how it is set up.
func (m *Model) describe(s status.Space) (text widget.Text) {
	switch {
	case s.Name == "":
		return nil
	case s.Damage != nil:
		text.Failure(s.Damage)
		return text
	case s.Kind == space.Layered:
		m.describeLayer(&text, s)
	default:
		m.describeClean(&text, s)
	}
	m.describeHolders(&text, s)
	m.describeForkWork(&text, s)
	m.describeChanges(&text, "Waiting", s.Waiting(), len(s.Waiting()))
	m.describeSetup(&text, s)
	return text
}

func (m *Model) describeLayer(text *widget.Text, s status.Space) {
	p := m.profileOf(s)
	what, ground := "A layer", "your own home"
	if s.Fork {
		what = "A fork, with a layer"
	}
	if s.On != "" {
		ground = "the space " + s.On
	}
	text.Add(theme.Plain, what+" on "+ground)
	text.Gap()
	text.Field("Author", p.Author.String())
	if p.name == "" {
		text.Field("Last run", pending)
	} else {
		text.Field("Project", m.desk.Path(p.Project))
		describeLastRun(text, p)
	}
	if f := m.desk.Forks.Of(s.Name); f != nil {
		text.Field("Branch", f.Summary.Branch)
	}
	text.Field("Serving", strings.Join(portsOf(m.desk, s.Name), ", "))
	text.Field("Size", m.size(s))
	if len(s.Bound) > 0 {
		m.describeDirectories(text, s)
	}
}

func describeLastRun(text *widget.Text, p profile) {
	switch run := p.LastRun; {
	case run == nil && p.LastUsed.IsZero():
		text.Field("Last run", "none yet")
	case run == nil:
		text.Field("Last run", session.Ago(p.LastUsed))
	case run.GoesOn():
		text.Field("Running", human.Brief(string(run.Command)))
		text.Field("Began", session.Ago(run.Started()))
	default:
		text.Field("Last run", human.Brief(string(run.Command)))
		text.Field("Ended", session.Ago(run.Ended())+", "+run.Outcome())
	}
}

func portsOf(desk *session.Desk, name string) (ports []string) {
	for _, port := range desk.Activity.Ports[name] {
		ports = append(ports, port.String())
	}
	return ports
}

func (m *Model) size(s status.Space) string {
	switch bytes, measured, err := m.facts.size.Of(s.Name); {
	case !measured:
		return pending
	case err != nil:
		return "unknown"
	default:
		return human.Size(bytes)
	}
}

func (m *Model) describeDirectories(text *widget.Text, s status.Space) {
	text.Heading("Directories")
	for _, dir := range s.Bound {
		text.Item("  ", theme.Plain, m.desk.Path(dir))
	}
	if len(s.Bound) == 0 {
		text.Item("  ", theme.Dim, "None but its home. b binds one.")
	}
}

func (m *Model) describeHolders(text *widget.Text, s status.Space) {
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
}

// describeChanges lists the first few of so many changes.
func (m *Model) describeChanges(text *widget.Text, heading string, first []change.Row, total int) {
	if total > 0 {
		text.Heading(heading)
	}
	width := m.split.Detail.Inner().Width
	for _, c := range first[:min(total, mostListed)] {
		*text = append(*text, widget.Paragraph{Lead: "  " + reviewview.Summary(c, width-2)})
	}
	if more := total - mostListed; more > 0 {
		text.Add(theme.Dim, fmt.Sprintf("  and %d more", more))
	}
}

func (m *Model) describeSetup(text *widget.Text, s status.Space) {
	text.Gap()
	if s.Kind == space.Clean {
		text.Field("Home", m.desk.Path(s.Home()))
	}
	if s.Fork {
		text.Field("Copy", m.desk.Path(s.Copy()))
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
	if s.Current {
		text.Field("Current", "this manager runs in it")
	}
}
