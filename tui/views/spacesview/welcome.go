package spacesview

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/client"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// welcome is the screen of a store with no spaces. It offers the jobs, and the directories that the user's git config names.
type welcome struct {
	named task.Lookup[int, []string]
	jobs  []job
	list  widget.List
	intro []string // the lines above the list
	room  widget.Size
}

func (m *Model) layOutWelcome(room widget.Size) tea.Cmd {
	const widest, roomy, linesAbout = 76, 14, 5
	w, store := &m.welcome, m.desk.Store
	load := w.named.Want(m.desk.Revision, func() ([]string, error) { return client.NamedDirectories(store), nil })
	dirs, _ := w.named.Last()
	w.jobs = m.jobs()
	for _, dir := range dirs {
		w.jobs = append(w.jobs, m.clientJob(dir))
	}
	w.room, w.intro = widget.Size{Width: min(room.Width, widest), Height: room.Height}, nil
	listHeight := room.Height
	if room.Height >= roomy {
		var text widget.Text
		text.Add(theme.Plain, "Quarters gives a program or a client a home of its own.")
		text.Heading("What would you like to do?")
		text.Gap()
		w.intro = append([]string{""}, text.Wrap(w.room.Width)...)
		listHeight -= len(w.intro) + linesAbout
	}
	w.list.Resize(len(w.jobs), listHeight)
	return load
}

func (w *welcome) start() tea.Cmd { return w.jobs[w.list.Cursor].start() }

func (w *welcome) pane() widget.Pane {
	lines := slices.Concat(w.intro, w.list.Draw(w.room.Width, true, func(i, width int) string { return w.jobs[i].row(width) }), []string{""})
	// A paragraph shows whole or not at all.
	for _, paragraph := range w.jobs[w.list.Cursor].describe() {
		wrapped := widget.Text{paragraph}.Wrap(w.room.Width - len(indent))
		if len(lines)+len(wrapped) > w.room.Height {
			break
		}
		for _, line := range wrapped {
			lines = append(lines, indent+line)
		}
	}
	return widget.Pane{Title: "No spaces yet", Border: widget.BorderOf(true), Lines: lines}
}
