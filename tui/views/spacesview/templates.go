package spacesview

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/copies/template"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) saveTemplate(s status.Space) tea.Cmd {
	name, secrets := dialog.Text("Template", "", space.CheckName), secretsInput()
	name.About = "New spaces can start from it. It gets no git author or signing set-up."
	exclude, projects := excludeInput(), &dialog.Input{Label: "Projects", Choices: []dialog.Choice{
		{Name: leaveOut, About: "Repositories stay behind, but for those of tools, in dot directories."},
		{Name: keep, About: "Every space made from the template gets this one's repositories."},
	}}
	m.desk.Fill(&dialog.Form{Title: "Save " + s.Name + " as a template", Inputs: []*dialog.Input{name, secrets, projects, exclude}, Verb: "save", Submit: func(done func()) tea.Cmd {
		var copied filter.Report
		name, opts := name.Value(), copyOptions(secrets, exclude)
		opts.NoProjects = projects.Chosen() != keep
		return m.desk.Start(session.Job{
			Label: "Saving " + name, Failed: "Not saved",
			Long: func(ctx context.Context, report work.Progress) (err error) {
				_, copied, err = template.Save(ctx, m.desk.Store, s.Name, name, opts, report)
				return err
			},
			Done: keys.Just(func() {
				done()
				m.desk.Done("Saved the template %s. n and T make spaces from it.", name)
				m.tell("Saved "+name, differences(copied))
			}),
		})
	}})
	return nil
}

func (m *Model) listTemplates() ([]template.Template, error) { return template.List(m.desk.Store) }

func (m *Model) templates() tea.Cmd {
	var all []template.Template
	return m.desk.Start(session.Job{
		Label: "Reading the templates", Failed: "No templates",
		Short: func() (err error) { all, err = m.listTemplates(); return err },
		Done:  keys.Just(func() { m.desk.Choose(m.templateMenu(all)) }),
	})
}

func (m *Model) templateMenu(all []template.Template) *dialog.Menu {
	menu := &dialog.Menu{
		Title: "Templates", Count: len(all), Empty: dialog.Says("None yet. Select a clean space and press t to save one."),
		Row: func(i, width int) string {
			return storedLine(all[i].Name, all[i].Damage, session.Ago(all[i].Created()), width)
		},
		About: func(i int) (text widget.Text) {
			t := all[i]
			if t.Damage != nil {
				text.Failure(t.Damage)
				return text
			}
			text.Field("From", t.Source)
			text.Field("Holds", extent(t.Entries, t.Bytes))
			if t.Credentials {
				text.Field("Secrets", "kept")
			}
			return text
		},
	}
	use := func() tea.Cmd {
		menu.Close()
		return m.createFrom(all[menu.List.Cursor].Name)
	}
	remove := func() tea.Cmd {
		name := all[menu.List.Cursor].Name
		return m.deleteFrom(menu, "template", name, func() error { return template.Remove(m.desk.Store, name) }, m.templates)
	}
	menu.Actions = keys.Table{Title: "Templates", Bindings: []keys.Binding{
		keys.Bind("enter n", "Make a new space from the template", use).Footer("new space").If(len(all) > 0),
		keys.Bind("D", "Delete the template", remove).Footer("delete").If(len(all) > 0),
	}}
	return menu
}

func storedLine(name string, damage error, remark string, width int) string {
	if damage != nil {
		return widget.Ends(name, theme.Bad.Paint("✗ damaged"), width)
	}
	return widget.Ends(name, theme.Dim.Paint(remark), width)
}

// deleteFrom asks, deletes a menu's item, and opens the menu anew.
func (m *Model) deleteFrom(menu *dialog.Menu, noun, name string, remove func() error, reopen func() tea.Cmd) tea.Cmd {
	job := session.Job{Label: "Deleting " + name, Failed: "Not deleted", Short: remove, Done: func() tea.Cmd {
		menu.Close()
		m.desk.Done("Deleted the %s %s.", noun, name)
		return reopen()
	}}
	m.desk.Ask(dialog.Question{
		Title: "Delete " + name + "?", Text: dialog.Says("This deletes the " + noun + " for good."), Verb: "delete",
		Yes: func() tea.Cmd { return m.desk.Start(job) },
	})
	return nil
}
