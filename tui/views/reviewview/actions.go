package reviewview

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) discard() tea.Cmd {
	batches := m.chosen(inHome)
	how := review.Selection{Lenient: several(batches)}
	if !how.Lenient && m.showStale(batches) {
		return nil
	}
	var all, dropped, left []change.Row
	for _, b := range batches {
		all = append(all, b.changes...)
	}
	job := session.Job{Label: "Discarding", Failed: "Not discarded", Space: batches[0].space.Name}
	job.Short = func() error {
		for _, b := range batches {
			result, err := review.Discard(m.desk.Store, b.space, b.selection(how))
			if err != nil {
				return err
			}
			dropped, left = append(dropped, result.Changes...), append(left, result.Left...)
		}
		return nil
	}
	job.Done = keys.Just(func() {
		m.acted()
		if len(dropped) > 0 {
			m.desk.Done("Discarded %s.", name(dropped))
		}
		m.tellLeft(left)
	})
	job.Rescue = m.rescuePartly(batches, &dropped, job.Done)
	text := dialog.Says("This cannot be undone. Your real home stays as it is.")
	for _, c := range all {
		if c.ReplacesSecret {
			text.Gap()
			text.Add(theme.Caution, c.Path+" "+review.ReplacedWarning+".")
		}
	}
	text.Gap()
	m.desk.Ask(dialog.Question{
		Title: "Discard?", Text: slices.Concat(text, listing(all)), Verb: "discard",
		Yes: func() tea.Cmd { return m.desk.Start(job) },
	})
	return nil
}

// listing names the first few of some changes.
func listing(changes []change.Row) (text widget.Text) {
	const most = 100
	for _, c := range changes[:min(len(changes), most)] {
		text.Item(sign(c)+" ", theme.Plain, pathOf(c))
	}
	if len(changes) > most {
		text.Add(theme.Dim, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return text
}

func (m *Model) edit() tea.Cmd {
	at, sp := m.selected().target, m.spaceOf(m.selected().space)
	var draft *review.Draft
	return m.desk.Start(session.Job{
		Label: "Opening", Failed: "Not edited",
		Short: func() (err error) { draft, err = review.Edit(m.desk.Store, sp, at.path); return err },
		Done: func() tea.Cmd {
			return m.desk.Edit(sp.Name, draft.Path, draft, func() {
				m.acted()
				m.desk.Done("Saved the waiting version of %s.", at.path)
			})
		},
	})
}
