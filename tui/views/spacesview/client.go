package spacesview

import (
	"example.com/quarters/core/client"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// describeClient says what a space that was made for a directory took, and what is left to do.
func (m *Model) describeClient(r client.Report) (text widget.Text) {
	items := func(heading string, items []client.Item) {
		if len(items) > 0 {
			text.Heading(heading)
		}
		for _, item := range items {
			text.Item("  "+theme.Dim.Paint(widget.Fit(string(item.Kind), 14)), theme.Plain, item.Detail)
		}
	}
	items("Taken from the host", r.Took)
	items("Not taken", r.Left)
	text.Gap()
	text.Add(theme.Plain, "Bound "+m.desk.Path(r.Binding.Path())+" to "+r.Binding.Space+".")
	text = append(text, m.describeHostLine(r.HostLine)...)
	for _, step := range r.Steps {
		text.Gap()
		text.Add(theme.Caution, step.Reason+" Run:")
		text.Item("  ", theme.Strong, step.Command)
	}
	if r.HookLine != "" {
		text.Gap()
		text.Add(theme.Plain, "To have cd pick the space, end "+m.desk.Path(r.HookFile)+" with:")
		text.Item("  ", theme.Strong, r.HookLine)
	}
	return text
}

// describeRepositories says as whom each would commit and push.
func (m *Model) describeRepositories(repositories []client.Repository) (text widget.Text) {
	for _, r := range repositories {
		text.Heading(m.desk.Path(r.Path))
		for _, phrase := range r.Phrases() {
			text.Item("  ", theme.Plain, phrase)
		}
	}
	return text
}
