package spacesview

import (
	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/space"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/task"
	"example.com/quarters/tui/widget"
)

// copyKey copies the space's public key, and asks which if it has several.
func (m *Model) copyKey(s status.Space) tea.Cmd {
	var found []identity.PublicKey
	read := func() error { found = identity.PublicKeys(s.Home()); return nil }
	return m.desk.Start(session.Job{Label: "Reading the keys", Short: read, Done: func() tea.Cmd {
		switch len(found) {
		case 0:
			m.desk.Say("%s has no public key. Make one with ! and ssh-keygen, or adopt one with a.", s.Name)
		case 1:
			return m.toClipboard(s.Space, found[0])
		default:
			m.desk.Choose(m.keyMenu(s.Space, found))
		}
		return nil
	}})
}

func (m *Model) keyMenu(sp space.Space, found []identity.PublicKey) *dialog.Menu {
	menu := &dialog.Menu{
		Title: "Public keys of " + sp.Name, Count: len(found),
		Row:   func(i, _ int) string { return human.Visible(found[i].File) },
		About: func(i int) widget.Text { return dialog.Says(found[i].Text) },
	}
	menu.Actions.Bindings = []keys.Binding{keys.Bind("enter y", "Copy the key", func() tea.Cmd {
		menu.Close()
		return m.toClipboard(sp, found[menu.List.Cursor])
	}).Footer("copy")}
	return menu
}

// toClipboard copies the key as the screen shows it. A program in the space wrote it, and it may be pasted into a shell.
func (m *Model) toClipboard(sp space.Space, key identity.PublicKey) tea.Cmd {
	m.desk.Done("Copied %s. If your terminal forbids that, it is in %s.", key.File, m.desk.Path(sp.Home()+"/.ssh"))
	return task.Send(task.Copy(human.Visible(key.Text)))
}
