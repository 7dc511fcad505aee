// Package widget holds the parts that every view is made of: text that fits,
// panes, lists, a pager and a text field. Text from a file or a process must
// have been through display.Visible before it gets here.
package widget

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/core/fault"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
)

// Width counts the cells that text fills.
func Width(text string) int { return ansi.StringWidth(text) }

// Blank is that many spaces, or none.
func Blank(width int) string { return strings.Repeat(" ", max(width, 0)) }

// Clip shortens text to at most width cells.
func Clip(text string, width int) string { return ansi.Truncate(text, max(width, 0), "…") }

// Fit clips or pads text to exactly width cells.
func Fit(text string, width int) string {
	used := Width(text)
	if used > width {
		text = Clip(text, width)
		used = Width(text)
	}
	return text + Blank(width-used)
}

// ClipStart shortens a path from the left, since its end says the most.
func ClipStart(path string, width int) string {
	for over := Width(path) - width; over > 0 && width > 0; over++ {
		if clipped := ansi.TruncateLeft(path, over+1, "…"); Width(clipped) <= width {
			return clipped
		}
	}
	return Clip(path, width)
}

// Ends puts two texts at the ends of a line. The left one gives way.
func Ends(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(Fit(left, width-Width(right)-1)+" "+right, width)
}

// Paragraph is running text in one ink.
type Paragraph struct {
	Lead string // painted already; the text hangs beside it
	Text string
	Ink  theme.Ink
}

// Text is paragraphs, which wrap to any width.
type Text []Paragraph

// Add appends a paragraph, with its control characters made visible.
func (t *Text) Add(ink theme.Ink, text string) { t.Item("", ink, text) }

// Item appends a paragraph that hangs beside a lead.
func (t *Text) Item(lead string, ink theme.Ink, text string) {
	*t = append(*t, Paragraph{lead, human.Visible(text), ink})
}

// Field appends a labelled value, if there is one.
func (t *Text) Field(label, value string) {
	const labelWidth = 11
	if value != "" {
		t.Item(theme.Dim.Paint(Fit(label, labelWidth)), theme.Plain, value)
	}
}

// Gap appends an empty line, except at the top.
func (t *Text) Gap() {
	if len(*t) > 0 {
		*t = append(*t, Paragraph{})
	}
}

// Heading starts a section.
func (t *Text) Heading(title string) {
	t.Gap()
	t.Add(theme.Strong, title)
}

// Failure appends an error's cause and hint.
func (t *Text) Failure(err error) {
	known := fault.Of(err)
	for line := range strings.SplitSeq(known.Error(), "\n") {
		t.Add(theme.Plain, line)
	}
	if known.Hint != "" {
		t.Gap()
		t.Hint(known.Hint)
	}
}

// Hint appends a next step.
func (t *Text) Hint(hint string) { t.Item(theme.Accent.Paint("hint: "), theme.Plain, hint) }

// Wrap lays the text out in lines of at most width cells.
func (t Text) Wrap(width int) (lines []string) {
	for _, p := range t {
		lead, indent := p.Lead, Width(p.Lead)
		for _, line := range wrapWords(p.Text, max(width-indent, 2)) {
			lines = append(lines, lead+p.Ink.Paint(line))
			lead = Blank(indent)
		}
	}
	return lines
}

// wrapWords breaks only at spaces, so that flags and paths stay whole where they fit.
func wrapWords(text string, width int) (lines []string) {
	if Width(text) <= width {
		return []string{strings.TrimRight(text, " ")}
	}
	line, used := "", 0
	for word := range strings.SplitAfterSeq(text, " ") {
		size := Width(strings.TrimSuffix(word, " "))
		if used > 0 && used+size > width {
			lines, line, used = append(lines, strings.TrimRight(line, " ")), "", 0
		}
		if size > width {
			pieces := strings.Split(ansi.Hardwrap(strings.TrimSuffix(word, " "), width, true), "\n")
			lines, word = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]+" "
		}
		line, used = line+word, used+Width(word)
	}
	return append(lines, strings.TrimRight(line, " "))
}
