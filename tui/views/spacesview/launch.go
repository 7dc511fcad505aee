package spacesview

import (
	"cmp"
	"errors"
	"os/exec"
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

// Verb is the command of Quarters that a launch stands for.
type Verb string

// The verbs.
const (
	Shell Verb = "enter"
	Exec  Verb = "exec"
	Try   Verb = "try"
	Run   Verb = "run"
)

// Launch is a program to hand the terminal to.
type Launch struct {
	Verb    Verb
	Space   string // empty if the verb finds its own
	Dir     string // empty for the working directory
	Command []string
}

// Outcome is what a launch has to say once it has ended.
type Outcome struct {
	Space   string // that it ran in, if that still exists
	Remarks []string
}

// Enter prepares a supervised launch. Once the program has ended, report says how that went.
type Enter func(Launch) (program *exec.Cmd, report func(ended error) (Outcome, error))

func (m *Model) shell(s status.Space) tea.Cmd { return m.launch(s, nil) }

// usualShell reads the lines that are typed for a space which is yet to be found or made.
func (m *Model) usualShell() string { return cmp.Or(m.desk.Store.Host.Env["SHELL"], "/bin/sh") }

func commandInput(ifEmpty string) *dialog.Input {
	return dialog.Text("Command", "", func(line string) error {
		if strings.TrimSpace(line) == "" {
			return errors.New(ifEmpty)
		}
		return nil
	})
}

// run asks for a command, and offers the last ones.
func (m *Model) run(s status.Space) tea.Cmd {
	in := commandInput("type a command, such as claude")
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
	verb, failed := Shell, "Cannot enter "+s.Name
	if command != nil {
		verb, failed = Exec, "Cannot run that in "+s.Name
	}
	if s.Damage != nil {
		m.desk.Fail(failed, s.Damage)
		return nil
	}
	return m.start(Launch{Verb: verb, Space: s.Name, Command: command}, failed, m.returned)
}

// start carries a launch out. Failed is the title of its error.
func (m *Model) start(launch Launch, failed string, then func(Outcome)) tea.Cmd {
	program, report := m.enter(launch)
	return m.desk.Lend(launch.Space, program, func(ended error) tea.Cmd {
		outcome, err := report(ended)
		if err != nil {
			m.desk.Fail(failed, err)
			return nil
		}
		m.facts.size.Forget(outcome.Space)
		m.facts.unpushed.Forget(outcome.Space)
		then(outcome)
		return nil
	})
}

// returned says what a run has left, in the home and in the project.
func (m *Model) returned(outcome Outcome) {
	name := outcome.Space
	now, _ := m.desk.Status(name)
	switch {
	case now.Fork:
		m.desk.Say("Left %s. r reviews its work, and b brings it over as a branch.", name)
	case len(now.Waiting()) > 0:
		m.desk.Say("Left %s. %s; r reviews.", name, human.Waiting(len(now.Waiting())))
	case now.Kind == space.Layered && len(outcome.Remarks) == 0:
		m.desk.Done("Left %s. No changes wait.", name)
	default:
		m.desk.Done("Left %s.", name)
	}
	title, text := "After the run in "+name, remarksText(outcome.Remarks)
	if now.Kind == space.Layered && len(text) > 0 {
		m.desk.Offer(title, text, keys.Bind("r", "Review", keys.Just(func() { m.review(name) })).Footer("review"))
	} else {
		m.tell(title, text)
	}
}

func remarksText(remarks []string) (text widget.Text) {
	for _, remark := range remarks {
		text.Gap()
		text.Add(theme.Plain, remark)
	}
	return text
}
