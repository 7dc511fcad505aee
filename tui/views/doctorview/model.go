// Package doctorview is the manager's third view: what is wrong, the checks of each space,
// what this machine can do, and how each tool behaves in a space, with a probe that measures it.
package doctorview

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/doctor"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/widget"
)

// Model is the view.
type Model struct {
	desk     *session.Desk
	openings int
	machine  task.Lookup[round, machine]
	checkups checkups
	verdicts map[string]doctor.ProbeResult
	cancel   context.CancelFunc // of the probe that runs

	filter    widget.Filter
	rows      []row
	built     builtFrom
	wrong     int // rows of problems and warnings
	unchecked int // spaces

	split     widget.Split
	list      widget.List
	placed    int // where the view itself put the cursor
	detail    widget.Pager
	described row
}

// New makes the view. It looks at nothing until it shows.
func New(d *session.Desk) *Model {
	return &Model{desk: d, built: builtFrom{store: -1}, checkups: checkups{bySpace: map[string]doctor.Checkup{}}}
}

// Title names the tab.
func (m *Model) Title() string { return "Doctor" }

// Open has everything checked again, since the user may have mended something meanwhile.
func (m *Model) Open() { m.openings++ }

// LayOut lays the view out.
func (m *Model) LayOut(size widget.Size) tea.Cmd {
	store := m.desk.Store
	load := tea.Batch(m.machine.Want(m.round(), func() (machine, error) { return examine(store), nil }), m.checkSpaces())
	if now := (builtFrom{m.desk.Revision, m.checkups.revision, m.machine.Has(m.round()), string(m.filter)}); now != m.built {
		m.rebuild()
		m.built = now
	}
	m.split.Resize(size, listWidth)
	m.list.Resize(len(m.rows), m.split.List.Inner().Height-m.summaryLines())
	if !m.selected().isSame(m.described) {
		m.described = m.selected()
		m.detail.Jump(false)
	}
	m.detail.Show(m.describe(m.selected()), m.split.Detail.Inner())
	return load
}

// summaryLines is the room below the list for the selected row's summary, with a gap.
func (m *Model) summaryLines() int {
	const lines, lowest = 4, 12
	if !m.split.Narrow() || m.split.List.Inner().Height < lowest {
		return 0
	}
	return lines
}

func (m *Model) selected() row {
	if len(m.rows) == 0 {
		return row{}
	}
	return m.rows[m.list.Cursor]
}

// Mover is the pane that has the keys.
func (m *Model) Mover() keys.Mover { return m.split.Focused(&m.list, &m.detail) }

// Mouse selects and scrolls.
func (m *Model) Mouse(event tea.MouseMsg) { m.split.Mouse(event, &m.list, 0, &m.detail) }

// Keys lists the view's keys.
func (m *Model) Keys() []keys.Table {
	filter := keys.Just(func() { m.desk.Prompt("filter by space or tool", func(text string) { m.filter = widget.Filter(text) }) })
	return []keys.Table{{Title: "Doctor", Bindings: []keys.Binding{
		keys.Bind("p", "Probe: run each installed tool in a scratch space, and see where its state goes", m.probe).Footer("probe").If(m.cancel == nil),
		keys.Bind("tab enter", "Move between the list and the details", keys.Just(m.split.Toggle)).Footer(m.split.OtherWord("details")),
		keys.Bind("/", "Filter by space or tool", filter).Footer("filter"),
	}}, keys.Back(
		keys.Step(m.split.InDetail, m.split.Toggle),
		keys.Step(m.cancel != nil, m.cancel).FooterIf(!m.split.InDetail, "cancel"),
		keys.Step(m.filter != "", func() { m.filter = "" }),
	)}
}

// probe runs beside everything else, and fills the rows in as the tools answer.
func (m *Model) probe() tea.Cmd {
	ctx, cancel := context.WithCancel(m.desk.Life())
	m.cancel, m.verdicts = cancel, map[string]doctor.ProbeResult{}
	host, results := m.desk.Store.Host, make(chan doctor.ProbeResult)
	run := func() (struct{}, error) {
		defer close(results)
		return struct{}{}, doctor.Probe(ctx, host, func(result doctor.ProbeResult) {
			select {
			case results <- result:
			case <-ctx.Done():
			}
		})
	}
	return m.hear(results, m.desk.Background(task.Run(run, func(_ struct{}, err error) tea.Cmd {
		cancel()
		m.finish(err)
		return nil
	})))
}

// hear takes the next verdict, and after the last one the end of the probe.
func (m *Model) hear(results <-chan doctor.ProbeResult, end tea.Cmd) tea.Cmd {
	return task.Run(func() (doctor.ProbeResult, error) { return <-results, nil }, func(result doctor.ProbeResult, _ error) tea.Cmd {
		if result.Tool == "" {
			return end
		}
		m.verdicts[result.Tool] = result
		return m.hear(results, end)
	})
}

func (m *Model) finish(err error) {
	m.cancel = nil
	var failed []string
	for name, result := range m.verdicts {
		if result.Verdict.Failed() {
			failed = append(failed, name)
		}
	}
	slices.Sort(failed)
	switch probed := human.Count(len(m.verdicts), "tool"); {
	case errors.Is(err, context.Canceled):
		m.desk.Say("Cancelled after %s.", probed)
	case err != nil:
		m.desk.Fail("Not probed", err)
	case len(failed) > 0:
		m.desk.Say("Probed %s. Leaking or broken: %s.", probed, human.List(failed, 5))
	default:
		m.desk.Done("Probed %s. None leaks.", probed)
	}
}
