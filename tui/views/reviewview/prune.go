package reviewview

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/layer/prune"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
)

// prune measures the selected space, and asks before it frees anything.
func (m *Model) prune() tea.Cmd {
	sp := m.spaceOf(m.selected().space)
	var report prune.Report
	job := func(label string, dryRun bool, done func()) tea.Cmd {
		run := func(ctx context.Context, _ work.Progress) (err error) {
			report, err = prune.Run(ctx, m.desk.Store, sp, dryRun)
			return err
		}
		return m.desk.Start(session.Job{Label: label, Failed: "Not pruned", Long: run, Done: keys.Just(done)})
	}
	return job("Measuring", true, func() {
		if report.Freed() == 0 {
			m.desk.Say("%s has no caches or older checkpoints to free.", sp.Name)
			return
		}
		m.desk.Ask(dialog.Question{
			Title: "Free " + human.Size(report.Freed()) + " in " + sp.Name + "?", Verb: "prune",
			Text: dialog.Says("Its caches and " + human.Count(report.Checkpoints.Dropped, "older checkpoint") + " go for good. What waits, or can be undone, stays."),
			Yes: func() tea.Cmd {
				return job("Pruning", false, func() { m.desk.Done("Freed %s in %s.", human.Size(report.Freed()), sp.Name) })
			},
		})
	})
}
