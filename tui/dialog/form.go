package dialog

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Input is one row of a form: typed text, or one of some choices.
type Input struct {
	widget.Field
	Label   string
	About   string
	Choices []Choice
	Check   func(text string) error // runs at every key, so it does no I/O
	Hidden  func() bool
	// Complete lists what the text could be the start of. It runs at Tab, off the event loop.
	Complete func(text string) []string
	Earlier  []string // values to offer, newest first

	recalled int    // of Earlier, from 1
	typed    string // before the first was recalled
	chosen   int
	offered  completions
}

// Choice is one value that an input can take.
type Choice struct{ Name, About string }

// Text returns an input that starts with some text.
func Text(label, text string, check func(string) error) *Input {
	in := &Input{Label: label, Check: check}
	in.Set(text)
	return in
}

// Chosen is the name of the selected choice.
func (in *Input) Chosen() string { return in.Choices[in.chosen].Name }

func (in *Input) problem() error {
	if in.Check == nil {
		return nil
	}
	return in.Check(in.Value())
}

// Form asks for some values.
type Form struct {
	Title  string
	Intro  widget.Text
	Inputs []*Input
	Verb   string // what enter does
	Grave  bool   // it cannot be taken back
	// Submit calls done once it has succeeded. Until then the form stays, so that a failure loses nothing typed.
	Submit func(done func()) tea.Cmd

	stack      *Stack
	focus      int
	tried      bool
	top        int           // the first input on screen
	typedAhead *[]tea.KeyMsg // not nil while a completion is under way
}

// Fill opens a form.
func (s *Stack) Fill(f *Form) {
	f.stack = s
	s.push(f)
}

func (f *Form) shown() []*Input {
	return slices.DeleteFunc(slices.Clone(f.Inputs), func(in *Input) bool { return in.Hidden != nil && in.Hidden() })
}

// FocusLast moves to the last input that shows.
func (f *Form) FocusLast() { f.focus = len(f.shown()) - 1 }

// Keys implements Dialog.
func (f *Form) Keys() []keys.Table {
	inputs := f.shown()
	in := inputs[f.focus]
	completes := in.Complete != nil && in.Value() != "" && in.Value() != in.offered.of
	turn := func(at *int, by, of int) func() tea.Cmd { return keys.Just(func() { *at = (*at + by + of) % of }) }
	choosing := len(in.Choices) > 0
	var waiting []keys.Table
	if queue := f.typedAhead; queue != nil {
		waiting = []keys.Table{{Typed: func(key tea.KeyMsg) { *queue = append(*queue, key) }}}
	}
	return append(waiting, keys.Table{Typed: in.Press, Bindings: []keys.Binding{
		keys.Bind("enter", "Submit", f.submit).Footer(f.Verb),
		keys.Bind("space right l", "Next choice", turn(&in.chosen, 1, len(in.Choices))).Footer("change").If(choosing),
		keys.Bind("up ctrl+p", "An earlier one", keys.Just(func() { in.recall(1) })).Footer("earlier").If(len(in.Earlier) > 0),
		keys.Bind("down ctrl+n", "A later one", keys.Just(func() { in.recall(-1) })).If(len(in.Earlier) > 0),
		keys.Bind("esc", "Cancel", f.stack.closing(f, nil)).Footer("cancel"),
		keys.Bind("tab", "Complete the path", func() tea.Cmd { return f.complete(in) }).Footer("complete").If(completes),
		keys.Bind("tab down", "Next field", turn(&f.focus, 1, len(inputs))).FooterIf(!completes, "next").If(len(inputs) > 1),
		keys.Bind("shift+tab up", "Previous field", turn(&f.focus, -1, len(inputs))),
		keys.Bind("left h", "Previous choice", turn(&in.chosen, -1, len(in.Choices))).If(choosing),
	}})
}

func (f *Form) submit() tea.Cmd {
	if i := slices.IndexFunc(f.shown(), func(in *Input) bool { return in.problem() != nil }); i >= 0 {
		f.focus, f.tried = i, true
		return nil
	}
	return f.Submit(func() { f.stack.close(f) })
}

// Draw implements Dialog. On a low screen the inputs come first, then the remark, then the introduction.
func (f *Form) Draw(frame []string, width int) {
	const remarkLines = 2
	inner, labelWidth := room(frame, width), 12
	for _, in := range f.shown() {
		labelWidth = max(labelWidth, min(len(in.Label)+3, inner.Width/2))
	}
	var lines []string
	for i, in := range f.shown() {
		label := theme.Dim.Paint("  " + in.Label)
		if i == f.focus {
			label = theme.Title.Paint("> " + in.Label)
		}
		lines = append(lines, widget.Fit(label, labelWidth)+" "+in.draw(inner.Width-labelWidth-1, i == f.focus))
	}
	rows := min(len(lines), max(inner.Height-1-remarkLines, 4))
	f.top = min(max(f.top, f.focus+1-rows), f.focus, len(lines)-rows)
	position := ""
	if rows < len(lines) {
		position = fmt.Sprintf("%d/%d", f.focus+1, len(lines))
	}
	lines = slices.Clip(lines[f.top : f.top+rows])
	remark, intro := f.remark().Wrap(inner.Width), f.Intro.Wrap(inner.Width)
	spare := widget.Size{Width: inner.Width, Height: inner.Height - len(lines) - 1 - remarkLines}
	lines = append(f.shown()[f.focus].drawEarlier(spare, labelWidth), lines...)
	if len(intro) > 0 {
		lines = slices.Concat(intro[:max(min(len(intro), inner.Height-len(lines)-1-len(remark)), 0)], []string{""}, lines)
	}
	if len(lines)+1+max(len(remark), remarkLines) <= inner.Height {
		// Spare lines keep the box still while the remark changes.
		remark = slices.Concat([]string{""}, remark, make([]string, max(remarkLines-len(remark), 0)))
	}
	border := theme.Accent
	if f.Grave {
		border = theme.Caution
	}
	show(f, widget.Pane{Title: f.Title, Border: border, Position: position, Lines: append(lines, remark...)}, frame, width)
}

// remark says what is wrong with the focused input, or else what it is for.
func (f *Form) remark() (text widget.Text) {
	in := f.shown()[f.focus]
	switch err := in.problem(); {
	case err != nil && (f.tried || (in.Value() != "" && !f.Grave)):
		text.Item(theme.Bad.Paint("✗ "), theme.Bad, err.Error())
	case in.offered.of == in.Value() && len(in.offered.names) > 1:
		text.Add(theme.Plain, human.List(in.offered.names, 8))
	case len(in.Choices) > 0:
		text.Add(theme.Dim, in.Choices[in.chosen].About)
	default:
		text.Add(theme.Dim, in.About)
	}
	return text
}

func (in *Input) draw(width int, focused bool) string {
	if len(in.Choices) == 0 {
		return in.Draw(width, focused)
	}
	options := make([]string, len(in.Choices))
	for i, choice := range in.Choices {
		options[i] = theme.Dim.Paint("○ " + choice.Name)
		if i == in.chosen {
			options[i] = theme.Strong.Paint("● " + choice.Name)
		}
	}
	if all := strings.Join(options, "  "); widget.Width(all) <= width {
		return all
	}
	return "‹ " + theme.Strong.Paint(widget.Clip(in.Chosen(), width-4)) + " ›"
}
