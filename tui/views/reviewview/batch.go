package reviewview

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/layer/review"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// batch is the chosen changes of one space's home, project or copy, as the user saw them.
type batch struct {
	space   space.Space
	from    int // as in a target
	changes []change.Row
}

func (b batch) at(path string) target { return target{b.space.Name, path, b.from} }

func (b batch) selection(how review.Selection) review.Selection {
	how.Seen = map[string]change.Version{}
	for _, c := range b.changes {
		how.Paths, how.Seen[c.Path] = append(how.Paths, c.Path), c.Version
	}
	return how
}

// marked counts the marks on some sides. In the diff, keys pass them over.
func (m *Model) marked(on ...side) (n int) {
	for at := range m.marks {
		if slices.Contains(on, at.side()) && !m.split.InDetail {
			n++
		}
	}
	return n
}

// chosen is the marked changes of some sides. In the diff, or with none marked, it is the selected one.
func (m *Model) chosen(on ...side) (batches []batch) {
	if m.marked(on...) == 0 {
		return m.one()
	}
	for _, at := range slices.SortedFunc(maps.Keys(m.marks), func(a, b target) int {
		return cmp.Or(cmp.Compare(a.space, b.space), cmp.Compare(a.from, b.from), cmp.Compare(a.path, b.path))
	}) {
		if !slices.Contains(on, at.side()) {
			continue
		}
		if len(batches) == 0 || batches[len(batches)-1].at("") != at.beside("") {
			batches = append(batches, batch{space: m.spaceOf(at.space), from: at.from})
		}
		last := &batches[len(batches)-1]
		last.changes = append(last.changes, *m.marks[at])
	}
	return batches
}

// one is the selected change, in the version that was there when the cursor came.
func (m *Model) one() []batch {
	r := m.selected()
	c := *r.change
	c.Version = m.studied.version
	return []batch{{m.spaceOf(r.space), r.from, []change.Row{c}}}
}

// several reports whether there is more than one change, so that a file in use need not hold up the rest.
func several(batches []batch) bool { return len(batches) > 1 || len(batches[0].changes) > 1 }

// acted takes what is selected after an action as new to the user.
func (m *Model) acted() {
	m.refresh()
	m.studied = shown{}
}

// rescue shows the change that a job found stale. Others may differ too, but only for being in use.
func (m *Model) rescue(batches []batch, err error) bool {
	m.refresh()
	blamed := slices.Clone(batches)
	for i, b := range blamed {
		blamed[i].changes = slices.DeleteFunc(slices.Clone(b.changes), func(c change.Row) bool { return !strings.HasPrefix(err.Error(), c.Path+" ") })
	}
	return errors.Is(err, change.ErrStale) && (m.showStale(blamed) || m.showStale(batches))
}

// rescuePartly is rescue for a job that may have finished with an earlier space's changes, and must then say so.
func (m *Model) rescuePartly(batches []batch, finished *[]change.Row, done func() tea.Cmd) func(error) bool {
	return func(err error) bool {
		if len(*finished) == 0 {
			return m.rescue(batches, err)
		}
		done()
		return false
	}
}

// showStale shows the first change that is no longer as the user saw it, if there is one.
func (m *Model) showStale(batches []batch) bool {
	for _, b := range batches {
		seen, rows := b.selection(review.Selection{}).Seen, m.rowsOf(b)
		for _, now := range rows {
			if now.change != nil && seen[now.path] == now.version {
				delete(seen, now.path) // a tree and its own entry can share a path
			}
		}
		for _, now := range rows {
			if _, stale := seen[now.path]; !stale || now.change == nil {
				continue
			}
			if m.marks[now.target] != nil {
				m.marks[now.target] = now.change
			}
			m.reveal(now.target)
			m.studied = shown{}
			m.desk.Say("%s changed since you saw it, so nothing was done. This is the new diff.", now.path)
			return true
		}
	}
	return false
}

func (m *Model) rowsOf(b batch) []row {
	if b.from == forked {
		return m.forkRows(b.space.Name)
	}
	if b.from != 0 {
		return m.projectRows(b.space.Name)
	}
	status, _ := m.desk.Status(b.space.Name)
	return m.homeRows(status)
}

// tellLeft names what an apply or a discard has left waiting, and why.
func (m *Model) tellLeft(left []change.Row) {
	const most = 100
	var text widget.Text
	for _, c := range left[:min(len(left), most)] {
		text.Item(sign(c)+" ", theme.Plain, c.Path+" "+c.Flag+".")
	}
	if len(left) > 0 {
		m.desk.Tell(human.Count(len(left), "change")+" left waiting", text)
	}
}
