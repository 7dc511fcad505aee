package diffview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/core/text/human"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// Pane draws the window. With the keys, a bar runs beside the current hunk.
func (m *Model) Pane(title string, focused bool) widget.Pane {
	pane := widget.Pane{Title: title, Note: m.note()}
	for at := m.top.row; at < len(m.rows()) && len(pane.Lines) < m.room.Height; at++ {
		margin := " "
		if hunk := int(m.rows()[at].hunk); focused && hunk == m.current && m.doc.hunks > 1 {
			margin = theme.Accent.Paint("▌")
		}
		lines := m.lay(at)
		if at == m.top.row {
			lines = lines[m.top.line:]
		}
		for _, line := range lines {
			pane.Lines = append(pane.Lines, margin+line)
		}
	}
	pane.Position = widget.More(m.top != position{}, m.bottom() != m.end())
	return pane
}

func (m *Model) note() string {
	switch {
	case m.Searching() && !m.search.found:
		return theme.Bad.Paint("/" + m.search.text + ": not found")
	case m.Searching():
		return widget.Filter(m.search.text).Note()
	case m.doc.risks > 0:
		return theme.Caution.Paint("▲ " + human.Count(m.doc.risks, "line") + " to check")
	}
	return ""
}

// lay wraps one row to the width, less the margin.
func (m *Model) lay(at int) []string {
	r, width := m.rows()[at], m.room.Width-1
	half := (width - 2) / 2
	digits := max(len(strconv.Itoa(m.doc.highest)), 2)
	switch {
	case r.header && m.picked[int(r.hunk)]:
		return []string{theme.Title.Paint(r.remark.Text + "  [x] marked")}
	case r.remark != nil && r.hunk > 0 && !r.header:
		remark := *r.remark
		remark.Lead = widget.Blank(digits+1) + remark.Lead
		if m.columns == 0 {
			remark.Lead = widget.Blank(digits+1) + remark.Lead
		} else {
			remark.Lead = widget.Blank(half) + theme.Dim.Paint("│ ") + remark.Lead
		}
		return widget.Text{remark}.Wrap(width)
	case r.remark != nil:
		return widget.Text{*r.remark}.Wrap(width)
	case m.columns == 0:
		return m.cell(r.left, number(r.left.line.Old, digits)+number(r.left.line.New, digits), width)
	}
	var left, right []string
	if r.left.line != nil {
		left = m.cell(r.left, number(r.left.line.Old, digits), half)
	}
	if r.right.line != nil {
		right = m.cell(r.right, number(r.right.line.New, digits), half)
	}
	lines := make([]string, max(len(left), len(right)))
	left, right = append(left, lines...), append(right, lines...)
	for i := range lines {
		lines[i] = widget.Fit(left[i], half) + theme.Dim.Paint("│ ") + right[i]
	}
	return lines
}

func number(n, digits int) string {
	if n == 0 {
		return widget.Blank(digits + 1)
	}
	return fmt.Sprintf("%*d ", digits, n)
}

// cell wraps a piece beside its numbers. Every wrapped line repeats the sign, so none can pass for another line.
func (m *Model) cell(p piece, numbers string, width int) []string {
	sign, ink, wordInk := "  ", theme.Plain, theme.Plain
	switch p.line.Op {
	case linediff.Added:
		sign, ink, wordInk = "+ ", theme.Good, theme.GoodWord
	case linediff.Removed:
		sign, ink, wordInk = "- ", theme.Bad, theme.BadWord
	}
	words, found := changedWords(p), m.matches(p)
	lines := wrap(p, max(width-len(numbers)-len(sign), 2), func(at int) theme.Ink {
		within := func(s linediff.Span) bool { return s.Start <= at && at < s.End }
		switch {
		case slices.ContainsFunc(found, within):
			return theme.Found
		case slices.ContainsFunc(words, within):
			return wordInk
		}
		return ink
	})
	for i := range lines {
		if i > 0 || p.from > 0 {
			numbers = widget.Blank(widget.Width(numbers)-2) + "↪ "
		}
		lines[i] = theme.Dim.Paint(numbers) + ink.Paint(sign) + lines[i]
	}
	return lines
}

// changedWords picks out what differs from the line's other version, unless that is nearly all.
func changedWords(p piece) []linediff.Span {
	if p.other == nil || max(len(p.line.Text), len(p.other.Text)) > longestPiece {
		return nil
	}
	words, _ := linediff.ChangedWords(p.line.Text, p.other.Text)
	changed := 0
	for _, span := range words {
		changed += span.End - span.Start
	}
	if 4*changed > 3*len(p.line.Text) {
		return nil
	}
	return words
}

// wrap cuts a piece into painted lines. Control characters are spelled out, in an ink that sets them apart from text.
func wrap(p piece, width int, inkAt func(offset int) theme.Ink) (lines []string) {
	const tabWidth = 4
	var line, run strings.Builder
	ink, used := theme.Plain, 0
	flush := func() {
		line.WriteString(ink.Paint(run.String()))
		run.Reset()
	}
	put := func(text string, cells int, in theme.Ink) {
		if used+cells > width {
			flush()
			lines, used = append(lines, line.String()), 0
			line.Reset()
		}
		if in != ink {
			flush()
		}
		run.WriteString(text)
		ink, used = in, used+cells
	}
	for at := p.from; at < p.to; {
		cluster, cells := ansi.FirstGraphemeCluster(p.line.Text[at:p.to], ansi.GraphemeWidth)
		switch spelled := human.Visible(cluster); {
		case cluster == "\t":
			for range tabWidth - used%tabWidth {
				put(" ", 1, inkAt(at))
			}
		case spelled != cluster || cells == 0:
			if spelled == cluster { // a combining mark with nothing to combine with
				spelled = strings.Trim(strconv.QuoteToASCII(cluster), `"`)
			}
			for _, r := range spelled {
				put(string(r), widget.Width(string(r)), theme.Caution)
			}
		default:
			put(cluster, cells, inkAt(at))
		}
		at += len(cluster)
	}
	flush()
	return append(lines, line.String())
}
