package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/docs/docstest"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/views/spacesview"
)

func TestManualListsTheKeys(t *testing.T) {
	page, err := filepath.Abs("../docs/manager.md")
	must(t, err)
	d := newDriver(t)
	d.open()
	m, spaces := d.model, d.model.views[spacesTab].(*spacesview.Model)
	docstest.Shows(t, page, keySections(slices.Concat(
		[]keys.Table{m.globalKeys(), keys.Moving(spaces.Mover())},
		spaces.Keys(), spaces.MenuKeys(), m.review.Keys(), m.review.MenuKeys(), m.views[doctorTab].Keys(), m.activity.Keys(),
	)))
}

func keySections(tables []keys.Table) string {
	var out strings.Builder
	for _, table := range keys.Titled(tables) {
		fmt.Fprintf(&out, "\n### %s\n\n```text\n", table.Title)
		for _, b := range table.Bindings {
			fmt.Fprintf(&out, "%-21s %s\n", b.Help().Key, b.Help().Desc)
		}
		out.WriteString("```\n")
	}
	return out.String()
}
