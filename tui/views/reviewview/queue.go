package reviewview

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"example.com/quarters/core/files/change"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/tui/widget"
)

type builtFrom struct {
	revision, projects, forks int
	filter                    widget.Filter
}

func digest(of ...any) change.Version {
	return change.Version(fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, of...))))
}

// homeRows lists all that waits in a space, under a heading for each run.
func (m *Model) homeRows(s status.Space) (rows []row) {
	r := s.Review
	if r == nil {
		return nil
	}
	for _, run := range byRun(r.Changes) {
		version := digest(run.id, len(run.changes), len(r.Changes), r.Backend, r.Remarks)
		heading := row{shown: shown{target{space: s.Name}, version}, review: r, run: run}
		rows = m.appendRows(append(rows, heading), heading, run.changes, r.Files)
	}
	return rows
}

// appendRows adds the changes below a heading, with the files of the opened trees.
func (m *Model) appendRows(rows []row, heading row, changes []change.Row, files func(change.Row) []change.Row) []row {
	add := func(c *change.Row, inside bool) {
		r := heading
		r.path, r.version, r.change, r.inside = c.Path, c.Version, c, inside
		rows = append(rows, r)
	}
	for i, c := range changes {
		add(&changes[i], false)
		if m.opened[heading.beside(c.Path)] {
			for _, entry := range files(c) {
				add(&entry, true)
			}
		}
	}
	return rows
}

// rebuild lists every layered space's changes, and keeps the cursor on its path.
func (m *Model) rebuild() {
	was := m.selected()
	m.rows, m.waiting, m.listed, m.layered = nil, 0, 0, 0
	marks := map[target]*change.Row{}
	for _, s := range m.desk.Spaces {
		if s.Kind != space.Layered {
			continue
		}
		m.layered++
		m.waiting += len(s.Waiting()) + len(m.desk.Forks.Of(s.Name).Rows())
		rows := slices.Concat(m.forkRows(s.Name), m.homeRows(s), m.projectRows(s.Name))
		for _, r := range rows {
			if marked := m.marks[r.target]; marked != nil {
				marks[r.target] = marked
			}
			if r.change != nil {
				m.listed++
			}
		}
		m.rows = append(m.rows, m.filtered(rows)...)
	}
	m.marks = marks
	m.follow(was)
}

// filtered drops the changes that the filter does not admit, and the headings and commits that are left with none.
func (m *Model) filtered(rows []row) []row {
	if m.filter == "" {
		return rows
	}
	type group struct {
		target
		*run
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return r.change != nil && !m.admits(r) })
	hasChanges := map[group]bool{}
	for _, r := range rows {
		if r.change != nil {
			hasChanges[group{r.beside(""), r.run}] = true
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return !hasChanges[group{r.beside(""), r.run}] })
}

// admits reports whether the filter is in a row's space, its path or the command of a run that made it.
func (m *Model) admits(r row) bool {
	texts := []string{r.space, r.path}
	if r.project != nil {
		texts = append(texts, string(r.project.Changes.Checkpoint.Command))
	} else {
		for _, run := range r.change.By {
			texts = append(texts, string(run.Command))
		}
	}
	return m.filter.Admits(texts...)
}

// follow finds a row again. If it has gone, the next change of its space takes its place, or else the one before.
func (m *Model) follow(was row) {
	if m.goTo(was.isSame) {
		return
	}
	m.list.Resize(len(m.rows), m.list.Page())
	if len(m.rows) == 0 || m.selected().path != "" {
		return
	}
	at, isWasSide := m.list.Cursor, func(r row) bool { return r.beside("") == was.beside("") }
	if at > 0 && isWasSide(m.rows[at-1]) && !isWasSide(m.rows[at]) {
		m.list.Cursor--
	} else if m.selected().side() == inHome { // on a project's heading, a stray key restores nothing
		m.list.Cursor++
	}
}

func (m *Model) goTo(wanted func(row) bool) bool {
	i := slices.IndexFunc(m.rows, wanted)
	if i >= 0 {
		m.list.Cursor = i
	}
	return i >= 0
}

// selected is the row under the cursor. With none, it has no space.
func (m *Model) selected() row {
	if len(m.rows) == 0 {
		return row{}
	}
	return m.rows[m.list.Cursor]
}

// toggleTree opens a tree to its entries, or closes it.
func (m *Model) toggleTree() {
	for m.selected().inside && m.list.Cursor > 0 {
		m.list.Cursor--
	}
	at := m.selected().target
	m.opened[at] = !m.opened[at]
	m.rebuild()
}

// mark marks the selected change, and moves on. On a heading, it marks all the changes below that.
func (m *Model) mark() {
	r := m.selected()
	var changes []change.Row
	if r.change == nil {
		changes = m.admittedWhere(func(other row) bool { return other.beside("") == r.target && other.run == r.run })
	} else {
		changes = []change.Row{*r.change}
		defer m.list.Move(1)
	}
	unmarked := slices.ContainsFunc(changes, func(c change.Row) bool { return m.marks[r.beside(c.Path)] == nil })
	for _, changed := range changes {
		delete(m.marks, r.beside(changed.Path))
		if unmarked {
			m.marks[r.beside(changed.Path)] = &changed
		}
	}
}

// admitted lists the changes of a row's home or project that pass the filter and carry no flag.
func (m *Model) admitted(of row) []change.Row {
	return m.admittedWhere(func(r row) bool { return r.beside("") == of.beside("") })
}

func (m *Model) admittedWhere(wanted func(row) bool) (changes []change.Row) {
	for _, r := range m.rows {
		if wanted(r) && r.change != nil && !r.inside && r.change.Flag == "" {
			changes = append(changes, *r.change)
		}
	}
	return changes
}
