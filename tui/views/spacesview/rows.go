package spacesview

import (
	"maps"
	"slices"

	"example.com/quarters/core/status"
)

// row is one line of the list. The cursor rests only on a space's own.
type row struct {
	kind    rowKind
	space   *status.Space // below a project's heading, the first of them
	grouped bool          // it is below a project's heading
	number  int           // of its space among those listed, from 1
}

type rowKind int

const (
	spaceRow   rowKind = iota
	projectRow         // the heading above a project's forks
	forkRow            // a fork's second line
)

// rebuild lists the spaces by name, and then each project that has forks. The cursor stays on its space, wherever that now is.
func (m *Model) rebuild() {
	name := m.wanted
	if name == "" {
		name = m.selected().Name
	}
	m.rows, m.listed, m.nameWidth, m.wanted = nil, 0, 12, ""
	var admitted []*status.Space
	byProject := map[string][]*status.Space{}
	for i := range m.desk.Spaces {
		s := &m.desk.Spaces[i]
		m.nameWidth = max(m.nameWidth, len(s.Name))
		if !m.filter.Admits(s.Name) {
			continue
		}
		admitted = append(admitted, s)
		if s.Fork {
			byProject[string(s.Project)] = append(byProject[string(s.Project)], s)
		}
	}
	for _, s := range admitted {
		switch group, hasForks := byProject[string(s.Project)]; {
		case !hasForks:
			m.addRows(s, false)
		case !s.Fork:
			byProject[string(s.Project)] = slices.Insert(group, 0, s)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(byProject)) {
		m.rows = append(m.rows, row{kind: projectRow, space: byProject[project][0]})
		for _, s := range byProject[project] {
			m.addRows(s, true)
		}
	}
	if i := slices.IndexFunc(m.rows, func(r row) bool { return r.kind == spaceRow && r.space.Name == name }); i >= 0 {
		m.list.Cursor = i
	}
	m.rested = m.list.Cursor
}

func (m *Model) addRows(s *status.Space, grouped bool) {
	m.listed++
	m.rows = append(m.rows, row{kind: spaceRow, space: s, grouped: grouped, number: m.listed})
	if grouped {
		m.nameWidth = max(m.nameWidth, len(indent+s.Name))
	}
	if s.Fork {
		m.rows = append(m.rows, row{kind: forkRow, space: s})
	}
}

// restCursor moves the cursor on to a space's own row: the way that it was going, or else back.
func (m *Model) restCursor() {
	step := 1
	if m.list.Cursor < m.rested {
		step = -1
	}
	for _, by := range []int{step, -step} {
		for at := m.list.Cursor; at >= 0 && at < len(m.rows); at += by {
			if m.rows[at].kind == spaceRow {
				m.list.Move(at - m.list.Cursor)
				m.rested = at
				return
			}
		}
	}
}

// restAfterClick selects the space that the clicked line belongs to.
func (m *Model) restAfterClick() {
	if len(m.rows) == 0 {
		return
	}
	switch m.rows[m.list.Cursor].kind {
	case projectRow:
		m.list.Cursor++
	case forkRow:
		m.list.Cursor--
	}
}

// selected is the space under the cursor. With none, it has no name.
func (m *Model) selected() status.Space {
	if len(m.rows) == 0 {
		return status.Space{}
	}
	return *m.rows[m.list.Cursor].space
}
