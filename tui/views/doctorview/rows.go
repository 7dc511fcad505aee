package doctorview

import (
	"slices"

	"example.com/quarters/core/doctor"
	"example.com/quarters/core/space"
)

// section is a part of the list, under a heading.
type section int

// The sections, in their order.
const (
	wrongSection section = iota
	spacesSection
	machineSection
	toolsSection
)

// row is a heading, or one of the things below it.
type row struct {
	section    section
	heading    string
	space      string // of a space's own row, and of its findings
	capability *doctor.Capability
	finding    *doctor.Finding
	tool       *doctor.Tool
}

func (r row) name() string {
	switch {
	case r.tool != nil:
		return r.tool.Name
	case r.capability != nil:
		return r.capability.Name
	case r.finding != nil && r.space != "":
		return r.space + " · " + r.finding.Check
	case r.finding != nil:
		return r.finding.Check
	case r.space != "":
		return r.space
	}
	return r.heading
}

// isSame reports whether two rows, of two listings, stand for one thing.
func (r row) isSame(other row) bool {
	if r.section != other.section || r.name() != other.name() {
		return false
	}
	return r.finding == nil || other.finding == nil || *r.finding == *other.finding
}

// machine is what does not depend on a space.
type machine struct {
	leftovers []doctor.Finding
	rows      []row
}

func examine(store space.Store) machine {
	rows := []row{{section: machineSection, heading: "This machine"}}
	for _, capability := range doctor.Platform(store) {
		rows = append(rows, row{section: machineSection, capability: &capability})
	}
	label := ""
	for _, tool := range doctor.Tools(store.Host) {
		if tool.Label != label {
			label = tool.Label
			rows = append(rows, row{section: toolsSection, heading: string(tool.Tier) + " · " + label})
		}
		rows = append(rows, row{section: toolsSection, tool: &tool})
	}
	return machine{doctor.Leftovers(store), rows}
}

// builtFrom is all that the rows depend on.
type builtFrom struct {
	store, checkups int // their revisions
	examined        bool
	filter          string
}

// rebuild lists what is wrong, the spaces and the machine. The cursor is on the first thing wrong until the user moves it.
func (m *Model) rebuild() {
	was := m.selected()
	found, _ := m.machine.Last()
	var wrong, spaces []row
	for _, finding := range found.leftovers {
		wrong = append(wrong, row{finding: &finding})
	}
	m.unchecked = 0
	for _, s := range m.desk.Spaces {
		checkup, checked := m.checkups.bySpace[s.Name]
		if !checked {
			m.unchecked++
		}
		for _, finding := range checkup.Wrong() {
			wrong = append(wrong, row{space: s.Name, finding: &finding})
		}
		spaces = append(spaces, row{section: spacesSection, space: s.Name})
	}
	isProblem := func(r row) bool { return r.finding.Severity == doctor.Problem }
	problems := slices.DeleteFunc(slices.Clone(wrong), func(r row) bool { return !isProblem(r) })
	warnings := slices.DeleteFunc(slices.Clone(wrong), isProblem)
	if len(spaces) > 0 {
		spaces = slices.Insert(spaces, 0, row{section: spacesSection, heading: "Spaces"})
	}
	m.wrong = len(wrong)
	m.rows = slices.Concat([]row{{heading: "What is wrong"}}, problems, warnings, spaces, found.rows)
	if m.filter != "" {
		m.rows = slices.DeleteFunc(m.rows, func(r row) bool { return r.heading != "" || !m.filter.Admits(r.name()) })
	}
	switch at := slices.IndexFunc(m.rows, was.isSame); {
	case m.filter == "" && m.list.Cursor == m.placed:
		m.placed = min(m.wrong, 1)
		m.list.Cursor = m.placed
	default:
		m.placed = byTheUser
		m.list.Cursor = max(at, 0)
	}
}

// byTheUser is in the place of a row's number once the user has moved the cursor.
const byTheUser = -1
