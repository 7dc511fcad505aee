package spacesview

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/copies/snapshot"
	"example.com/quarters/core/files/change"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/work"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/views/reviewview"
	"example.com/quarters/tui/widget"
	"example.com/quarters/tui/widget/diffview"
)

// comparison takes the view's place while it shows what restoring a snapshot would do.
type comparison struct {
	*snapshot.Comparison
	space status.Space
	label string
	files []change.Row

	split    widget.Split
	list     widget.List
	diff     diffview.Model
	document task.Lookup[int, *diffview.Document]
	blank    diffview.Document
}

// compare opens the comparison, after leave. With no difference it says so instead.
func (m *Model) compare(s status.Space, label string, leave func()) tea.Cmd {
	c := &comparison{space: s, label: label}
	return m.desk.Start(session.Job{
		Label: "Comparing with " + label, Failed: "Not compared",
		Long: func(ctx context.Context, _ work.Progress) (err error) {
			if c.Comparison, err = snapshot.Compare(ctx, m.desk.Store, s.Name, label, nil); err == nil {
				c.files = c.Files()
			}
			return err
		},
		Done: keys.Just(func() {
			if len(c.files) > 0 {
				leave()
				m.compared = c
				return
			}
			m.compared = nil
			if m.desk.Notice == nil {
				m.desk.Done("Nothing differs from %s.", label)
			}
		}),
	})
}

func (c *comparison) layOut(ctx context.Context, size widget.Size) tea.Cmd {
	c.split.Resize(size, size.Width*2/5)
	c.list.Resize(len(c.files), c.split.List.Inner().Height)
	at, shown := c.list.Cursor, &c.blank
	if c.document.Has(at) {
		shown, _ = c.document.Last()
	}
	c.diff.Show(shown, c.split.Detail.Inner())
	return c.document.Want(at, func() (*diffview.Document, error) {
		var text widget.Text
		diff, err := c.Diff(ctx, c.files[at])
		if err != nil {
			text.Failure(err)
		}
		for _, note := range diff.Notes {
			text.Item(theme.Caution.Paint("• "), theme.Plain, note)
		}
		document := &diffview.Document{}
		document.Remark(text)
		document.Beside(diff.Hunks)
		return document, nil
	})
}

func (c *comparison) draw() []string {
	return c.split.Draw(func() widget.Pane {
		lines := c.list.Draw(c.split.List.Inner().Width, !c.split.InDetail, func(i, width int) string { return reviewview.Summary(c.files[i], width) })
		return widget.Pane{Title: "Restoring " + c.label + " would change", Note: "in " + c.space.Name, Lines: lines, Position: c.list.Position()}
	}, func() widget.Pane {
		title := c.space.Name + ": " + human.Visible(c.files[c.list.Cursor].Path) // its ~ is not the user's own
		return c.diff.Pane(widget.ClipStart(title, c.split.Detail.Width-5), c.split.InDetail)
	})
}

func (m *Model) comparisonKeys(c *comparison) []keys.Table {
	again := func() tea.Cmd { return m.compare(c.space, c.label, func() {}) }
	one := func() tea.Cmd { return m.restore(c.space, c.label, []string{c.files[c.list.Cursor].Path}, again) }
	back := func() tea.Cmd {
		m.compared = nil
		return m.snapshots(c.space)
	}
	return []keys.Table{{Title: "A snapshot's diff", Bindings: []keys.Binding{
		keys.Bind("r", "Restore the selected path", one).Footer("restore"),
		keys.Bind("R", "Restore the whole snapshot", func() tea.Cmd { return m.restore(c.space, c.label, nil, again) }).Footer("all"),
		keys.Bind("tab enter", "Move between the list and the diff", keys.Just(c.split.Toggle)).Footer(c.split.OtherWord("diff")),
		keys.Bind("v", "Change between one column and side by side", keys.Just(c.diff.Flip)),
	}}, keys.Early(c.split.InDetail && !c.document.Has(c.list.Cursor), keys.Moving(&c.diff)), keys.Back(keys.Step(c.split.InDetail, c.split.Toggle), keys.Bind("esc", "", back).FooterIf(!c.split.InDetail, "back"))}
}
