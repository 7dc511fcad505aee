package spacesview

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/space/recent"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// job is one of the things that people come to Quarters for.
type job struct {
	title, gist string // for its row
	about       string
	command     string // that does the same in a shell
	start       func() tea.Cmd
}

func (m *Model) jobs() []job {
	return []job{{
		title: "Run an agent", gist: "safely, in one of your projects",
		about:   "It works on the project, with your keys and logins hidden. You review what it changes, and can take that back.",
		command: "quarters run claude", start: m.runAgent,
	}, {
		title: "Try an installer", gist: "and see what it would change",
		about:   "It runs on your own home, without your keys and logins. What it writes there waits until you apply it.",
		command: "quarters try -- sh install.sh", start: m.tryInstaller,
	}, {
		title: "Set up a client", gist: "with its own author, keys and logins",
		about:   "The client gets a home of its own. Git in its directory then commits and pushes as that client alone.",
		command: "quarters create acme --for ~/code/acme", start: func() tea.Cmd { return m.setUpClient("") },
	}}
}

// clientJob sets a space up for a directory that is known already.
func (m *Model) clientJob(dir string) job {
	return job{
		title: "  " + m.desk.Path(dir),
		about: "Your git config gives this directory settings of its own. A space for it takes the author and keys that you use there.",
		start: func() tea.Cmd { return m.setUpClient(human.Tilde(dir, m.desk.Store.Host.Home())) },
	}
}

func (j job) row(width int) string {
	const titleWidth = 18
	if j.gist == "" || titleWidth+widget.Width(j.gist) > width {
		return widget.ClipStart(j.title, width)
	}
	return theme.Strong.Paint(widget.Fit(j.title, titleWidth)) + theme.Dim.Paint(j.gist)
}

func (j job) describe() (text widget.Text) {
	text.Add(theme.Plain, j.about)
	if j.command != "" {
		text.Gap()
		text.Item(theme.Dim.Paint("$ "), theme.Accent, j.command)
	}
	return text
}

// chooseJob offers what the first screen does, once there are spaces.
func (m *Model) chooseJob() {
	jobs := m.jobs()
	menu := &dialog.Menu{
		Title: "What would you like to do?", Count: len(jobs),
		Row:   func(i, width int) string { return jobs[i].row(width) },
		About: func(i int) widget.Text { return jobs[i].describe() },
	}
	menu.Actions.Bindings = []keys.Binding{keys.Bind("enter", "Start", func() tea.Cmd {
		menu.Close()
		return jobs[menu.List.Cursor].start()
	}).Footer("start")}
	m.desk.Choose(menu)
}

// runAgent keeps its form until the run has begun, since the directory may be no project.
func (m *Model) runAgent() tea.Cmd {
	command := commandInput("type a command, such as claude")
	command.About = "Any command will do. The project's own layered space is made on first use."
	project := m.projectInput(m.desk.WorkingDir)
	m.desk.Fill(&dialog.Form{Title: "Run an agent", Inputs: []*dialog.Input{command, project}, Verb: "run", Submit: func(done func()) tea.Cmd {
		line := cmp.Or(strings.TrimSpace(command.Value()), command.Placeholder)
		launch := Launch{Verb: Run, Dir: m.typedPath(project), Command: recent.Command(line, m.usualShell())}
		return m.start(launch, "Cannot run that", func(outcome Outcome) {
			done()
			m.Select(outcome.Space)
			m.returned(outcome)
		})
	}})
	host := m.desk.Store.Host
	return task.Run(func() ([]string, error) { return status.InstalledAgents(host), nil }, func(agents []string, _ error) tea.Cmd {
		if len(agents) > 0 {
			command.Placeholder, command.Check = agents[0], nil
			command.About = "You have " + strings.Join(agents, ", ") + ". Any other command will do too."
		}
		return nil
	})
}

func (m *Model) projectInput(usual string) *dialog.Input {
	in := m.pathInput("Project", "The project's directory, or any inside it.", nil)
	in.Placeholder = m.desk.Path(usual)
	return in
}

func (m *Model) tryInstaller() tea.Cmd {
	in := commandInput("type a command, such as: sh install.sh")
	in.Placeholder = "curl -fsSL https://example.com/install.sh | sh"
	in.About = "Paste the line from the tool's page. Nothing in your home changes until you apply it."
	m.desk.Fill(&dialog.Form{Title: "Try an installer", Inputs: []*dialog.Input{in}, Verb: "try", Submit: func(done func()) tea.Cmd {
		done()
		return m.start(Launch{Verb: Try, Command: recent.Command(strings.TrimSpace(in.Value()), m.usualShell())}, "Cannot try that", m.tried)
	}})
	return nil
}

// tried opens the review of a trial, unless it left nothing and so is gone.
func (m *Model) tried(outcome Outcome) {
	if outcome.Space == "" {
		m.desk.Done("It changed nothing in your home.")
	} else {
		m.Select(outcome.Space)
		m.review(outcome.Space)
	}
	m.tell("After the trial", remarksText(outcome.Remarks))
}
