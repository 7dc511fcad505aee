package spacesview

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

func (m *Model) describeClean(text *widget.Text, s status.Space) {
	p := m.profileOf(s)
	text.Add(theme.Plain, "A clean home of its own")
	text.Gap()
	if p.name == "" {
		text.Field("Author", pending)
		text.Field("Last used", pending)
	} else {
		text.Field("Author", cmp.Or(p.Author.String(), "none yet"))
		text.Field("Signing", p.Signing)
		text.Field("Last used", lastUse(s, p))
	}
	text.Field("Size", m.size(s))
	m.describeDirectories(text, s)
	m.describeUnpushed(text, s)
	if len(p.Keys) > 0 {
		text.Heading("Public keys")
	}
	for _, key := range p.Keys {
		text.Item("  ", theme.Plain, "~/.ssh/"+key.File)
		text.Item("  ", theme.Dim, key.Text)
	}
	describeSnapshots(text, p)
}

func lastUse(s status.Space, p profile) string {
	switch {
	case len(s.Programs()) > 0:
		return "now"
	case p.LastUsed.IsZero():
		return "never"
	}
	return session.Ago(p.LastUsed)
}

func (m *Model) describeUnpushed(text *widget.Text, s status.Space) {
	unpushed, checked, _ := m.facts.unpushed.Of(s.Name)
	if !checked && len(s.Bound) > 0 {
		text.Heading("Unpushed work")
		text.Item("  ", theme.Dim, pending)
	}
	if !checked || (unpushed.Checked == 0 && unpushed.Complete) {
		return
	}
	text.Heading("Unpushed work")
	for _, r := range unpushed.Repositories[:min(len(unpushed.Repositories), mostListed)] {
		text.Item(theme.Caution.Paint("  ! "), theme.Plain, m.desk.Path(r.Path)+" has "+r.Work)
	}
	if more := len(unpushed.Repositories) - mostListed; more > 0 {
		text.Item("  ", theme.Dim, fmt.Sprintf("and %d more", more))
	}
	if len(unpushed.Repositories) == 0 {
		text.Item(theme.Good.Paint("  ✓ "), theme.Plain, "None in "+human.Count(unpushed.Checked, "repository"))
	}
	if !unpushed.Complete {
		text.Item("  ", theme.Caution, status.IncompleteSearch)
	}
}

func describeSnapshots(text *widget.Text, p profile) {
	const newest = 3
	if len(p.snapshots) > 0 {
		text.Heading("Snapshots")
	}
	for _, taken := range slices.Backward(p.snapshots[max(len(p.snapshots)-newest, 0):]) {
		when := "damaged"
		if taken.Damage == nil {
			when = session.Ago(taken.Created())
		}
		text.Item("  ", theme.Plain, taken.Label+", "+when)
	}
	if more := len(p.snapshots) - newest; more > 0 {
		text.Item("  ", theme.Dim, fmt.Sprintf("and %d older", more))
	}
}
