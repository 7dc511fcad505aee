// Package keys is the one table that feeds dispatch, the footer and the help.
package keys

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/tui/theme"
)

// Binding is one action and its keys.
type Binding struct {
	key.Binding
	Word string // for the footer; empty to stay out of it
	Do   func() tea.Cmd
}

// Bind makes a binding from key names divided by spaces, and what the help says of it.
func Bind(names, help string, do func() tea.Cmd) Binding {
	pressed := strings.Fields(names)
	for i, name := range pressed {
		if name == "space" {
			pressed[i] = " "
		}
	}
	return Binding{Binding: key.NewBinding(key.WithKeys(pressed...), key.WithHelp(names, help)), Do: do}
}

// Just adapts an action that starts no command.
func Just(do func()) func() tea.Cmd {
	return func() tea.Cmd { do(); return nil }
}

// Footer puts the binding in the footer, under a short name.
func (b Binding) Footer(word string) Binding {
	b.Word = word
	return b
}

// FooterIf is Footer for a key that always works, but is worth the room only sometimes.
func (b Binding) FooterIf(worthIt bool, word string) Binding {
	if worthIt {
		b.Word = word
	}
	return b
}

// If turns the binding off, and hides it from the footer, unless it applies now.
func (b Binding) If(applies bool) Binding {
	b.SetEnabled(applies && b.Enabled())
	return b
}

// First names the binding's main key.
func (b Binding) First() string {
	name, _, _ := strings.Cut(b.Help().Key, " ")
	return name
}

// Table is the keys of one part of the screen.
type Table struct {
	Title    string
	Bindings []Binding
	Signs    []Sign           // that the help explains
	Typed    func(tea.KeyMsg) // takes the keys that have no binding, where there is a text field
	early    bool
}

// Sign is a mark on the screen, and what it means.
type Sign struct {
	Mark    string
	Ink     theme.Ink
	Meaning string
}

// Dispatch runs the first binding of a key.
func Dispatch(tables []Table, pressed tea.KeyMsg) tea.Cmd {
	switch table, b := find(tables, pressed); {
	case b != nil:
		return b.Do()
	case table.Typed != nil:
		table.Typed(pressed)
	}
	return nil
}

// find returns the table that takes a key, and its binding there if it has one. Pasted text is never read as keys.
func find(tables []Table, pressed tea.KeyMsg) (Table, *Binding) {
	for _, table := range tables {
		for i, b := range table.Bindings {
			if !pressed.Paste && key.Matches(pressed, b.Binding) {
				return table, &table.Bindings[i]
			}
		}
		if table.Typed != nil {
			return table, nil
		}
	}
	return Table{}, nil
}

// Early is the untitled table of the keys that come too early while something loads, whether or not they apply yet.
func Early(loading bool, tables ...Table) Table {
	early := Table{early: true}
	for _, table := range tables {
		for _, b := range table.Bindings {
			early.Bindings = append(early.Bindings, Bind(b.Help().Key, "", b.Do).If(loading))
		}
	}
	return early
}

// IsEarly reports whether a key is to be kept until a load is over.
func IsEarly(tables []Table, pressed tea.KeyMsg) bool {
	table, _ := find(tables, pressed)
	return table.early
}

// Mover is whatever the movement keys move.
type Mover interface {
	Move(rows int)
	Page() int
	Jump(toEnd bool)
}

// Moving is the same keys for every list and text.
func Moving(m Mover) Table {
	by := func(rows func() int) func() tea.Cmd { return Just(func() { m.Move(rows()) }) }
	return Table{Title: "Moving", Bindings: []Binding{
		Bind("j down", "Down", by(func() int { return 1 })),
		Bind("k up", "Up", by(func() int { return -1 })),
		Bind("pgdown ctrl+f ctrl+d", "Down a page", by(m.Page)),
		Bind("pgup ctrl+b ctrl+u", "Up a page", by(func() int { return -m.Page() })),
		Bind("g home", "To the top", Just(func() { m.Jump(false) })),
		Bind("G end", "To the end", Just(func() { m.Jump(true) })),
	}}
}

// Back is the untitled table of what esc undoes in a view, innermost first. The root's table documents the key.
func Back(steps ...Binding) Table { return Table{Bindings: steps} }

// Step is one thing that esc undoes, if it applies.
func Step(applies bool, undo func()) Binding { return Bind("esc", "", Just(undo)).If(applies) }

// Titled leaves out the tables that are no part of the help.
func Titled(tables []Table) []Table {
	return slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return t.Title == "" })
}
