package spacesview

import (
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/copies/clone"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// ifCopyable refuses at once what would fail only after a form had been filled in.
func (m *Model) ifCopyable(s status.Space, do func(status.Space) tea.Cmd) tea.Cmd {
	switch {
	case s.Damage != nil:
		m.desk.Fail("Cannot copy "+s.Name, s.Damage)
	case s.Kind != space.Clean:
		m.desk.Say("Copies are of clean spaces. %s is layered, with no home of its own.", s.Name)
	default:
		return do(s)
	}
	return nil
}

const leaveOut, keep = "leave out", "keep"

func secretsInput() *dialog.Input {
	return &dialog.Input{Label: "Secrets", Choices: []dialog.Choice{
		{Name: leaveOut, About: "Keys, tokens, agent logins and histories stay behind."},
		{Name: keep, About: "The copy gets the keys, tokens, agent logins and histories too."},
	}}
}

func excludeInput() *dialog.Input {
	return &dialog.Input{Label: "Exclude", About: "More to leave out: globs such as ~/src/* or *.log, divided by spaces."}
}

func copyOptions(secrets, exclude *dialog.Input) filter.Options {
	return filter.Options{Credentials: secrets.Chosen() == keep, Exclude: strings.Fields(exclude.Value())}
}

// typedPath reads ~ as a shell would.
func (m *Model) typedPath(in *dialog.Input) string {
	if in.Value() == "" {
		return ""
	}
	return settings.ExpandHome(in.Value(), m.desk.Store.Host.Home())
}

func (m *Model) clone(s status.Space) tea.Cmd {
	name, secrets, exclude := m.nameInput("", ""), secretsInput(), excludeInput()
	m.desk.Fill(&dialog.Form{Title: "Clone " + s.Name, Inputs: []*dialog.Input{name, secrets, exclude}, Verb: "clone", Submit: func(done func()) tea.Cmd {
		var copied filter.Report
		name, opts := name.Value(), copyOptions(secrets, exclude)
		return m.desk.Start(session.Job{
			Label: "Cloning " + s.Name, Failed: "Not cloned",
			Long: func(ctx context.Context, report work.Progress) (err error) {
				_, copied, err = clone.Space(ctx, m.desk.Store, s.Name, name, opts, report)
				return err
			},
			Done: keys.Just(func() {
				m.made(done, name, "Cloned %s to %s: %s.", s.Name, name, extent(copied.Entries, copied.Bytes))
				m.tell("Cloned to "+name, differences(copied))
			}),
		})
	}})
	return nil
}

func extent(entries int, bytes int64) string {
	return human.Count(entries, "entry") + ", " + human.Size(bytes)
}

// differences says how a copy differs from its source in ways that the user may have to mend.
func differences(report filter.Report) (text widget.Text) {
	addNotes(&text, "Left out", report.LeftOut)
	addNotes(&text, "Still holding the old path", report.NotRewritten)
	if len(report.Repositories) > 0 {
		text.Heading("Repositories kept")
		text.Item("  ", theme.Plain, human.List(report.Repositories, 200))
	}
	if len(report.Bound) > 0 {
		text.Heading("Bound directories, not copied")
		text.Item("  ", theme.Plain, strings.Join(report.Bound, ", "))
	}
	return text
}

func addNotes(text *widget.Text, heading string, notes []tree.Note) {
	const most = 200
	if len(notes) > 0 {
		text.Heading(heading)
	}
	for _, note := range notes[:min(len(notes), most)] {
		text.Item("  ", theme.Plain, "~/"+note.Path+": "+note.Reason)
	}
	if len(notes) > most {
		text.Item("  ", theme.Dim, fmt.Sprintf("and %d more", len(notes)-most))
	}
}
