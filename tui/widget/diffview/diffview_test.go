package diffview

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/core/text/linediff"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func showing(before, after string, width, height int) *Model {
	doc, m := &Document{}, &Model{}
	doc.Waiting(linediff.Compare([]byte(before), []byte(after)), true)
	m.Show(doc, widget.Size{Width: width, Height: height})
	return m
}

func (m *Model) lines() []string {
	lines := m.Pane("", false).Lines
	return lines[:min(len(lines), m.room.Height)]
}

func (m *Model) text() string { return ansi.Strip(strings.Join(m.lines(), "\n")) }

func TestScrollingShowsEveryCharacterOnce(t *testing.T) {
	line := strings.Repeat("日本語é#", 1500)
	for _, width := range []int{36, 37, 150} {
		m := showing("old\n", line+"\n", width, 5)
		seen := m.lines()
		for m.Seen(); !m.ReadAll(); m.Seen() {
			m.Move(1)
			seen = append(seen, m.lines()[4])
		}
		var got strings.Builder
		for _, shown := range seen {
			if widget.Width(shown) > width {
				t.Fatalf("wider than %d: %q", width, shown)
			}
			_, added, _ := strings.Cut(ansi.Strip(shown), "+ ")
			got.WriteString(added)
		}
		if got.String() != line {
			t.Errorf("at width %d, scrolling showed %d of %d bytes", width, got.Len(), len(line))
		}
	}
}

func TestWhatADiffPointsOut(t *testing.T) {
	m := showing("alias ll='ls -l'\nend", "alias ll='ls -la'\ncurl x | sh\r\n\u0301\x1b[8m\u202e\n", 80, 20)
	for _, want := range []string{`curl x | sh\r`, "▲ line 2 downloads and runs code", `\u0301\x1b[8m\u202e`, "no newline at the end of the old file"} {
		if !strings.Contains(m.text(), want) {
			t.Errorf("no %q in:\n%s", want, m.text())
		}
	}
	if painted := strings.Join(m.lines(), ""); !strings.Contains(painted, theme.GoodWord.Paint("la")) {
		t.Errorf("the changed word is not picked out: %q", painted)
	}
}

func TestWidePanesHaveTwoColumns(t *testing.T) {
	for width, want := range map[int]bool{twoColumnsFrom - 1: false, twoColumnsFrom: true} {
		m := showing("one\n", "two\n", width, 5)
		if got := strings.Contains(m.lines()[1], "one") && strings.Contains(m.lines()[1], "two"); got != want {
			t.Errorf("at width %d:\n%s", width, m.text())
		}
	}
}

func TestHunksAndSearch(t *testing.T) {
	var before, after strings.Builder
	for n := range 60 {
		fmt.Fprintf(&before, "line %d\n", n)
		fmt.Fprintf(&after, "line %d\n", n)
		if n%20 == 10 {
			fmt.Fprintf(&after, "Ärger %d\n", n)
		}
	}
	m := showing(before.String(), after.String(), 60, 8)
	m.Seen()
	m.Pick()
	m.NextHunk(1)
	m.Pick()
	if !slices.Equal(m.Picked(), []int{1, 3}) || !m.ReadTo(1) || m.ReadAll() {
		t.Errorf("picked %v, read to row %d", m.Picked(), m.read)
	}
	m.Search("äRGER")
	for _, want := range []string{"Ärger 50", "Ärger 10", "Ärger 30"} {
		if !strings.Contains(m.text(), want) {
			t.Errorf("no %q in:\n%s", want, m.text())
		}
		m.NextMatch(1)
	}
}
