package doctorview

import (
	"example.com/quarters/core/doctor"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) describe(r row) (text widget.Text) {
	part := func(title, body string) {
		if body != "" {
			text.Heading(title)
			text.Add(theme.Plain, body)
		}
	}
	switch {
	case r.tool != nil:
		part("Class "+string(r.tool.Tier)+": "+r.tool.Label, r.tool.Mechanism)
		part("Limitation", r.tool.Limitation)
		if result, probed := m.verdicts[r.tool.Name]; probed {
			part("Probe: "+string(result.Verdict), result.Evidence)
		}
	case r.capability != nil && r.capability.Available:
		text.Add(theme.Plain, "This machine has it.")
		part("What it is for", purpose(r.capability.Name))
	case r.capability != nil:
		part("What it is for", purpose(r.capability.Name))
		part("Why it is missing", r.capability.Reason)
		part("How to enable it", r.capability.Remedy)
	case r.finding != nil:
		return describeFindings([]doctor.Finding{*r.finding})
	case r.space != "":
		return m.describeSpace(r.space)
	case r.heading == "":
	case r.section == wrongSection:
		return m.describeWrong()
	case r.section == spacesSection:
		text.Add(theme.Plain, "Each space's row has all its checks, and says as whom its repositories would commit and push.")
	case r.section == machineSection:
		text.Add(theme.Plain, doctor.Authority)
	default:
		part("Classes", "A tool's class says how it finds its state. It measures compatibility, not confinement.")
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

func describeFindings(findings []doctor.Finding) (text widget.Text) {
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

// Checkup words a space's findings, and says as whom each of its repositories would commit and push.
func Checkup(checkup doctor.Checkup, path func(string) string) widget.Text {
	text := describeFindings(checkup.Findings)
	for _, r := range checkup.Repositories {
		text.Heading(path(r.Path))
		for _, phrase := range r.Phrases() {
			text.Item("  ", theme.Plain, phrase)
		}
	}
	return text
}

func (m *Model) describeSpace(name string) (text widget.Text) {
	checkup, checked := m.checkups.bySpace[name]
	if !checked {
		text.Add(theme.Dim, "Checking…")
		return text
	}
	details := Checkup(checkup, m.desk.Path)
	if len(checkup.Wrong()) == 0 {
		text.Item(theme.Good.Paint("✓ "), theme.Plain, "Nothing is wrong.")
		text.Gap()
	}
	return append(text, details...)
}

func (m *Model) describeWrong() (text widget.Text) {
	switch {
	case m.unchecked > 0:
		text.Add(theme.Dim, "Checking "+human.Count(m.unchecked, "more space")+"…")
	case m.wrong == 0:
		text.Item(theme.Good.Paint("✓ "), theme.Plain, "Nothing is wrong with your spaces.")
	}
	text.Gap()
	text.Item(theme.Bad.Paint("✗ "), theme.Plain, "A problem keeps a space from starting.")
	text.Item(theme.Caution.Paint("! "), theme.Plain, "A warning means that a tool may misbehave, or use your own identity.")
	return text
}
