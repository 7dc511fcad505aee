package spacesview

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/copies/filter"
	"example.com/quarters/core/doctor"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/holders"
	"example.com/quarters/core/space/relocate"
	"example.com/quarters/core/status"
	"example.com/quarters/core/status/losses"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/doctorview"
	"example.com/quarters/tui/widget"
)

// tell shows remarks, if there are any.
func (m *Model) tell(title string, text widget.Text) {
	if len(text) > 0 {
		m.desk.Tell(title, text)
	}
}

// nameInput checks a new space's name while it is typed. Own is a name that it may keep.
func (m *Model) nameInput(text, own string) *dialog.Input {
	var taken []string
	for _, s := range m.desk.Spaces {
		if s.Name != own {
			taken = append(taken, s.Name)
		}
	}
	in := dialog.Text("Name", text, func(name string) error { return space.CheckNewName(name, taken) })
	in.About = "Letters, digits, - and _, such as work or client-a."
	return in
}

// made closes a form, and selects the space that it made.
func (m *Model) made(closeForm func(), name, format string, args ...any) {
	closeForm()
	m.Select(name)
	m.desk.Done(format, args...)
}

func (m *Model) rename(s status.Space) tea.Cmd {
	name := m.nameInput(s.Name, s.Name)
	m.desk.Fill(&dialog.Form{Title: "Rename " + s.Name, Inputs: []*dialog.Input{name}, Verb: "rename", Submit: func(done func()) tea.Cmd {
		var moved relocate.Outcome
		to := name.Value()
		if to == s.Name {
			done()
			return nil
		}
		return m.desk.Start(session.Job{
			Label: "Renaming " + s.Name, Failed: "Not renamed",
			Short: func() (err error) { _, moved, err = lifecycle.Rename(m.desk.Store, s.Name, to); return err },
			Done: keys.Just(func() {
				m.made(done, to, "Renamed %s to %s.", s.Name, to)
				m.tell("Renamed to "+to, differences(filter.Report{Outcome: moved}))
			}),
		})
	}})
	return nil
}

func (m *Model) remove(s status.Space) tea.Cmd {
	name := dialog.Text("Name", "", func(typed string) error {
		if typed != s.Name {
			return fmt.Errorf("that is not %s", s.Name)
		}
		return nil
	})
	name.About = "Type " + s.Name + " to go on."
	submit := func(done func()) tea.Cmd {
		done()
		return m.desk.Start(session.Job{
			Label: "Removing " + s.Name, Failed: "Not removed", Space: s.Name,
			Short: func() error { return lifecycle.Remove(m.desk.Store, s.Name) },
			Done:  keys.Just(func() { m.desk.Done("Removed %s.", s.Name) }),
		})
	}
	form := &dialog.Form{Title: "Remove " + s.Name, Inputs: []*dialog.Input{name}, Verb: "remove", Grave: true, Submit: submit}
	form.Intro = dialog.Says("This deletes the space for good.")
	m.desk.Fill(form)
	return task.Run(func() (losses.Report, error) { return losses.Of(m.desk.Store, s.Listed), nil }, func(lost losses.Report, _ error) tea.Cmd {
		form.Intro = dialog.Says("This deletes " + lost.Summary + ".")
		for _, warning := range lost.Warnings() {
			form.Intro.Item(theme.Caution.Paint("! "), theme.Caution, warning)
		}
		for _, remark := range lost.Remarks() {
			form.Intro.Add(theme.Plain, remark)
		}
		return nil
	})
}

func (m *Model) stop(s status.Space) tea.Cmd {
	var stopped []holders.Holder
	job := session.Job{
		Label: "Stopping " + s.Name, Failed: "Not stopped", Space: s.Name,
		Short: func() (err error) { stopped, err = holders.Stop(m.desk.Store, s.Space); return err },
		Done:  keys.Just(func() { m.desk.Done("Stopped %s in %s.", human.Count(len(stopped), "program"), s.Name) }),
	}
	m.desk.Ask(dialog.Question{
		Title: "Stop " + s.Name + "?", Verb: "stop", Yes: func() tea.Cmd { return m.desk.Start(job) },
		Text: dialog.Says("This ends " + commands(s.Holders) + ". Unsaved work there is lost."),
	})
	return nil
}

func (m *Model) check(s status.Space) tea.Cmd {
	var checkup doctor.Checkup
	return m.desk.Start(session.Job{
		Label: "Checking " + s.Name,
		Short: func() error { checkup = doctor.CheckUp(m.desk.Store, s.Listed); return nil },
		Done: keys.Just(func() {
			if len(checkup.Wrong()) == 0 {
				m.desk.Done("Checked %s. Nothing is wrong.", s.Name)
			}
			m.tell("Checks of "+s.Name, doctorview.Checkup(checkup, m.desk.Path))
		}),
	})
}

func (m *Model) settings(s status.Space) tea.Cmd {
	// A space whose manifest could be read may be damaged by these very settings.
	if s.Damage != nil && s.Kind == "" {
		m.desk.Fail("Cannot edit "+s.Name, s.Damage)
		return nil
	}
	var draft settings.Draft
	return m.desk.Start(session.Job{
		Label: "Opening the settings", Failed: "Not edited",
		Short: func() (err error) { draft, err = settings.NewDraft(s.SettingsPath()); return err },
		Done: func() tea.Cmd {
			return m.desk.Edit(s.Name, draft.Path, draft, func() { m.desk.Done("Saved the settings of %s.", s.Name) })
		},
	})
}
