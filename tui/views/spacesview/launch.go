package spacesview

import (
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/space"
	"example.com/quarters/core/space/recent"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) shell(s status.Space) tea.Cmd { return m.launch(s, nil) }

// run asks for a command, and offers the last ones.
func (m *Model) run(s status.Space) tea.Cmd {
	in := dialog.Text("Command", "", func(line string) error {
		if strings.TrimSpace(line) == "" {
			return errors.New("type a command, such as claude")
		}
		return nil
	})
	in.About = "It gets the whole terminal, as the shell does."
	m.desk.Fill(&dialog.Form{Title: "Run in " + s.Name, Inputs: []*dialog.Input{in}, Verb: "run", Submit: func(done func()) tea.Cmd {
		done()
		line := strings.TrimSpace(in.Value())
		remember := task.Run(func() (struct{}, error) { return struct{}{}, recent.Remember(s.Space, line) },
			func(struct{}, error) tea.Cmd { return nil }) // on a full disk it is only not offered again
		return tea.Batch(remember, m.launch(s, recent.Command(line, s.DefaultShell)))
	}})
	return task.Run(func() ([]string, error) { return status.LastCommands(s), nil }, func(lines []string, _ error) tea.Cmd {
		in.Earlier = lines
		return nil
	})
}

// launch gives the terminal to a command in a space or, with none, to its shell.
func (m *Model) launch(s status.Space, command []string) tea.Cmd {
	failed := "Cannot enter " + s.Name
	if command != nil {
		failed = "Cannot run that in " + s.Name
	}
	if s.Damage != nil {
		m.desk.Fail(failed, s.Damage)
		return nil
	}
	program, report := m.enter(s.Name, command)
	return m.desk.Lend(s.Name, program, func(ended error) tea.Cmd {
		if remarks, err := report(ended); err != nil {
			m.desk.Fail(failed, err)
		} else {
			m.returned(s, remarks)
		}
		return nil
	})
}

// returned says what a run has left, in the home and in the project.
func (m *Model) returned(s status.Space, remarks []string) {
	switch now, _ := m.desk.Status(s.Name); {
	case len(now.Waiting()) > 0:
		m.desk.Say("Left %s. %s; r reviews.", s.Name, human.Waiting(len(now.Waiting())))
	case now.Kind == space.Layered && len(remarks) == 0:
		m.desk.Done("Left %s. No changes wait.", s.Name)
	default:
		m.desk.Done("Left %s.", s.Name)
	}
	var text widget.Text
	for _, remark := range remarks {
		text.Gap()
		text.Add(theme.Plain, remark)
	}
	if title := "After the run in " + s.Name; s.Kind == space.Layered && len(text) > 0 {
		m.desk.Offer(title, text, keys.Bind("r", "Review", keys.Just(func() { m.review(s.Name) })).Footer("review"))
	} else {
		m.tell(title, text)
	}
}
