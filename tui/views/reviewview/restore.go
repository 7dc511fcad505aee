package reviewview

import (
	"context"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/project"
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

func (m *Model) restore() tea.Cmd {
	if hunks := m.diff.Picked(); len(hunks) > 0 && m.selected().side() == inProject {
		return m.putBack(m.one(), project.Selection{Hunks: hunks})
	}
	return m.putBack(m.chosen(inProject), project.Selection{})
}

func (m *Model) restoreMerging() tea.Cmd { return m.putBack(m.one(), project.Selection{Merge: true}) }

// restoreAll asks first, as it also takes back what the user did during the run.
func (m *Model) restoreAll() tea.Cmd {
	r := m.selected()
	all := batch{m.spaceOf(r.space), r.from, m.admitted(r)}
	if len(all.changes) == 0 {
		m.desk.Say("All that is left is flagged. Restore those rows one by one.")
		return nil
	}
	if m.showConflict([]batch{all}) {
		return nil
	}
	text := dialog.Says("These go back to how they were when the run began. Your own edits during the run cannot be told from its. u takes that back.")
	text.Gap()
	m.desk.Ask(dialog.Question{
		Title: "Restore " + name(all.changes) + "?", Text: slices.Concat(text, listing(all.changes)), Verb: "restore",
		Yes: func() tea.Cmd { return m.putBack([]batch{all}, project.Selection{}) },
	})
	return nil
}

// showConflict shows the first conflict among some changes, if there is one.
func (m *Model) showConflict(batches []batch) bool {
	for _, b := range batches {
		if i := slices.IndexFunc(b.changes, func(c change.Row) bool { return c.Conflict }); i >= 0 {
			m.reveal(b.at(b.changes[i].Path))
			m.desk.Say("%s has changed since the run too. m restores it and keeps those edits.", b.changes[i].Path)
			return true
		}
	}
	return false
}

func (m *Model) putBack(batches []batch, how project.Selection) tea.Cmd {
	if m.showStale(batches) || (!how.Merge && m.showConflict(batches)) {
		return nil
	}
	var restored, left []change.Row
	done := map[applied]bool{}
	job := session.Job{Label: "Restoring", Failed: "Not restored", WritesHome: true}
	job.Long = func(ctx context.Context, report work.Progress) error {
		for _, b := range batches {
			seen := b.selection(review.Selection{})
			how.Choice, how.Paths, how.Seen = project.Choice{Dir: m.desk.WorkingDir, Run: b.from}, seen.Paths, seen.Seen
			result, err := project.Restore(ctx, m.desk.Store, b.space, how, report)
			if err != nil {
				return err
			}
			restored, left = append(restored, result.Restored...), append(left, result.Left...)
			done[applied{space: b.space.Name, restore: result.Saved}] = true
		}
		return nil
	}
	job.Done = keys.Just(func() {
		maps.Copy(m.applied, done)
		m.acted()
		if len(restored) > 0 {
			m.desk.Done("Restored %s. u takes it back.", name(restored))
		}
		m.tellLeftAlone(left)
	})
	job.Rescue = m.rescuePartly(batches, &restored, job.Done)
	var names []string
	for _, b := range batches {
		names = append(names, b.space.Name)
	}
	return m.desk.Start(m.thenCompare(job, names...))
}

func (m *Model) undoRestore(last entry) tea.Cmd {
	var result project.Result
	return m.desk.Start(m.thenCompare(session.Job{
		Label: "Undoing", Failed: "Not undone", WritesHome: true,
		Long: func(ctx context.Context, report work.Progress) (err error) {
			result, err = project.Undo(ctx, m.desk.Store, last.space, m.desk.WorkingDir, report)
			return err
		},
		Done: keys.Just(func() {
			m.acted()
			m.goTo(func(r row) bool {
				return r.side() == inProject && r.space == last.space.Name && r.path == last.Changes[0].Path
			})
			m.desk.Done("Took back the restore of %s.", name(last.Changes))
			m.tellLeftAlone(result.Left)
		}),
	}, last.space.Name))
}

func (m *Model) tellLeftAlone(left []change.Row) {
	const most = 100
	var text widget.Text
	for _, c := range left[:min(len(left), most)] {
		text.Item(sign(c)+" ", theme.Plain, c.Path+" "+c.Flag+".")
	}
	if len(left) > 0 {
		m.desk.Tell("Left alone", text)
	}
}

// thenCompare has a long job end with a new comparison of some projects or forks, so that its outcome is on screen at once.
func (m *Model) thenCompare(job session.Job, names ...string) session.Job {
	var comparers []comparer
	for _, name := range names {
		comparers = append(comparers, m.comparers(name)...)
	}
	var found []func()
	take := func() {
		for _, keep := range found {
			keep()
		}
	}
	outer := job
	outer.Long = func(ctx context.Context, report work.Progress) error {
		err := job.Long(ctx, report)
		for _, compare := range comparers {
			if ctx.Err() == nil {
				found = append(found, compare())
			}
		}
		return err
	}
	outer.Done = func() tea.Cmd { take(); return job.Done() }
	outer.Rescue = func(err error) bool { take(); return job.Rescue != nil && job.Rescue(err) }
	return outer
}

// restoresOf lists the restores of a space that can be undone, newest first.
func (m *Model) restoresOf(sp space.Space) (entries []entry, err error) {
	all, err := project.Listed(sp, m.desk.WorkingDir)
	for _, c := range all {
		if !c.CanBeUndone() || len(c.Restored) == 0 {
			continue
		}
		e := entry{Record: review.Record{Number: c.Number, At: c.Created()}, space: sp, side: inProject}
		for _, path := range c.Restored {
			e.Changes = append(e.Changes, change.Row{Path: human.Tilde(string(path), m.desk.Store.Host.Home()), Action: change.Modified})
		}
		entries = append(entries, e)
	}
	return entries, err
}
