package reviewview

import (
	"context"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/fork"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
)

func (m *Model) apply() tea.Cmd {
	if hunks := m.diff.Picked(); len(hunks) > 0 {
		return m.write(m.one(), review.Selection{Hunks: hunks})
	}
	batches := m.chosen(inHome, inFork)
	return m.write(batches, review.Selection{Lenient: several(batches)})
}

func (m *Model) merge() tea.Cmd { return m.write(m.one(), review.Selection{Merge: true}) }

func (m *Model) applyAll() tea.Cmd {
	r := m.selected()
	changes := m.admitted(r)
	if len(changes) == 0 {
		m.desk.Say("Only flagged changes wait in %s. Apply those one by one.", r.space)
		return nil
	}
	if i := slices.IndexFunc(changes, func(c change.Row) bool { return c.Path == r.path }); i >= 0 && r.change != nil && !r.inside {
		changes[i].Version = m.studied.version
	}
	return m.write([]batch{{m.spaceOf(r.space), r.from, changes}}, review.Selection{Lenient: true})
}

// write applies, unless something must be looked at first.
func (m *Model) write(batches []batch, how review.Selection) tea.Cmd {
	// Only the apply can tell whether a file has changed because it is in use, which a lenient one puts up with.
	if (!how.Lenient && m.showStale(batches)) || m.showUnread(batches, how) {
		return nil
	}
	var written, left []change.Row
	done := map[applied]bool{}
	job := session.Job{Label: "Applying", Failed: "Not applied", WritesHome: true}
	job.Long = func(ctx context.Context, report work.Progress) error {
		for _, b := range batches {
			result, err := m.applyBatch(ctx, b, b.selection(how), report)
			if err != nil {
				return err
			}
			written, left = append(written, result.Changes...), append(left, result.Left...)
			if log, _ := m.appliesOf(b.space, b.at("").side()); len(log) > 0 && len(result.Changes) > 0 {
				done[log[0].id()] = true
			}
		}
		return nil
	}
	job.Done = keys.Just(func() {
		maps.Copy(m.applied, done)
		what := name(written)
		if len(how.Hunks) > 0 {
			what = human.Count(len(how.Hunks), "hunk") + " of " + what
		}
		if how.Merge {
			what += ", merged with your edits"
		}
		m.acted()
		if len(written) > 0 {
			m.desk.Done("Applied %s. u takes it back.", what)
		}
		m.tellLeft(left)
	})
	job.Rescue = m.rescuePartly(batches, &written, job.Done)
	var forks []string
	for _, b := range batches {
		if b.from == forked {
			forks = append(forks, b.space.Name)
		}
	}
	return m.desk.Start(m.thenCompare(job, forks...))
}

func (m *Model) applyBatch(ctx context.Context, b batch, how review.Selection, report work.Progress) (review.Result, error) {
	if b.from != forked {
		return review.Apply(ctx, m.desk.Store, b.space, how, report)
	}
	chosen := fork.Selection{Choice: fork.Choice{Paths: how.Paths}, Hunks: how.Hunks, Seen: how.Seen}
	result, err := fork.Apply(ctx, m.desk.Store, b.space, chosen, report)
	return review.Result{Changes: result.Done, Left: result.Left}, err
}

// showUnread shows the first start-up file or flagged change whose diff has
// not been on screen to its end, or a conflict, if the batches hold one.
func (m *Model) showUnread(batches []batch, how review.Selection) bool {
	for _, b := range batches {
		status, _ := m.desk.Status(b.space.Name)
		// A start-up file in a chosen tree goes in with it.
		inTrees := slices.DeleteFunc(slices.Clone(status.Waiting()), func(c change.Row) bool {
			return b.from == forked || !c.RunsAtStart || !slices.ContainsFunc(b.changes, func(chosen change.Row) bool { return disk.Within(c.Path, chosen.Path) })
		})
		for _, changed := range slices.Concat(b.changes, inTrees) {
			at := b.at(changed.Path)
			hunksRead := len(how.Hunks) > 0 && m.diff.ReadTo(slices.Max(how.Hunks))
			switch {
			case changed.Conflict && b.from == forked:
				m.reveal(at)
				m.desk.Say("Your edits to %s overlap the fork's. Apply the other files, or bring its branch over with b and merge that.", changed.Path)
			case changed.Conflict && !how.Merge:
				m.reveal(at)
				m.desk.Say("You have changed %s yourself since. m merges the two; d drops the space's.", changed.Path)
			case !mustBeRead(changed) || m.read[shown{at, changed.Version}] || hunksRead:
				continue
			case m.selected().target == at && m.split.DetailShows():
				m.diff.Move(m.diff.Page())
				m.desk.Say("There was more to read. Press the key again to go on.")
			default:
				m.reveal(at)
				m.desk.Say("Read %s first, then apply again.", changed.Path)
			}
			return true
		}
	}
	return false
}

func mustBeRead(c change.Row) bool { return c.RunsAtStart || c.Flag != "" }

// reveal puts a change's diff on screen.
func (m *Model) reveal(at target) {
	isIt := func(r row) bool { return r.target == at }
	if !m.goTo(isIt) {
		m.filter = ""
		m.refresh()
		m.goTo(isIt)
	}
	m.split.InDetail = m.split.InDetail || m.split.Narrow()
}

// name words a list of changes: the path of one, or how many.
func name(changes []change.Row) string {
	if len(changes) == 1 {
		return changes[0].Path
	}
	return human.Count(len(changes), "change")
}
