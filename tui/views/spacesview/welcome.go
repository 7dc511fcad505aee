package spacesview

import (
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/client"
	"example.com/quarters/core/space"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// welcome is the screen of a store with no spaces. It offers the directories that the user's git config names.
type welcome struct {
	lookup task.Lookup[int, []string]
	dirs   []string
	list   widget.List
	intro  []string
}

func (w *welcome) layOut(store space.Store, revision int, room widget.Size) tea.Cmd {
	load := w.lookup.Want(revision, func() ([]string, error) { return client.NamedDirectories(store), nil })
	w.dirs, _ = w.lookup.Last()
	w.intro = w.text(room).Wrap(room.Width)
	w.list.Resize(len(w.dirs), max(room.Height-len(w.intro), 1))
	return load
}

func (w *welcome) text(room widget.Size) (text widget.Text) {
	const roomy = 12
	kind := func(name space.Kind, about string) {
		text.Item(theme.Strong.Paint(widget.Fit(string(name), 9)), theme.Plain, about)
	}
	key := func(name, purpose string) { text.Item("Press "+theme.Title.Paint(name)+" ", theme.Plain, purpose) }
	switch {
	case room.Height >= roomy:
		text.Add(theme.Plain, "A space is a home of its own for a shell or a program. There are two kinds:")
		text.Gap()
		kind(space.Clean, aboutClean)
		kind(space.Layered, aboutLayered)
	case len(w.dirs) == 0:
		kind(space.Clean, "a new, empty home")
		kind(space.Layered, "your home, writes held back")
	}
	text.Gap()
	key("n", "to make your first.")
	if len(w.dirs) > 0 {
		key("enter", "to make one for a directory that your git config names:")
	}
	return text
}

func (w *welcome) pane(shown func(path string) string, width int) widget.Pane {
	rows := w.list.Draw(width, true, func(i, width int) string { return widget.ClipStart(human.Visible(shown(w.dirs[i])), width) })
	return widget.Pane{Title: "No spaces yet", Border: widget.BorderOf(true), Lines: append(w.intro[:len(w.intro):len(w.intro)], rows...)}
}
