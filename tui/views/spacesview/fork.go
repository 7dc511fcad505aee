package spacesview

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/widget"
)

// fork makes a fork of the selected space's project, or else of the one around the working directory.
func (m *Model) fork() tea.Cmd {
	usual := cmp.Or(string(m.selected().Project), m.desk.WorkingDir)
	name, project := m.nameInput("", ""), m.projectInput(usual)
	name.About = "A name for the task, such as fix-login. The fork gets a whole copy of the project to itself."
	m.desk.Fill(&dialog.Form{Title: "Fork a project", Inputs: []*dialog.Input{name, project}, Verb: "fork", Submit: func(done func()) tea.Cmd {
		return m.startForking(name.Value(), cmp.Or(m.typedPath(project), usual), done)
	}})
	return nil
}

func (m *Model) startForking(name, dir string, closeForm func()) tea.Cmd {
	var forked lifecycle.Forked
	store := m.desk.Store
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(m.desk.WorkingDir, dir)
	}
	return m.desk.Start(session.Job{
		Label: "Copying the project", Failed: "Not forked",
		Long: func(ctx context.Context, report work.Progress) (err error) {
			setup := lifecycle.Setup{Suggested: network.Suggestion()}
			if setup.Project, err = disk.Resolve(dir); err != nil {
				return err
			}
			if setup.On, err = lifecycle.GroundAt(store, setup.Project); err != nil {
				return err
			}
			forked, err = lifecycle.CreateFork(ctx, store, name, "", setup, report)
			return err
		},
		Done: keys.Just(func() {
			m.made(closeForm, name, "Forked %s. ! runs an agent there, and enter a shell.", m.desk.Path(string(forked.Project)))
			var lacks widget.Text
			for _, note := range forked.NotCopied[:min(len(forked.NotCopied), mostListed)] {
				lacks.Add(theme.Plain, m.desk.Path(note.Path)+": "+note.Reason)
			}
			m.tell("The copy lacks "+human.Count(len(forked.NotCopied), "path"), lacks)
		}),
	})
}

// forkLine has a fork's branch, how much it has changed, and its ports. The branch gives way.
func (m *Model) forkLine(name string, width int) string {
	const lead, shortestBranch = indent + "└ ", 6
	f := m.desk.Forks.Of(name)
	switch {
	case f == nil:
		return theme.Dim.Paint(lead + pending)
	case f.Err != nil:
		return theme.Dim.Paint(lead) + theme.Bad.Paint("✗ not compared")
	}
	rest := reviewview.ForkExtent(f.Summary)
	var ports []string
	for _, port := range m.desk.Activity.Ports[name] {
		ports = append(ports, fmt.Sprintf(":%d", port.Host))
	}
	if len(ports) > 0 {
		rest += "  " + theme.Accent.Paint(strings.Join(ports, " "))
	}
	branch := ""
	if f.Summary.Branch != "" {
		room := max(width-widget.Width(lead+"on   "+rest), shortestBranch)
		branch = theme.Dim.Paint("on ") + widget.Clip(human.Visible(f.Summary.Branch), room) + "  "
	}
	return widget.Clip(theme.Dim.Paint(lead)+branch+rest, width)
}

func (m *Model) describeForkWork(text *widget.Text, s status.Space) {
	const mostCommits = 8
	f := m.desk.Forks.Of(s.Name)
	if f == nil {
		return
	}
	if f.Err != nil {
		text.Gap()
		text.Failure(f.Err)
		return
	}
	reviewview.ListCommits(text, f.Changes.Commits, mostCommits)
	rows := slices.Clone(f.Rows()[:min(len(f.Rows()), mostListed)])
	for i := range rows {
		rows[i].Path = strings.TrimPrefix(rows[i].Path, f.Changes.Project()+"/")
	}
	m.describeChanges(text, "Changed in its copy", rows, len(f.Rows()))
}
