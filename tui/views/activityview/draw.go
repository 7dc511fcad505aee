package activityview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const listWidth = 44

// Draw draws the panes.
func (m *Model) Draw() []string { return m.split.Draw(m.listPane, m.detailPane) }

func (m *Model) listPane() widget.Pane {
	inner := m.split.List.Inner()
	pane := widget.Pane{Title: "Runs", Note: m.filter.Note(), Position: m.list.Position()}
	pane.Lines = m.list.Draw(inner.Width, !m.split.InDetail, func(i, width int) string { return runLine(m.rows[i], width) })
	var empty widget.Text
	switch {
	case len(m.rows) > 0:
	case m.filter != "":
		empty.Add(theme.Dim, "No run matches.")
	case m.desk.Revision > 0:
		empty.Add(theme.Dim, "Nothing has run in a layered space yet. Each run will be listed here, with what it changed, pushed and connected to.")
	}
	pane.Lines = append(pane.Lines, empty.Wrap(inner.Width)...)
	if m.summaryLines() > 0 && m.detail.selected().host != nil {
		gap := make([]string, max(inner.Height-len(pane.Lines)-1, 0))
		pane.Lines = slices.Concat(pane.Lines, gap, []string{m.detail.selected().line(inner.Width)})
	}
	return pane
}

// summaryLines is the room below the list for the selected host, where the details do not show beside it.
func (m *Model) summaryLines() int {
	if m.split.Narrow() {
		return 2
	}
	return 0
}

func runLine(run status.Run, width int) string {
	const whenWidth, refusedWidth = 9, 5
	mark, when := theme.Good.Paint("● "), human.Age(time.Since(run.Started()))
	if !run.GoesOn() {
		mark, when = theme.Dim.Paint("○ "), theme.Dim.Paint(human.Age(time.Since(run.Ended())))
	}
	refused := ""
	if len(run.Open) > 0 {
		refused = theme.Bad.Paint(fmt.Sprint("✗ ", len(run.Open)))
	}
	room := width - widget.Width(mark) - whenWidth - refusedWidth
	nameWidth := min(room/2, 18)
	return mark + widget.Fit(run.Space.Name, nameWidth-1) + " " + widget.Fit(human.Visible(string(run.Command)), room-nameWidth-1) + " " +
		widget.Fit(when, whenWidth) + refused
}

func (m *Model) detailPane() widget.Pane {
	run, ok := m.selected()
	if !ok {
		return widget.Pane{}
	}
	d := &m.detail
	rows := d.Draw(m.split.Detail.Inner().Width, m.split.InDetail, func(i, width int) string { return d.items[i].line(width) })
	pane := widget.Pane{Title: run.Space.Name + " · " + human.Visible(human.Brief(string(run.Command))), Position: d.Position(), Lines: slices.Concat(d.head, rows)}
	if host := d.selected().host; host != nil {
		pane.Note = theme.Caution.Paint(host.Why())
	}
	return pane
}

func (m *Model) describe(run status.Run) (text widget.Text) {
	if run.Space.Name == "" {
		return nil
	}
	if command := string(run.Command); human.Brief(command) != command {
		const longest = 160
		text.Field("Command", widget.Clip(human.Visible(command), longest))
	}
	text.Field("In", m.desk.Path(string(run.Directory)))
	changes := run.Changes
	if run.GoesOn() {
		text.Field("Started", session.Ago(run.Started())+", and still running")
		if last, err := m.counted.Last(); err == nil && isSame(last.of, run) {
			changes = last.changes
		}
	} else {
		text.Field("Ended", fmt.Sprintf("%s, after %s, %s", session.Ago(run.Ended()), human.Age(run.Ended().Sub(run.Started())), run.Outcome()))
	}
	if changes != nil {
		text.Field("Changed", changes.String())
	}
	if !run.Limited {
		text.Field("Network", "not limited, so its hosts are not known")
		return text
	}
	text.Field("Network", netrule.Words(run.Rules))
	var ports []string
	for _, port := range m.desk.Activity.Ports[run.Space.Name] {
		ports = append(ports, port.String())
	}
	if run.GoesOn() {
		text.Field("Serving", strings.Join(ports, ", "))
	}
	return text
}

func (it item) line(width int) string {
	const labelWidth, shortID = 8, 7
	label := func(word string) string { return theme.Dim.Paint(widget.Fit(word, labelWidth)) }
	switch {
	case it.push != nil:
		commits := strings.TrimSpace(theme.Caution.Paint(it.push.Remark()) + " " + human.Visible(it.push.Commits(shortID)))
		word := "Push"
		if it.push.Outcome == record.Made {
			word = "Pushed"
		}
		return widget.Ends(label(word)+human.Visible(it.push.Name()), commits, width)
	case it.command != nil:
		return widget.Ends(label("Lent")+human.Visible(string(it.command.Line)), theme.Dim.Paint(it.command.Outcome()), width)
	}
	mark, said := "  ", theme.Dim.Paint(fmt.Sprintf("↑ %s  ↓ %s", human.Size(it.host.Sent), human.Size(it.host.Received)))
	switch {
	case it.host.Allowed && it.host.Failed == it.host.Connections:
		said = theme.Caution.Paint("not reached")
	case it.host.Allowed:
	case it.isOpen:
		mark, said = theme.Bad.Paint("✗ "), theme.Bad.Paint("refused "+it.host.Times())
	case it.host.Telemetry:
		said = theme.Dim.Paint("refused " + it.host.Times())
	default:
		mark, said = theme.Good.Paint("✓ "), theme.Dim.Paint("allowed since")
	}
	// A name's end says whose it is, so that must never be what is cut off.
	name := widget.ClipStart(human.Visible(it.host.Name()), width-widget.Width(mark+said)-1)
	return widget.Ends(mark+name, said, width)
}

// Summary names a run's hosts in a line.
func Summary(hosts []record.Host) string {
	const mostNamed = 4
	var refused, allowed, said []string
	for _, host := range hosts {
		if host.Allowed {
			allowed = append(allowed, host.Name())
		} else {
			refused = append(refused, host.Name())
		}
	}
	if len(allowed) > 0 {
		said = append(said, "It connected to "+human.List(allowed, mostNamed)+".")
	}
	if len(refused) > 0 {
		said = append(said, "It was refused "+human.List(refused, mostNamed)+".")
	}
	return strings.Join(said, " ")
}
