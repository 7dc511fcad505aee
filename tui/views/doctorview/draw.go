package doctorview

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/quarters/core/doctor"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const listWidth = 46

// Draw draws the panes.
func (m *Model) Draw() []string {
	return m.split.Draw(m.listPane, func() widget.Pane { return m.detail.Pane(m.selected().name()) })
}

func (m *Model) listPane() widget.Pane {
	pane := widget.Pane{Title: "Checks", Note: m.filter.Note(), Position: m.list.Position()}
	if m.cancel != nil {
		pane.Note = theme.Caution.Paint(fmt.Sprintf("probing: %d done", len(m.verdicts)))
	}
	pane.Lines = m.list.Draw(m.split.List.Inner().Width, !m.split.InDetail, func(i, width int) string { return m.line(m.rows[i], width) })
	if len(m.rows) == 0 && m.filter != "" {
		pane.Lines = []string{theme.Dim.Paint("  Nothing matches.")}
	}
	inner := m.split.List.Inner()
	if summary := m.selected().summary().Wrap(inner.Width); len(summary) < m.summaryLines() {
		pane.Lines = slices.Concat(pane.Lines, make([]string, inner.Height-len(pane.Lines)-len(summary)), summary)
	}
	return pane
}

func (m *Model) line(r row, width int) string {
	const stateWidth, longestName = 16, 40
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
	case r.space != "":
		state = m.health(r.space)
	case r.section == wrongSection && m.unchecked > 0:
		name, state = theme.Title.Paint(name), theme.Dim.Paint("checking")
	case r.section == wrongSection && m.wrong == 0:
		name, state = theme.Title.Paint(name), theme.Good.Paint("✓ nothing")
	default:
		return theme.Title.Paint(name)
	}
	if r.heading == "" {
		name = "  " + name
	}
	return widget.Fit(name, min(width-stateWidth, longestName)) + " " + state
}

// health sums a space's checkup up by its gravest finding.
func (m *Model) health(name string) string {
	checkup, checked := m.checkups.bySpace[name]
	wrong := checkup.Wrong()
	if i := slices.IndexFunc(wrong, func(f doctor.Finding) bool { return f.Severity == doctor.Problem }); i >= 0 {
		return severity(wrong[i])
	}
	switch {
	case !checked:
		return theme.Dim.Paint("checking")
	case len(wrong) > 0:
		return theme.Caution.Paint("! " + human.Count(len(wrong), "warning"))
	}
	return theme.Good.Paint("✓ sound")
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
	case r.section == toolsSection:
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
