package reviewview

import (
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// count is the added and removed lines of one version of a row, as drawn.
type count struct {
	of    change.Version
	drawn string
}

// loadCounts counts the added and removed lines of the rows on screen that lack them.
func (m *Model) loadCounts() tea.Cmd {
	from, to := m.list.Window()
	missing := slices.DeleteFunc(slices.Clone(m.rows[from:to]), func(r row) bool { return r.change == nil || m.counts[r.target].of == r.version })
	if m.counting || len(missing) == 0 {
		return nil
	}
	m.counting = true
	countAll := func() (map[target]count, error) {
		counts := map[target]count{}
		for _, r := range missing {
			counts[r.target] = count{r.version, m.lines(r)}
		}
		return counts, nil
	}
	return task.Run(countAll, func(counts map[target]count, _ error) tea.Cmd {
		maps.Copy(m.counts, counts)
		m.counting = false
		return nil
	})
}

// lines counts what a change to one text file adds and removes, unless it is large.
func (m *Model) lines(r row) string {
	const largest = 256 << 10
	m.reading.Lock()
	defer m.reading.Unlock()
	if r.fork != nil {
		added, removed, _ := r.fork.Changes.Lines(m.desk.Life(), *r.change)
		return lineCounts(added, removed)
	}
	if r.project == nil {
		if added, removed, ok := r.review.Lines(*r.change); ok {
			return lineCounts(added, removed)
		}
	} else if r.change.Type == change.File && r.change.Bytes <= largest {
		if diff, _ := r.project.Changes.Diff(m.desk.Life(), *r.change); len(diff.Hunks) > 0 {
			return lineCounts(linediff.Count(diff.Hunks))
		}
	}
	return ""
}

// detail reads a row's diff, and the files that it stands for.
func (m *Model) detail(r row) (change.Diff, []change.Row, error) {
	m.reading.Lock()
	defer m.reading.Unlock()
	if r.fork != nil {
		diff, err := r.fork.Changes.Diff(m.desk.Life(), *r.change)
		return diff, r.fork.Changes.Files(*r.change), err
	}
	if r.project != nil {
		diff, err := r.project.Changes.Diff(m.desk.Life(), *r.change)
		return diff, r.project.Changes.Files(*r.change), err
	}
	diff, err := r.review.Diff(*r.change)
	return diff, r.review.Files(*r.change), err
}

// describe builds a row's document, off the event loop. A failure has a document too.
func (m *Model) describe(r row) (*diffview.Document, error) {
	switch {
	case r.commit != nil:
		return describeCommit(*r.commit), nil
	case r.change == nil && r.fork != nil:
		return describeFork(r.fork, m.desk.Path), nil
	case r.change == nil && r.project != nil:
		return describeProject(r.project, m.desk.Path), nil
	case r.change == nil:
		return describeRun(r, m.desk.Path), nil
	}
	diff, files, err := m.detail(r)
	if err != nil {
		var text widget.Text
		text.Failure(err)
		return remark(text), err
	}
	return describeChange(*r.change, diff, files), nil
}

func remark(text widget.Text) *diffview.Document {
	doc := &diffview.Document{}
	doc.Remark(text)
	return doc
}

func noted(notes []string) (text widget.Text) {
	for _, note := range notes {
		text.Item(theme.Caution.Paint("• "), theme.Plain, note)
	}
	return text
}

func describeChange(c change.Row, diff change.Diff, entries []change.Row) *diffview.Document {
	text := noted(diff.Notes)
	if len(entries) > 0 {
		text.Gap()
		text = append(text, listing(entries)...)
	}
	if len(diff.Theirs) > 0 {
		text.Heading("The space's edits")
	} else if len(diff.Hunks) > 0 {
		text.Gap()
	}
	if len(text)+len(diff.Hunks) == 0 {
		text.Add(theme.Dim, "No lines differ.")
	}
	doc := remark(text)
	doc.Waiting(diff.Hunks, c.RunsAtStart)
	if len(diff.Theirs) > 0 {
		doc.Remark(widget.Text{{}, {Text: "Your own edits since", Ink: theme.Strong}})
		doc.Beside(diff.Theirs)
	}
	return doc
}
