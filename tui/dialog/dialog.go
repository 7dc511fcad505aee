// Package dialog holds what takes all the keys until it is answered: messages,
// questions, forms, menus and the progress of long work.
package dialog

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Dialog is drawn over the views.
type Dialog interface {
	Keys() []keys.Table
	// Draw draws on a frame of full lines. The footer is its last.
	Draw(frame []string, width int)
}

// Stack is the open dialogs. The last has the keys.
type Stack struct{ open []Dialog }

// Top returns the dialog that has the keys, or nil.
func (s *Stack) Top() Dialog {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// Shown returns the dialog to draw, or nil. Quick work leaves the screen as it is.
func (s *Stack) Shown() Dialog {
	for _, d := range slices.Backward(s.open) {
		if work, ok := d.(*Progress); !ok || work.ticks > 0 {
			return d
		}
	}
	return nil
}

func (s *Stack) push(d Dialog) { s.open = append(s.open, d) }

func (s *Stack) close(d Dialog) {
	s.open = slices.DeleteFunc(s.open, func(other Dialog) bool { return other == d })
}

// closing returns an action that closes the dialog and then does the next thing, if there is one.
func (s *Stack) closing(d Dialog, next func() tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		s.close(d)
		if next == nil {
			return nil
		}
		return next()
	}
}

// room is the most that a dialog's lines may fill.
func room(frame []string, width int) widget.Size {
	const widest = 72
	return widget.Size{Width: min(width, widest), Height: len(frame) - 1}.Inner()
}

// show draws a pane in the middle of the frame, no taller than its lines.
// On a tall screen the footer is far away, so the keys move to the border.
func show(d Dialog, pane widget.Pane, frame []string, width int) {
	const tall = 30
	inner := room(frame, width)
	if len(frame) >= tall {
		pane.Note = strings.TrimSpace(keys.Footer(d.Keys(), inner.Width-widget.Width(pane.Position)-2))
		frame[len(frame)-1] = widget.Blank(width)
	}
	size := widget.Size{Width: inner.Width + 4, Height: min(len(pane.Lines), inner.Height) + 2}
	widget.Overlay(frame[:len(frame)-1], pane.Draw(size), width)
}

// message is text to read, with keys that answer it.
type message struct {
	title   string
	border  theme.Ink
	text    widget.Text
	pager   widget.Pager
	answers []keys.Binding
}

func (m *message) Keys() []keys.Table {
	return []keys.Table{keys.Moving(&m.pager), {Bindings: m.answers}}
}

func (m *message) Draw(frame []string, width int) {
	m.pager.Show(m.text, room(frame, width))
	pane := m.pager.Pane(m.title)
	pane.Border = m.border
	show(m, pane, frame, width)
}

// Tell shows text until it is dismissed.
func (s *Stack) Tell(title string, text widget.Text) { s.tell(title, theme.Accent, text) }

// Fail shows an error with its hint until it is dismissed.
func (s *Stack) Fail(title string, err error) {
	var text widget.Text
	text.Failure(err)
	s.tell("✗ "+title, theme.Bad, text)
}

// FailBusy is Fail for work that what runs in a space stood in the way of. It offers to stop that.
func (s *Stack) FailBusy(title string, err error, stopAndRetry func() tea.Cmd) {
	m := &message{title: "✗ " + title, border: theme.Bad, text: Says(err.Error())}
	m.text.Gap()
	m.text.Hint("s ends that, and tries again. Unsaved work there is lost.")
	m.answers = []keys.Binding{
		keys.Bind("s", "Stop the space, and try again", s.closing(m, stopAndRetry)).Footer("stop and retry"),
		keys.Bind("esc enter q ?", "Close", s.closing(m, nil)).Footer("close"),
	}
	s.push(m)
}

// Offer is Tell with one more key, which closes the text and leads on.
func (s *Stack) Offer(title string, text widget.Text, next keys.Binding) {
	m := s.tell(title, theme.Accent, text)
	m.answers = slices.Insert(m.answers, 0, keys.Bind(next.Help().Key, next.Help().Desc, s.closing(m, next.Do)).Footer(next.Word))
}

func (s *Stack) tell(title string, border theme.Ink, text widget.Text) *message {
	m := &message{title: title, border: border, text: text}
	m.answers = []keys.Binding{keys.Bind("esc enter q ?", "Close", s.closing(m, nil)).Footer("close")}
	s.push(m)
	return m
}

// Question is answered by y or n, never by enter.
type Question struct {
	Title     string
	Text      widget.Text
	Verb      string // what y does
	Yes, No   func() tea.Cmd
	Otherwise string // what n does, if more than to cancel
}

// Ask opens a question.
func (s *Stack) Ask(q Question) {
	if q.Otherwise == "" {
		q.Otherwise = "cancel"
	}
	m := &message{title: q.Title, border: theme.Caution, text: q.Text}
	m.answers = []keys.Binding{
		keys.Bind("y Y", "Yes", s.closing(m, q.Yes)).Footer(q.Verb),
		keys.Bind("n N esc q", "No", s.closing(m, q.No)).Footer(q.Otherwise),
	}
	s.push(m)
}

// Help lists every key and sign of the tables.
func (s *Stack) Help(tables []keys.Table) {
	const gap = 2
	var text widget.Text
	for _, table := range keys.Titled(tables) {
		text.Heading(table.Title)
		entries := slices.Clone(table.Signs)
		for _, b := range table.Bindings {
			entries = append(entries, keys.Sign{Mark: b.Help().Key, Ink: theme.Accent, Meaning: b.Help().Desc})
		}
		markWidth := len("enter")
		for _, entry := range entries {
			markWidth = max(markWidth, widget.Width(entry.Mark))
		}
		for _, entry := range entries {
			text.Item(entry.Ink.Paint(widget.Fit(entry.Mark, markWidth+gap)), theme.Plain, entry.Meaning)
		}
	}
	s.Tell("Help", text)
}

// Says is text of one plain paragraph.
func Says(sentence string) (text widget.Text) {
	text.Add(theme.Plain, sentence)
	return text
}
