// Package activityview is the manager's fourth view: the runs of all spaces, and what each did.
package activityview

import (
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/launch/network"
	"example.com/quarters/core/layer/record"
	"example.com/quarters/core/layer/runs"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Model is the view.
type Model struct {
	desk       *session.Desk
	openReview func(space string)
	filter     widget.Filter

	arranged arrangement // what rows were made from
	rows     []status.Run
	split    widget.Split
	list     widget.List
	detail   detail

	counted task.Lookup[countKey, counted]
	news    news
}

type arrangement struct {
	revision int
	filter   widget.Filter
}

// news is the tab's count, and what that was made from.
type news struct {
	revision, count int
	seen            time.Time
}

// New makes the view.
func New(d *session.Desk, openReview func(space string)) *Model {
	return &Model{desk: d, openReview: openReview}
}

// Title names the tab, with the number of hosts that were refused since the user last looked.
func (m *Model) Title() string {
	if activity := m.desk.Activity; activity.Revision != m.news.revision || m.desk.Seen != m.news.seen {
		m.news = news{activity.Revision, activity.RefusedSince(m.desk.Seen), m.desk.Seen}
	}
	if m.news.count == 0 {
		return "Activity"
	}
	return fmt.Sprintf("Activity (%d)", m.news.count)
}

// Open goes to the first run that has a new refusal, if there is one.
func (m *Model) Open() {
	m.arrange()
	isNew := func(host record.Host) bool { return host.Last().After(m.desk.Seen) }
	if i := slices.IndexFunc(m.rows, func(run status.Run) bool { return slices.ContainsFunc(run.Open, isNew) }); i >= 0 {
		m.list.Cursor = i
	}
}

// Leave notes that the user has seen the refusals.
func (m *Model) Leave() {
	if m.desk.Activity.RefusedSince(m.desk.Seen) > 0 {
		m.desk.MarkSeen()
	}
}

// arrange keeps the cursor on its run.
func (m *Model) arrange() {
	now := arrangement{m.desk.Activity.Revision, m.filter}
	if now == m.arranged {
		return
	}
	was, hadRows := m.selected()
	m.arranged, m.rows = now, m.desk.Activity.Runs
	if m.filter != "" {
		m.rows = slices.DeleteFunc(slices.Clone(m.rows), func(run status.Run) bool { return !m.filter.Admits(wordsOf(run)...) })
	}
	i := slices.IndexFunc(m.rows, func(run status.Run) bool { return isSame(run, was) })
	if !hadRows || i < 0 {
		i = 0
	}
	m.list.Cursor = i
}

func wordsOf(run status.Run) []string {
	words := []string{run.Space.Name, string(run.Command)}
	for _, host := range run.Hosts {
		words = append(words, host.Name())
	}
	return words
}

func isSame(a, b status.Run) bool { return a.Space.Name == b.Space.Name && a.Same(b.Run) }

func (m *Model) selected() (run status.Run, ok bool) {
	if m.list.Cursor >= len(m.rows) {
		return run, false
	}
	return m.rows[m.list.Cursor], true
}

// LayOut lays the view out.
func (m *Model) LayOut(size widget.Size) tea.Cmd {
	m.arrange()
	m.split.Resize(size, listWidth)
	m.list.Resize(len(m.rows), m.split.List.Inner().Height-m.summaryLines())
	run, _ := m.selected()
	m.detail.show(run, m.desk.Activity.Revision)
	m.detail.layOut(m.describe(run), m.split.Detail.Inner())
	return m.countSoFar(run)
}

// countKey changes when a run that goes on is to be counted again.
type countKey struct {
	startedUnixNS int64
	turn          time.Time
}

type counted struct {
	of      status.Run
	changes *record.Changes
	took    time.Duration
}

// countSoFar scans the layer and the project of the selected run. The larger they are, the less often.
func (m *Model) countSoFar(run status.Run) tea.Cmd {
	if run.Space.Name == "" || !run.GoesOn() || !m.split.DetailShows() {
		return nil
	}
	const restAfterCount = 50
	last, _ := m.counted.Last()
	every := (restAfterCount * last.took).Truncate(5*time.Second) + 2*time.Second
	life, store := m.desk.Life(), m.desk.Store
	return m.counted.Want(countKey{run.StartedUnixNS, time.Now().Truncate(every)}, func() (counted, error) {
		start := time.Now()
		changes, err := runs.CountSoFar(life, store, run.Space, run.Run)
		return counted{run, changes, time.Since(start)}, err
	})
}

// Mover is the pane that has the keys.
func (m *Model) Mover() keys.Mover { return m.split.Focused(&m.list, &m.detail) }

// Mouse selects and scrolls.
func (m *Model) Mouse(event tea.MouseMsg) {
	m.split.Mouse(event, &m.list, 0, &m.detail)
	if event.Button == tea.MouseButtonLeft && m.split.InDetail {
		m.detail.click(event.Y - 1)
	}
}

// Keys lists the view's keys.
func (m *Model) Keys() []keys.Table {
	run, hasRun := m.selected()
	rule, canAllow := m.detail.remedy()
	filter := keys.Just(func() {
		m.desk.Prompt("filter by space, command or host", func(text string) { m.filter = widget.Filter(text) })
	})
	return []keys.Table{signs(), {Title: "Activity", Bindings: []keys.Binding{
		keys.Bind("a", "Allow the selected host, at once and for later runs", func() tea.Cmd { return m.allow(run, rule) }).Footer("allow").If(canAllow),
		keys.Bind("r", "Review the changes in the run's space", keys.Just(func() { m.openReview(run.Space.Name) })).Footer("review").If(hasRun),
		keys.Bind("tab enter", "Move between the runs and the details", keys.Just(m.split.Toggle)).Footer(m.split.OtherWord("details")),
		keys.Bind("/", "Filter by space, command or host", filter).Footer("filter"),
	}}, keys.Back(
		keys.Step(m.split.InDetail, m.split.Toggle),
		keys.Step(m.filter != "", func() { m.filter = "" }),
	)}
}

func signs() keys.Table {
	return keys.Table{Title: "Signs", Signs: []keys.Sign{
		{Mark: "●", Ink: theme.Good, Meaning: "The run goes on"},
		{Mark: "○", Ink: theme.Dim, Meaning: "It has ended"},
		{Mark: "✗", Ink: theme.Bad, Meaning: "A host that was refused; beside a run, how many"},
		{Mark: "✓", Ink: theme.Good, Meaning: "A host that was refused, and has been allowed since"},
		{Mark: "↑ ↓", Ink: theme.Dim, Meaning: "What was sent to a host, and received from it"},
	}}
}

func (m *Model) allow(run status.Run, rule netrule.Rule) tea.Cmd {
	m.detail.choose()
	rules := []netrule.Rule{rule}
	var done network.Allowed
	return m.desk.Start(session.Job{
		Label: "Allowing " + string(rule), Failed: "Not allowed", Space: run.Space.Name,
		Short: func() (err error) { done, err = network.Allow(run.Space, rules); return err },
		Done:  keys.Just(func() { m.desk.Done("%s", done.InWords(run.Space.Name, rules)) }),
	})
}
