// Package spacesview is the manager's first view: every space, what runs in
// it, and all that can be done to one.
package spacesview

import (
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/widget"
)

// Model is the view.
type Model struct {
	desk   *session.Desk
	enter  Enter
	review func(name string)

	filter    widget.Filter
	rows      []row
	listed    int // the spaces that the filter admits
	rested    int // the row on which the cursor last came to rest
	built     builtFrom
	nameWidth int
	wanted    string // to be selected

	welcome   welcome
	split     widget.Split
	list      widget.List
	detail    widget.Pager
	described string
	compared  *comparison // nil unless it shows
	facts     facts
}

type builtFrom struct {
	revision int
	filter   widget.Filter
}

// New makes the view. Review switches to a space's waiting changes.
func New(d *session.Desk, enter Enter, review func(name string)) *Model {
	return &Model{desk: d, enter: enter, review: review, built: builtFrom{revision: -1}}
}

// Title names the tab.
func (m *Model) Title() string { return "Spaces" }

// Select moves the cursor to a space, and drops a filter that would hide it.
func (m *Model) Select(name string) { m.wanted, m.filter, m.built.revision = name, "", -1 }

// LayOut lays the view out.
func (m *Model) LayOut(size widget.Size) tea.Cmd {
	if m.compared != nil {
		return m.compared.layOut(m.desk.Life(), size)
	}
	if now := (builtFrom{m.desk.Revision, m.filter}); now != m.built {
		m.built = now
		m.rebuild()
	}
	m.split.Resize(size, min(m.nameWidth+otherColumns+6, size.Width*3/5))
	m.split.InDetail = m.split.InDetail && len(m.rows) > 0
	m.list.Resize(len(m.rows), m.split.List.Inner().Height-1)
	m.restCursor()
	from, to := m.list.Window()
	m.desk.OnScreen = nil
	for _, r := range m.rows[from:to] {
		m.desk.OnScreen = append(m.desk.OnScreen, r.space.Name)
	}
	if name := m.selected().Name; name != m.described {
		m.described = name
		m.detail.Jump(false)
	}
	if len(m.desk.Spaces) == 0 {
		m.split.List = size
		return m.layOutWelcome(size.Inner())
	}
	m.detail.Show(m.describe(m.selected()), m.split.Detail.Inner())
	return m.loadFacts()
}

// Mover is the pane that has the keys.
func (m *Model) Mover() keys.Mover {
	if c := m.compared; c != nil {
		return c.split.Focused(&c.list, &c.diff)
	}
	if len(m.desk.Spaces) == 0 {
		return &m.welcome.list
	}
	return m.split.Focused(&m.list, &m.detail)
}

// Mouse selects and scrolls.
func (m *Model) Mouse(event tea.MouseMsg) {
	if c := m.compared; c != nil {
		c.split.Mouse(event, &c.list, 0, &c.diff)
	} else if len(m.desk.Spaces) == 0 {
		m.split.Mouse(event, &m.welcome.list, len(m.welcome.intro), &m.detail)
	} else {
		m.split.Mouse(event, &m.list, 1, &m.detail)
		if event.Button == tea.MouseButtonLeft {
			m.restAfterClick()
		}
	}
}

// Keys lists the view's keys.
func (m *Model) Keys() []keys.Table {
	if m.compared != nil {
		return m.comparisonKeys(m.compared)
	}
	s := m.selected()
	some := s.Name != ""
	on := func(do func(status.Space) tea.Cmd) func() tea.Cmd { return func() tea.Cmd { return do(s) } }
	filter := keys.Just(func() { m.desk.Prompt("filter by name", func(text string) { m.filter = widget.Filter(text) }) })
	bringBranch := func() tea.Cmd { return reviewview.BringBranch(m.desk, s.Space) }
	clean := func(do func(status.Space) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd { return m.ifCopyable(s, do) }
	}
	return []keys.Table{{Title: "Spaces", Bindings: []keys.Binding{
		keys.Bind("enter", "Open a shell in the space", on(m.shell)).Footer("shell").If(some),
		keys.Bind("enter", "On the first screen, start the chosen job", m.welcome.start).Footer("start").If(len(m.desk.Spaces) == 0),
		keys.Bind("!", "Run a command in the space, or one of its last ones", on(m.run)).Footer("run").If(some),
		keys.Bind("r", "Review the space's changes", keys.Just(func() { m.review(s.Name) })).Footer("review").If(s.Kind == space.Layered),
		keys.Bind("tab", "Move between the list and the details", keys.Just(m.split.Toggle)).Footer(m.split.OtherWord("details")).If(some),
		keys.Bind("b", "Bring a fork's commits to your repository, as a branch", bringBranch).Footer("branch").If(s.Fork),
		keys.Bind("y", "Copy the space's public key", on(m.copyKey)).FooterIf(len(m.profileOf(s).Keys) > 0, "copy key").If(s.Kind == space.Clean),
		keys.Bind("n", "Make a new space, empty or from a template", m.create).Footer("new"),
		keys.Bind("N", "Run an agent, try an installer or set up a client", keys.Just(m.chooseJob)),
		keys.Bind("f", "Fork a project, to give an agent a copy of its own", m.fork).FooterIf(s.Project != "", "fork"),
		keys.Bind("s", "Stop all that runs in the space", on(m.stop)).Footer("stop").If(len(s.Holders) > 0),
		keys.Bind("D", "Remove the space, after you type its name", on(m.remove)).Footer("remove").If(some),
		keys.Bind("/", "Filter by name", filter).Footer("filter").If(len(m.desk.Spaces) > 0),
		keys.Bind("e", "Edit the space's settings", on(m.settings)).Footer("settings").If(some),
		keys.Bind("R", "Rename the space", on(m.rename)).Footer("rename").If(some),
		keys.Bind("b", "Bind a directory to the space", on(m.bind)).Footer("bind").If(some && !s.Fork),
		keys.Bind("B", "Unbind one of its directories", on(m.unbind)).If(len(s.Bound) > 0),
		keys.Bind("a", "Adopt a file of your home, such as a key", on(m.adopt)).If(s.Kind == space.Clean),
		keys.Bind("d", "Check the space for problems", on(m.check)).If(some),
	}}, {Title: "Copies", Bindings: []keys.Binding{
		keys.Bind("c", "Clone the space", clean(m.clone)).FooterIf(s.Kind == space.Clean, "clone").If(some),
		keys.Bind("S", "Open the space's snapshots", clean(m.snapshots)).FooterIf(s.Kind == space.Clean, "snapshots").If(some),
		keys.Bind("t", "Save the space as a template", clean(m.saveTemplate)).If(some),
		keys.Bind("T", "Open the templates", m.templates),
		keys.Bind("x", "Export the space to a file", clean(m.export)).FooterIf(s.Kind == space.Clean, "export").If(some),
		keys.Bind("i", "Import a space from a file", m.importSpace).Footer("import"),
	}}, {Title: "Signs", Signs: []keys.Sign{
		{Mark: "○ free", Ink: theme.Dim, Meaning: "Nothing runs in the space"},
		{Mark: "● running", Ink: theme.Good, Meaning: "Programs run in it"},
		{Mark: "● in use", Ink: theme.Caution, Meaning: "Another command works on it, such as a clone"},
		{Mark: "✗ damaged", Ink: theme.Bad, Meaning: "It cannot be read, and its details say why"},
	}}, keys.Back(
		keys.Step(m.split.InDetail, m.split.Toggle),
		keys.Step(m.filter != "", func() { m.filter = "" }),
	)}
}
