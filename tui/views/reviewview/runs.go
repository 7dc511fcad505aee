package reviewview

import (
	"slices"
	"strconv"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// run is the waiting changes that one run made, or that the same few runs could have made.
type run struct {
	id      string // the same in every listing
	by      []change.Author
	changes []change.Row
}

// byRun keeps the order of the changes as far as it can, so that start-up files stay on top.
func byRun(changes []change.Row) (runs []*run) {
	byID := map[string]*run{}
	for _, c := range changes {
		id := ""
		for _, author := range c.By {
			id += strconv.FormatInt(author.Started.UnixNano(), 10) + " "
		}
		if byID[id] == nil {
			byID[id] = &run{id: id, by: c.By}
			runs = append(runs, byID[id])
		}
		byID[id].changes = append(byID[id].changes, c)
	}
	return runs
}

// runLine is the heading above a run's changes.
func (m *Model) runLine(r row, width int) string {
	name, when := theme.Title.Paint(r.space), ""
	if by := r.run.by; len(by) > 0 {
		name += " · " + human.Visible(change.InWords(by))
		when = theme.Dim.Paint(session.Ago(by[len(by)-1].Started))
	}
	// A run whose watcher was killed has no end on record, though nothing of it is left.
	s, _ := m.desk.Status(r.space)
	if len(s.Holders) > 0 && slices.ContainsFunc(r.run.by, m.goesOn) {
		when = theme.Good.Paint("● running")
	}
	return widget.Ends(name, when, width)
}

func (m *Model) goesOn(author change.Author) bool {
	for _, run := range m.desk.Activity.Runs {
		// Those that go on come first.
		if !run.GoesOn() {
			break
		}
		if run.Started().Equal(author.Started) {
			return true
		}
	}
	return false
}

func describeRun(r row, path func(string) string) *diffview.Document {
	var text widget.Text
	text.Add(theme.Plain, human.Waiting(len(r.review.Changes))+" in "+r.space+". Your real home changes only when you apply.")
	if len(r.run.by) > 1 {
		text.Gap()
		text.Add(theme.Dim, "These runs went on together, so any of them may have made the changes below this heading.")
	}
	for _, author := range r.run.by {
		text.Gap()
		text.Field("Run", author.Command)
		text.Field("In", path(author.Directory))
		text.Field("Began", author.Started.Format("2 Jan 15:04"))
	}
	text.Gap()
	text.Field("Backend", string(r.review.Backend))
	text.Field("Fallback", r.review.Fallback)
	return remark(append(text, noted(r.review.Remarks)...))
}
