package keys

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/quarters/tui/theme"
)

// Footer names the keys that apply now, as many as fit. The last table's are the way out, and get their room first.
func Footer(tables []Table, width int) string {
	if len(tables) == 0 {
		return ""
	}
	last := len(tables) - 1
	room := width + len(gap) - 1
	tail := fitting(footerItems(tables[last:]), room)
	return " " + strings.TrimSuffix(fitting(footerItems(tables[:last]), room-ansi.StringWidth(tail))+tail, gap)
}

func fitting(items []string, room int) (line string) {
	for _, item := range items {
		room -= ansi.StringWidth(item)
		if room < 0 {
			break
		}
		line += item
	}
	return line
}

const gap = "  "

func footerItems(tables []Table) (items []string) {
	for _, table := range tables {
		for _, b := range table.Bindings {
			if b.Word != "" && b.Enabled() {
				items = append(items, theme.Title.Paint(b.First())+" "+b.Word+gap)
			}
		}
	}
	return items
}
