package widget

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/tui/theme"
)

// Size is a width and a height in cells.
type Size struct{ Width, Height int }

// Inner is the room that a pane of this size has for its lines.
func (s Size) Inner() Size { return Size{max(s.Width-4, 0), max(s.Height-2, 0)} }

// Pane is a bordered box.
type Pane struct {
	Title          string
	Note, Position string // in the lower border, left and right
	Border         theme.Ink
	Lines          []string
}

// BorderOf is the border of a pane that has the keys, or has not.
func BorderOf(focused bool) theme.Ink {
	if focused {
		return theme.Accent
	}
	return theme.Dim
}

// Draw fills the size exactly.
func (p Pane) Draw(size Size) []string {
	inner, side := size.Inner(), p.Border.Paint("│")
	title := theme.Strong
	if p.Border == theme.Dim {
		title = theme.Plain
	}
	lines := append(make([]string, 0, size.Height), p.edge("╭", title.Paint(p.Title), "", "╮", size.Width))
	for i := range inner.Height {
		line := ""
		if i < len(p.Lines) {
			line = p.Lines[i]
		}
		lines = append(lines, side+" "+Fit(line, inner.Width)+" "+side)
	}
	return append(lines, p.edge("╰", p.Note, theme.Dim.Paint(p.Position), "╯", size.Width))
}

func (p Pane) edge(start, left, right, end string, width int) string {
	label := func(text string, room int) string {
		if text == "" || room < 3 {
			return ""
		}
		return " " + Clip(text, room-2) + " "
	}
	right = label(right, width-3)
	left = label(left, width-3-Width(right))
	rule := strings.Repeat("─", max(width-3-Width(left)-Width(right), 0))
	return p.Border.Paint(start) + left + p.Border.Paint(rule) + right + p.Border.Paint("─"+end)
}

// Overlay draws a box over the middle of a frame, which fades behind it.
func Overlay(frame, box []string, width int) {
	boxWidth := Width(box[0])
	left, top := (width-boxWidth)/2, (len(frame)-len(box))/2
	for i, line := range frame {
		line = ansi.Strip(line)
		if boxWidth == width && i > 0 {
			line = Blank(width) // scraps of a pane above and below would read as part of the box
		}
		if i < top || i >= top+len(box) {
			frame[i] = theme.Dim.Paint(line)
			continue
		}
		before, after := ansi.Truncate(line, left, ""), ansi.TruncateLeft(line, left+boxWidth, "")
		room := width - left - boxWidth
		if Width(after) > room { // the box's edge cuts a wide character
			after = " " + ansi.TruncateLeft(line, left+boxWidth+1, "")
		}
		frame[i] = theme.Dim.Paint(Fit(before, left)) + box[i-top] + theme.Dim.Paint(Fit(after, room))
	}
}
