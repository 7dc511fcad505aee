package tui

import (
	"os/exec"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/status"
	"example.com/quarters/platform/proc"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/views/activityview"
	"example.com/quarters/tui/views/doctorview"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/views/spacesview"
	"example.com/quarters/tui/widget"
)

// view is one of the manager's tabs.
type view interface {
	Title() string
	// LayOut follows every update of the view that shows: it lays out, and starts to load what is missing.
	LayOut(size widget.Size) tea.Cmd
	Draw() []string
	// Keys are the view's own. A binding that does not apply now is there, but off.
	Keys() []keys.Table
	Mover() keys.Mover
	Mouse(tea.MouseMsg)
}

// terminal is the screen, or a test's stand-in.
type terminal interface {
	Size() (width, height int)
	Draw(lines []string)
	Forget()
	Copy(text string)
	Lend(program *exec.Cmd, then tea.ExecCallback) tea.Cmd
	Returned()
}

type resized struct{}

const (
	spacesTab = iota
	reviewTab
	doctorTab
	activityTab
)

type model struct {
	desk     *session.Desk
	terminal terminal
	input    keys.Input
	held     []tea.KeyMsg // one that came too early, and all since
	size     widget.Size
	views    []view
	review   *reviewview.Model
	doctor   *doctorview.Model
	activity *activityview.Model
	tab      int
	ended    error
}

func newModel(d *session.Desk, t terminal, opts Options) *model {
	m := &model{desk: d, terminal: t, review: reviewview.New(d), doctor: doctorview.New(d)}
	spaces := spacesview.New(d, opts.Enter, m.openReview)
	m.activity = activityview.New(d, m.openReview)
	m.views = []view{spaces, m.review, m.doctor, m.activity}
	if name := status.NameHere(d.Store, d.Spaces, d.WorkingDir); name != "" {
		spaces.Select(name)
	}
	if opts.Review != "" {
		spaces.Select(opts.Review)
		m.openReview(opts.Review)
	}
	if len(opts.Hosts) > 0 {
		d.Say("%s Press 4 for more.", activityview.Summary(opts.Hosts))
	}
	return m
}

func (m *model) openReview(name string) {
	m.switchTo(reviewTab)
	m.review.Open(name)
}

func (m *model) Init() tea.Cmd {
	m.measure()
	return tea.Batch(m.layOut(), m.desk.Watch())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case task.Later:
		return m, tea.Tick(msg.Pause, func(time.Time) tea.Msg { return msg.Cmd() })
	case task.Handover:
		return m, m.terminal.Lend(msg.Program, func(err error) tea.Msg {
			return task.Then(func() tea.Cmd { m.measure(); return msg.Then(err) })
		})
	case task.Copy:
		m.terminal.Copy(string(msg))
	case Signalled:
		m.ended = msg
		return m, tea.Quit
	case tea.KeyMsg:
		return m, m.press(msg)
	case task.Then:
		cmd = msg()
	case tea.MouseMsg:
		m.point(msg)
	case resized:
		m.measure()
	}
	return m, tea.Batch(cmd, m.layOut(), m.dispatch())
}

// View is empty: layOut draws, since only it knows when a frame can have changed.
func (m *model) View() string { return "" }

func (m *model) measure() {
	m.size.Width, m.size.Height = m.terminal.Size()
	m.terminal.Forget()
}

func (m *model) layOut() (cmd tea.Cmd) {
	if m.fits() {
		size := m.bodySize()
		// What the view has just said may take a line from it.
		cmd = m.views[m.tab].LayOut(size)
		if size != m.bodySize() {
			cmd = tea.Batch(cmd, m.views[m.tab].LayOut(m.bodySize()))
		}
	}
	m.terminal.Draw(m.frame())
	return cmd
}

func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	m.terminal.Returned()
	for _, pressed := range m.input.Split(msg) {
		if pressed.Type == tea.KeyCtrlC {
			return tea.Quit
		}
		m.held = append(m.held, pressed)
	}
	return m.dispatch()
}

// dispatch acts on keys in their order, as far as the first that needs what is still loading.
func (m *model) dispatch() tea.Cmd {
	var cmds []tea.Cmd
	for ; len(m.held) > 0; m.held = m.held[1:] {
		tables := m.activeKeys()
		if keys.IsEarly(tables, m.held[0]) {
			break
		}
		m.desk.Notice = nil
		cmds = append(cmds, keys.Dispatch(tables, m.held[0]), m.layOut())
	}
	return tea.Batch(cmds...)
}

func (m *model) activeKeys() []keys.Table {
	switch {
	case !m.fits():
		return []keys.Table{{Bindings: []keys.Binding{m.quit()}}}
	case m.desk.Top() != nil:
		return m.desk.Top().Keys()
	}
	return m.viewKeys()
}

func (m *model) viewKeys() []keys.Table {
	shown := m.views[m.tab]
	return slices.Concat(shown.Keys(), []keys.Table{keys.Moving(shown.Mover()), m.globalKeys()})
}

func (m *model) globalKeys() keys.Table {
	show := func(tab int) func() tea.Cmd { return keys.Just(func() { m.show(tab) }) }
	suspend := func() tea.Cmd { return m.desk.Lend("", proc.SuspendJob(), func(error) tea.Cmd { return nil }) }
	return keys.Table{Title: "Everywhere", Bindings: []keys.Binding{
		keys.Bind("1", "Spaces", show(spacesTab)),
		keys.Bind("2", "Review", show(reviewTab)),
		keys.Bind("3", "Doctor", show(doctorTab)),
		keys.Bind("4", "Activity", show(activityTab)),
		keys.Bind("esc", "Go back: leave the pane, clear the search, marks or filter, then return to Spaces", show(spacesTab)),
		keys.Bind("ctrl+r ctrl+l", "Read everything again, and redraw", func() tea.Cmd { m.measure(); return m.desk.RefreshAll() }),
		keys.Bind("ctrl+z", "Suspend", suspend),
		keys.Bind("?", "Show the keys and the signs", keys.Just(func() { m.desk.Help(m.viewKeys()) })).Footer("help"),
		m.quit(),
	}}
}

func (m *model) quit() keys.Binding {
	return keys.Bind("q ctrl+c", "Quit", func() tea.Cmd { return tea.Quit }).Footer("quit")
}

func (m *model) show(tab int) {
	if tab == reviewTab && m.tab != tab {
		m.review.Open("")
	}
	if tab == doctorTab && m.tab != tab {
		m.doctor.Open()
	}
	m.switchTo(tab)
}

func (m *model) switchTo(tab int) {
	switch {
	case tab == m.tab:
	case tab == activityTab:
		m.activity.Open()
	case m.tab == activityTab:
		m.activity.Leave()
	}
	m.tab = tab
}

// point handles the mouse. It moves and selects; it never changes a space or a file.
func (m *model) point(event tea.MouseMsg) {
	switch {
	case event.Action != tea.MouseActionPress || !m.fits():
	case m.desk.Top() != nil:
		if turn := widget.Wheel(event); turn != 0 {
			keys.Dispatch(m.activeKeys(), tea.KeyMsg{Type: map[int]tea.KeyType{-1: tea.KeyUp, 1: tea.KeyDown}[turn]})
		}
	case event.Y == 0 && event.Button == tea.MouseButtonLeft:
		if tab, ok := m.tabAt(event.X); ok {
			m.show(tab)
		}
	default:
		event.Y--
		m.views[m.tab].Mouse(event)
	}
}
