package spacesview

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/core/space/binding"
	"example.com/quarters/core/status"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/keys"
	"example.com/quarters/tui/session"
	"example.com/quarters/tui/theme"
	"example.com/quarters/tui/widget"
)

// pathInput completes paths with Tab.
func (m *Model) pathInput(label, about string, check func(string) error) *dialog.Input {
	home := m.desk.Store.Host.Home()
	return &dialog.Input{Label: label, About: about, Check: check, Complete: func(text string) (found []string) {
		if text == "~" {
			return []string{"~/"}
		}
		typedDir, start := filepath.Split(text)
		dir := settings.ExpandHome(typedDir, home)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			hidden := start == "" && name[0] == '.'
			if !strings.HasPrefix(name, start) || hidden || !utf8.ValidString(name) {
				continue
			}
			if disk.IsDir(dir + "/" + name) {
				name += "/"
			}
			found = append(found, typedDir+name)
		}
		return found
	}}
}

func (m *Model) bind(s status.Space) tea.Cmd {
	const refuses = "refuses there"
	dir := m.pathInput("Directory", "It and all below it are this space's. Nothing is written to it.", nil)
	dir.Placeholder = "the working directory"
	host := &dialog.Input{Label: "Host's git", Hidden: func() bool { return s.Kind != space.Clean }, Choices: []dialog.Choice{
		{Name: "acts as the space", About: "One line in your git config gives it the space's author and keys there, for editors and cron."},
		{Name: refuses, About: "That line makes it refuse to commit or push in all clean spaces' directories, until the last unbind."},
	}}
	m.desk.Fill(&dialog.Form{Title: "Bind a directory to " + s.Name, Inputs: []*dialog.Input{dir, host}, Verb: "bind", Submit: func(done func()) tea.Cmd {
		var bound binding.Binding
		var line binding.Line
		path, hostRefuses := cmp.Or(m.typedPath(dir), "."), host.Chosen() == refuses
		return m.desk.Start(session.Job{
			Label: "Binding", Failed: "Not bound", Space: s.Name, WritesHome: true,
			Short: func() error {
				b, after, err := binding.Bind(m.desk.Store, s.Name, path, hostRefuses)
				if err == nil {
					bound, line = b, after.HostLine()
				}
				return err
			},
			Done: keys.Just(func() {
				m.made(done, s.Name, "Bound %s to %s.", m.desk.Path(bound.Path()), s.Name)
				m.tell("Bound "+m.desk.Path(bound.Path())+" to "+s.Name, m.describeHostLine(line))
			}),
		})
	}})
	return nil
}

// describeHostLine is empty if the user's git config had the line already, or needs none.
func (m *Model) describeHostLine(line binding.Line) (text widget.Text) {
	switch {
	case line.Added:
		text.Add(theme.Plain, "For the host's git, this line was added to "+m.desk.Path(line.Config)+":")
	case line.Missing && line.Config != "":
		text.Add(theme.Caution, m.desk.Path(line.Config)+" is read-only, so the host's git still works there as you. Add this line at its end:")
	default:
		return nil
	}
	text.Item("  ", theme.Strong, line.Text)
	return text
}

func (m *Model) unbind(s status.Space) tea.Cmd {
	dir := &dialog.Input{Label: "Directory"}
	for _, path := range s.Bound {
		dir.Choices = append(dir.Choices, dialog.Choice{Name: m.desk.Path(path), About: "The directory itself stays as it is."})
	}
	m.desk.Fill(&dialog.Form{Title: "Unbind a directory from " + s.Name, Inputs: []*dialog.Input{dir}, Verb: "unbind", Submit: func(done func()) tea.Cmd {
		path := s.Bound[slices.IndexFunc(dir.Choices, func(c dialog.Choice) bool { return c.Name == dir.Chosen() })]
		return m.desk.Start(session.Job{
			Label: "Unbinding", Failed: "Not unbound", Space: s.Name, WritesHome: true,
			Short: func() error { _, _, err := binding.Unbind(m.desk.Store, path); return err },
			Done:  keys.Just(func() { m.made(done, s.Name, "Unbound %s.", m.desk.Path(path)) }),
		})
	}})
	return nil
}

func (m *Model) adopt(s status.Space) tea.Cmd {
	const remove = "remove"
	file := m.pathInput("Path", "A file or directory of your home. It goes to the same place in the space.", required("name a file of your home"))
	hosts := &dialog.Input{Label: "Original", Choices: []dialog.Choice{
		{Name: keep, About: "Both homes then have it."}, {Name: remove, About: "The original is removed once the copy is on the disk."},
	}}
	m.desk.Fill(&dialog.Form{Title: "Adopt into " + s.Name, Inputs: []*dialog.Input{file, hosts}, Verb: "adopt", Submit: func(done func()) tea.Cmd {
		var adopted []lifecycle.Adopted
		path, move := m.typedPath(file), hosts.Chosen() == remove
		return m.desk.Start(session.Job{
			Label: "Copying", Failed: "Not adopted", Space: s.Name, WritesHome: move,
			Short: func() (err error) {
				adopted, err = lifecycle.Adopt(m.desk.Store, s.Name, []string{path}, move)
				return err
			},
			Done: keys.Just(func() {
				m.made(done, s.Name, "Copied %s to %s.", human.Count(len(adopted), "file"), s.Name)
				if move && len(adopted) > 0 && adopted[0].Behind != "" {
					m.desk.Say("Only the link was removed. The host still has %s.", m.desk.Path(adopted[0].Behind))
				}
			}),
		})
	}})
	return nil
}
