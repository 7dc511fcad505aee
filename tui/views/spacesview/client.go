package spacesview

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/client"
	"example.com/quarters/core/space"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

const aboutClientDirectory = "A client's directory. The space is bound to it. It copies the author and keys that you use there, and your dotfiles."

// setUpClient asks only what create --for needs. The directory may be known already.
func (m *Model) setUpClient(dir string) tea.Cmd {
	directory := m.pathInput("Directory", aboutClientDirectory, required("name the directory that has the client's repositories"))
	directory.Placeholder = "such as ~/code/acme"
	directory.Set(dir)
	name := m.nameInput("", "")
	nameOr := func(typed string) string { return cmp.Or(typed, client.NameFor(directory.Value())) }
	check := name.Check
	name.Placeholder, name.Check = "that of the directory", func(typed string) error { return check(nameOr(typed)) }
	asked := newSetupInputs(func() bool { return false })
	asked.name.Placeholder, asked.email.Placeholder = "as git has it there", "as git has it there"
	m.desk.Fill(&dialog.Form{
		Title: "Set up a client", Verb: "create", Inputs: []*dialog.Input{directory, name, asked.name, asked.email, asked.key},
		Submit: func(done func()) tea.Cmd {
			return m.startCreating(newSpace{name: nameOr(name.Value()), kind: space.Clean, directory: m.typedPath(directory), setup: asked.setup()}, done)
		},
	})
	return nil
}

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
