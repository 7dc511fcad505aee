package doctorview

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/quarters/core/doctor"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const (
	machineHeading       = "This machine"
	nameWidth, listWidth = 18, 42
)

// Draw draws the panes.
func (m *Model) Draw() []string {
	return m.split.Draw(m.listPane, func() widget.Pane { return m.detail.Pane(m.selected().name()) })
}

func (r row) name() string {
	switch {
	case r.tool != nil:
		return r.tool.Name
	case r.capability != nil:
		return r.capability.Name
	case r.finding != nil:
		return r.finding.Check
	}
	return r.heading
}

func (m *Model) listPane() widget.Pane {
	pane := widget.Pane{Title: "Machine and tools", Note: m.filter.Note(), Position: m.list.Position()}
	if m.cancel != nil {
		pane.Note = theme.Caution.Paint(fmt.Sprintf("probing: %d done", len(m.verdicts)))
	}
	pane.Lines = m.list.Draw(m.split.List.Inner().Width, !m.split.InDetail, func(i, _ int) string { return m.line(m.rows[i]) })
	if len(m.rows) == 0 && m.filter != "" {
		pane.Lines = []string{theme.Dim.Paint("  No tool matches.")}
	}
	inner := m.split.List.Inner()
	if summary := m.selected().summary().Wrap(inner.Width); len(summary) < m.summaryLines() {
		pane.Lines = slices.Concat(pane.Lines, make([]string, inner.Height-len(pane.Lines)-len(summary)), summary)
	}
	return pane
}

func (m *Model) line(r row) string {
	name, state := r.name(), ""
	switch {
	case r.tool != nil && !r.tool.Installed:
		name, state = theme.Dim.Paint(name), theme.Dim.Paint("○ not installed")
	case r.tool != nil:
		state = m.verdict(r.tool.Name)
	case r.capability != nil && r.capability.Available:
		state = theme.Good.Paint("✓ available")
	case r.capability != nil:
		state = theme.Caution.Paint("✗ missing")
	case r.finding != nil:
		state = severity(*r.finding)
	default:
		return theme.Strong.Paint(name)
	}
	return " " + widget.Fit(name, nameWidth) + state
}

// summary is the whole of a row's first remark, for a screen with no room for the details beside the list.
func (r row) summary() (text widget.Text) {
	switch {
	case r.tool != nil:
		text.Add(theme.Dim, r.tool.Mechanism)
	case r.capability != nil:
		text.Add(theme.Dim, cmp.Or(r.capability.Reason, purpose(r.capability.Name)))
	case r.finding != nil:
		text.Add(theme.Dim, r.finding.Message)
	case r.heading != "":
		text.Add(theme.Dim, "Tools are listed by how they find their state. The details explain each class.")
	}
	return text
}

func (m *Model) verdict(tool string) string {
	switch verdict := m.verdicts[tool].Verdict; {
	case verdict == "":
		return "● installed"
	case verdict.Failed():
		return theme.Bad.Paint("✗ " + string(verdict))
	default:
		return theme.Good.Paint("✓ " + string(verdict))
	}
}

func severity(finding doctor.Finding) string {
	switch finding.Severity {
	case doctor.Problem:
		return theme.Bad.Paint("✗ problem")
	case doctor.Warning:
		return theme.Caution.Paint("! warning")
	}
	return "• note"
}

func (m *Model) describe(r row) (text widget.Text) {
	section := func(title, body string) {
		if body != "" {
			text.Heading(title)
			text.Add(theme.Plain, body)
		}
	}
	switch {
	case r.tool != nil:
		section("Class "+string(r.tool.Tier)+": "+r.tool.Label, r.tool.Mechanism)
		section("Limitation", r.tool.Limitation)
		if result, probed := m.verdicts[r.tool.Name]; probed {
			section("Probe: "+string(result.Verdict), result.Evidence)
		}
	case r.capability != nil && r.capability.Available:
		text.Add(theme.Plain, "This machine has it.")
		section("What it is for", purpose(r.capability.Name))
	case r.capability != nil:
		section("What it is for", purpose(r.capability.Name))
		section("Why it is missing", r.capability.Reason)
		section("How to enable it", r.capability.Remedy)
	case r.finding != nil:
		return Findings([]doctor.Finding{*r.finding})
	case r.heading != "":
		text.Add(theme.Plain, doctor.Authority)
		section("Classes", "A tool's class says how it finds its state. It measures compatibility, not confinement.")
		text.Gap()
		text.Item(theme.Strong.Paint("A  "), theme.Plain, "reads HOME or the XDG variables")
		text.Item(theme.Strong.Paint("B  "), theme.Plain, "has a variable of its own set for it")
		text.Item(theme.Strong.Paint("C  "), theme.Plain, "gets other arguments at each call")
		text.Item(theme.Strong.Paint("D  "), theme.Plain, "keeps its state or authority on the host")
	}
	return text
}

func purpose(capability string) string {
	switch capability {
	case "user namespaces":
		return "The overlay backend and --home-view need them."
	case "overlay":
		return "A layered space catches writes at any depth with it. Without it, the links backend refuses those that it cannot catch."
	case "Landlock":
		return "It guards your real home on the links backend, and enforces --confine."
	case "Seatbelt":
		return "It guards your real home in a layered space."
	case "network limit":
		return "A layered space can be held to a list of hosts, and has a localhost of its own."
	case "reflink":
		return "Copies share blocks with their source, so they are quick and take little room."
	}
	return ""
}

// Findings words the results of checks.
func Findings(findings []doctor.Finding) (text widget.Text) {
	for i, finding := range findings {
		if !doctor.SharesHint(findings, i-1) {
			text.Gap()
			text.Item(severity(finding)+"  ", theme.Strong, finding.Check)
		}
		text.Add(theme.Plain, finding.Message)
		if finding.Hint != "" && !doctor.SharesHint(findings, i) {
			text.Hint(finding.Hint)
		}
	}
	return text
}
