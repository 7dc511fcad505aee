// Package reviewview is the manager's second view: one queue of what waits in all layered spaces and forks, and
// of what their runs did to projects, the diff of the selected change, and apply, discard, restore and undo.
package reviewview

import (
	"errors"
	"fmt"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// Model is the view.
type Model struct {
	desk *session.Desk

	filter           widget.Filter
	rows             []row
	built            builtFrom
	waiting, layered int
	listed           int // changes of homes and projects, before the filter
	projects         projects
	opened           map[target]bool        // trees
	marks            map[target]*change.Row // as each was when it was marked
	opening          *string                // the space to open on, once it has been read

	reading  sync.Mutex // a review is read by one goroutine at a time
	document task.Lookup[shown, *diffview.Document]
	counts   map[target]count
	counting bool
	onScreen target // whose diff is in the pane
	outdated target // the row whose diff turned out stale, until one is read

	studied  shown          // the selected row as it first showed
	read     map[shown]bool // diffs whose end has been on screen
	applied  map[applied]bool
	split    widget.Split
	list     widget.List
	diff     diffview.Model
	blank    *diffview.Document
	overview widget.Pager
}

// New makes the view.
func New(d *session.Desk) *Model {
	m := &Model{
		desk: d, built: builtFrom{revision: -1}, blank: &diffview.Document{}, marks: map[target]*change.Row{},
		opened: map[target]bool{}, counts: map[target]count{}, read: map[shown]bool{}, applied: map[applied]bool{},
		projects: projects{bySpace: map[string]*status.Project{}, ofForks: map[string]bool{}},
	}
	m.diff.Show(m.blank, widget.Size{Width: 1, Height: 1})
	return m
}

// Title names the tab, and counts what waits.
func (m *Model) Title() string {
	m.refresh()
	if m.waiting == 0 {
		return "Review"
	}
	return fmt.Sprintf("Review (%d)", m.waiting)
}

// Open selects what most needs a look in a space. With no name, the cursor stays if it is on a change.
func (m *Model) Open(name string) {
	if name != "" {
		m.filter = ""
	}
	m.opening, m.projects.wanted = &name, time.Now()
	m.desk.Forks.Outdate()
}

func (m *Model) refresh() {
	if now := (builtFrom{m.desk.Revision, m.projects.revision, m.desk.Forks.Revision, m.filter}); now != m.built {
		m.built = now
		m.rebuild()
	}
}

// open reports false while only a project that is still being compared could have something to show.
func (m *Model) open(name string) bool {
	if name == "" && m.studied.path != "" && m.studied.target == m.selected().target {
		return true
	}
	ours := func(r row) bool { return name == "" || r.space == name }
	waits := func(r row) bool { return ours(r) && r.path != "" && r.side() != inProject }
	startUp := m.goTo(func(r row) bool { return waits(r) && r.change != nil && r.change.RunsAtStart })
	switch {
	case startUp || m.goTo(waits) || m.goTo(ours):
	case m.awaited(name):
		return false
	case name != "" && len(m.rows) > 0:
		m.desk.Say("Nothing waits in %s. These changes are other spaces'.", name)
	}
	m.split.InDetail = startUp && m.split.Narrow()
	return true
}

// LayOut lays the view out, and loads what the visible rows need.
func (m *Model) LayOut(size widget.Size) tea.Cmd {
	const narrowestList, widestList = 38, 72
	m.refresh()
	m.split.Resize(size, min(max(size.Width*9/20, narrowestList), widestList))
	if m.opening != nil && m.desk.Revision > 0 && m.open(*m.opening) {
		m.opening = nil
	}
	m.list.Resize(len(m.rows), m.split.List.Inner().Height)
	m.desk.OnScreen = []string{m.selected().space}
	if len(m.rows) == 0 {
		m.split.List, m.split.InDetail, m.onScreen = size, false, target{}
		m.overview.Show(m.nothingWaits(), size.Inner())
		m.diff.Show(m.blank, size.Inner())
		return tea.Batch(m.loadProject(), m.desk.CompareForks(status.Closely))
	}
	return tea.Batch(m.loadCounts(), m.loadDiff(), m.loadProject(), m.desk.CompareForks(status.Closely))
}

// loadDiff shows the selected row's document once it is there, and keeps track of what the user has seen.
func (m *Model) loadDiff() tea.Cmd {
	r, room := m.selected(), m.split.Detail.Inner()
	if r.target != m.studied.target {
		m.studied = r.shown
	}
	// A file that a run goes on writing stays on screen meanwhile. No key acts on a version newer than the one studied.
	rewritten := m.studied != r.shown && m.onScreen == r.target
	if !m.document.Has(r.shown) {
		if !rewritten {
			m.onScreen = target{}
			m.diff.Show(m.blank, room)
		}
		return m.document.Want(r.shown, func() (*diffview.Document, error) { return m.describe(r) })
	}
	doc, err := m.document.Last()
	stale := errors.Is(err, change.ErrStale)
	m.onScreen = r.target
	switch {
	case rewritten && stale:
		return nil
	case rewritten && r.change != nil && !mustBeRead(*r.change):
		m.diff.Follow(doc, room)
	default:
		m.diff.Show(doc, room)
	}
	if stale && m.outdated != r.target {
		m.outdated = r.target
		return m.desk.Refresh(r.space, keys.Just(m.acted))
	}
	if err == nil && m.split.DetailShows() && m.desk.Top() == nil {
		m.outdated = target{}
		m.diff.Seen()
		if m.diff.ReadAll() {
			m.read[r.shown] = true
		}
	}
	return nil
}

func (m *Model) spaceOf(name string) space.Space {
	status, _ := m.desk.Status(name)
	return status.Space
}

// Mover is the pane that has the keys.
func (m *Model) Mover() keys.Mover { return m.split.Focused(&m.list, &m.diff) }

// Mouse selects and scrolls.
func (m *Model) Mouse(event tea.MouseMsg) { m.split.Mouse(event, &m.list, 0, &m.diff) }
