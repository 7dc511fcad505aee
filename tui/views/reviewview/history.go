package reviewview

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// entry is one apply or restore of one space.
type entry struct {
	review.Record
	space space.Space
	side  side
}

// applied identifies an entry. An apply's number is used again after an undo, so it goes by its time.
type applied struct {
	space   string
	at      int64
	restore int
}

func (e entry) id() applied {
	if e.side == inProject {
		return applied{space: e.space.Name, restore: e.Number}
	}
	return applied{space: e.space.Name, at: e.At.UnixMilli()}
}

// words name what was done, as a noun and as a verb.
func (e entry) words() (deed, done string) {
	if e.side == inProject {
		return "restore", "Restored"
	}
	return "apply", "Applied"
}

// appliesOf lists the applies from a space's home or copy that can be undone, newest first.
func (m *Model) appliesOf(sp space.Space, from side) (entries []entry, err error) {
	var log []review.Record
	if from == inFork {
		log, err = fork.Log(m.desk.Store, sp)
	} else {
		log, err = review.Log(sp)
	}
	for _, record := range log {
		entries = append(entries, entry{record, sp, from})
	}
	return entries, err
}

// withHistory reads the applies and restores of all spaces, newest first.
func (m *Model) withHistory(then func([]entry) tea.Cmd) tea.Cmd {
	var entries []entry
	spaces := m.desk.Spaces
	read := func() (failure error) {
		for _, s := range spaces {
			if s.Kind != space.Layered {
				continue
			}
			applies, err := m.appliesOf(s.Space, inHome)
			restores, restoresErr := m.restoresOf(s.Space)
			entries, failure = append(append(entries, restores...), applies...), errors.Join(failure, err, restoresErr)
			if s.Fork {
				applies, err = m.appliesOf(s.Space, inFork)
				entries, failure = append(entries, applies...), errors.Join(failure, err)
			}
		}
		slices.SortStableFunc(entries, func(a, b entry) int { return b.At.Compare(a.At) })
		return failure
	}
	return m.desk.Start(session.Job{Label: "Reading the history", Failed: "No history", Short: read, Done: func() tea.Cmd { return then(entries) }})
}

// undoLast asks first about what was not done in this manager, as the user may not have it in mind.
func (m *Model) undoLast() tea.Cmd {
	return m.withHistory(func(entries []entry) tea.Cmd {
		if len(entries) == 0 {
			m.desk.Say("There is no apply or restore to undo.")
			return nil
		}
		last := entries[0]
		if m.applied[last.id()] {
			return m.undo(last)
		}
		deed, done := last.words()
		text := dialog.Says(fmt.Sprintf("%s from %s, %s:", done, last.space.Name, session.Ago(last.At)))
		m.desk.Ask(dialog.Question{
			Title: "Undo the last " + deed + "?", Text: append(text, listing(last.Changes)...), Verb: "undo",
			Yes: func() tea.Cmd { return m.undo(last) },
		})
		return nil
	})
}

func (m *Model) undo(last entry) tea.Cmd {
	if last.side == inProject {
		return m.undoRestore(last)
	}
	if last.side == inFork {
		return m.undoForkApply(last)
	}
	var undone review.Record
	return m.desk.Start(session.Job{
		Label: "Undoing", Failed: "Not undone", WritesHome: true,
		Long: func(ctx context.Context, report work.Progress) (err error) {
			undone, err = review.Undo(ctx, m.desk.Store, last.space, report)
			return err
		},
		Done: keys.Just(func() { m.tookBack(target{space: last.space.Name}, undone.Changes) }),
	})
}

// tookBack selects the first of the changes that wait again in a home or a fork.
func (m *Model) tookBack(in target, changes []change.Row) {
	m.acted()
	if len(changes) > 0 {
		m.goTo(func(r row) bool { return r.target == in.beside(changes[0].Path) })
	}
	m.desk.Done("Took back %s. It waits again.", name(changes))
}

func (m *Model) history() tea.Cmd {
	return m.withHistory(func(entries []entry) tea.Cmd {
		m.desk.Choose(m.historyMenu(entries))
		return nil
	})
}

func (m *Model) historyMenu(entries []entry) *dialog.Menu {
	menu := &dialog.Menu{
		Title: "History of applies and restores", Empty: dialog.Says("Nothing has been applied or restored yet."), Count: len(entries),
		About: func(i int) widget.Text { return listing(entries[i].Changes) },
		Row: func(i, width int) string {
			e := entries[i]
			_, done := e.words()
			return widget.Ends(widget.Fit(e.space.Name, 12)+" "+done+" "+human.Visible(name(e.Changes)), theme.Dim.Paint(session.Ago(e.At)), width)
		},
	}
	undo := func() tea.Cmd {
		chosen := entries[menu.List.Cursor]
		if slices.ContainsFunc(entries[:menu.List.Cursor], func(e entry) bool { return e.space.Name == chosen.space.Name && e.side == chosen.side }) {
			deed, _ := chosen.words()
			m.desk.Tell("Not yet", dialog.Says("Undo each later "+deed+" of "+chosen.space.Name+" first."))
			return nil
		}
		menu.Close()
		return m.undo(chosen)
	}
	menu.Actions = keys.Table{Title: "History", Bindings: []keys.Binding{
		keys.Bind("u", "Undo the selected apply or restore, if it is its space's last", undo).Footer("undo").If(len(entries) > 0),
	}}
	return menu
}
