package reviewview

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/project"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// projects is what runs have done to their projects. Comparing one is a scan
// of it, so that happens only while the view shows, and one at a time.
type projects struct {
	bySpace   map[string]*status.Project
	ofForks   map[string]bool // the forks whose last run the user has asked for
	revision  int
	comparing bool
	wanted    time.Time // a comparison from before this is out of date
	rereads   int
}

// awaited reports whether a space's project, or its copy of that, has yet to be compared since the user came.
func (m *Model) awaited(name string) bool {
	return m.isOutdated(name) || (m.isFork(name) && m.desk.Forks.IsAwaited(name))
}

func (m *Model) isOutdated(name string) bool {
	known := m.projects.bySpace[name]
	return m.listsLastRun(name) && (known == nil || known.At.Before(m.projects.wanted))
}

// listsLastRun is false for a fork until the user asks, since its own rows say much the same of its copy.
func (m *Model) listsLastRun(name string) bool {
	_, saved := m.desk.Saved[name]
	return saved && (!m.isFork(name) || m.projects.ofForks[name])
}

// toggleLastRun lists what a fork's last run changed, as for any layer, or hides that again.
func (m *Model) toggleLastRun() tea.Cmd {
	name := m.selected().space
	m.projects.ofForks[name] = !m.projects.ofForks[name]
	m.projects.revision++
	if !m.projects.ofForks[name] {
		return nil
	}
	compare := m.projectComparer(name)
	return task.Run(func() (func(), error) { return compare(), nil }, func(keep func(), _ error) tea.Cmd {
		keep()
		m.refresh()
		if !m.goTo(func(r row) bool { return r.space == name && r.side() == inProject }) {
			m.desk.Say("No run in %s has changes to take back.", name)
		}
		return nil
	})
}

func (m *Model) isFork(name string) bool {
	_, found := slices.BinarySearch(m.desk.ForkNames, name)
	return found
}

// loadProject starts the comparison that has waited longest, if one is due.
func (m *Model) loadProject() tea.Cmd {
	p := &m.projects
	if p.rereads != m.desk.Rereads {
		p.rereads, p.wanted = m.desk.Rereads, time.Now()
	}
	if p.comparing {
		return nil
	}
	next, oldest := "", time.Now()
	for name, saved := range m.desk.Saved {
		switch known := p.bySpace[name]; {
		case !m.listsLastRun(name):
		case known == nil || (m.opening != nil && *m.opening == name && m.isOutdated(name)):
			next, oldest = name, time.Time{}
		case known.At.Before(oldest) && (m.isOutdated(name) || known.Due(saved, status.Closely)):
			next, oldest = name, known.At
		}
	}
	if next == "" {
		return nil
	}
	p.comparing = true
	compare := m.projectComparer(next)
	return task.Run(func() (func(), error) { return compare(), nil }, func(keep func(), _ error) tea.Cmd {
		p.comparing = false
		keep()
		return nil
	})
}

// A comparer is called off the event loop. The function that it returns shows what it has found.
type comparer = func() (keep func())

// comparers gives one for each thing that is listed of a space's project, or of its copy of that.
func (m *Model) comparers(name string) (all []comparer) {
	if m.isFork(name) {
		all = append(all, m.desk.ForkComparer(name))
	}
	if m.listsLastRun(name) {
		all = append(all, m.projectComparer(name))
	}
	return all
}

func (m *Model) projectComparer(name string) comparer {
	sp, saved := m.spaceOf(name), m.desk.Saved[name]
	return func() func() {
		found := status.CompareProject(m.desk.Life(), m.desk.Store, sp, m.desk.WorkingDir, saved)
		return func() { m.projects.take(name, found) }
	}
}

// take keeps a comparison, unless a later one has overtaken it.
func (p *projects) take(name string, found *status.Project) {
	if known := p.bySpace[name]; known == nil || !found.At.Before(known.At) {
		p.bySpace[name] = found
		p.revision++
	}
}

// projectOf returns a space's last comparison, if there is anything to show of it.
func (m *Model) projectOf(name string) *status.Project {
	known := m.projects.bySpace[name]
	if !m.listsLastRun(name) || known == nil || (known.Changes == nil && known.Err == nil) {
		return nil
	}
	return known
}

// projectRows lists a project's heading, and then what a restore could put back.
func (m *Model) projectRows(name string) []row {
	p := m.projectOf(name)
	switch {
	case p == nil:
		return nil
	case p.Err != nil:
		return []row{{shown: shown{target{space: name, from: unreadable}, digest(p.Err)}, project: p}}
	}
	heading := row{shown: shown{target{space: name, from: p.Changes.Checkpoint.Number}, digest(len(p.Rows))}, project: p}
	return m.appendRows([]row{heading}, heading, p.Rows, p.Changes.Files)
}

func spanInWords(span project.Span) string {
	switch span {
	case project.WholeRun:
		return "during this run, counting any of your own"
	case project.UnseenEnd:
		return "since this run began, whose end was not seen"
	}
	return "since this run began, counting any of your own"
}

// describeSigns explains the signs that the project's rows have.
func describeSigns(text *widget.Text, p *status.Project) {
	explain := func(sign, meaning string, has func(change.Row) bool) {
		if slices.ContainsFunc(p.Rows, has) {
			text.Gap()
			text.Item(sign, theme.Plain, meaning)
		}
	}
	explain(theme.Caution.Paint("! "), "marks what can run code outside the space. Read those first.", func(c change.Row) bool { return c.RunsAtStart })
	explain(theme.Caution.Paint("? "), "is flagged: restoring all leaves it.", func(c change.Row) bool { return c.Flag != "" })
	explain(theme.Bad.Paint("✗ "), "has changed since the run too.", func(c change.Row) bool { return c.Conflict })
	if slices.ContainsFunc(p.Rows, p.Changes.IsContested) {
		text.Gap()
		text.Add(theme.Dim, "To go back whatever has happened since: "+p.Changes.Regardless(nil))
	}
}

func describeProject(p *status.Project, path func(string) string) *diffview.Document {
	const mostLeftOut = 20
	var text widget.Text
	if p.Err != nil {
		text.Failure(p.Err)
		return remark(text)
	}
	c, files := p.Changes.Checkpoint, "real files"
	if p.Changes.Space.Fork {
		files = "the fork's copy"
	}
	text.Add(theme.Plain, human.Count(len(p.Rows), "change")+" to "+files+" "+spanInWords(p.Changes.Span)+". A restore puts a file back as it was when the run began.")
	text.Gap()
	text.Field("Run", human.Brief(string(c.Command)))
	text.Field("In", path(string(c.Directory)))
	text.Field("Began", fmt.Sprintf("%s (checkpoint %d)", c.Created().Format("2 Jan 15:04"), c.Number))
	if p.Bytes > 0 {
		text.Field("Saved", human.Size(p.Bytes)+" in all of the space's checkpoints")
	}
	describeSigns(&text, p)
	if leftOut := p.Changes.LeftOut; len(leftOut) > 0 {
		text.Heading("Not in the checkpoint")
		for _, note := range leftOut[:min(len(leftOut), mostLeftOut)] {
			text.Item("  ", theme.Plain, note.Path+": "+note.Reason)
		}
		if more := len(leftOut) - mostLeftOut; more > 0 {
			text.Item("  ", theme.Dim, fmt.Sprintf("and %d more", more))
		}
	}
	return remark(text)
}
