package spacesview

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/space"
	"example.com/quarters/tui/dialog"
	"example.com/quarters/tui/task"
)

// ownHome is a choice among spaces' names, none of which has a space in it.
const ownHome = "your home"

// groundInput asks what a new layer is to stand on. It shows once there is a choice.
type groundInput struct{ *dialog.Input }

// askForGround offers first what the working directory would pick.
func (m *Model) askForGround(isLayered func() bool) (groundInput, tea.Cmd) {
	in, store := &dialog.Input{Label: "Stands on"}, m.desk.Store
	in.Hidden = func() bool { return len(in.Choices) < 2 || !isLayered() }
	choices := []dialog.Choice{{Name: ownHome, About: "It shows your own home, and commits as you."}}
	for _, s := range m.desk.Spaces {
		if s.Kind == space.Clean && s.Damage == nil {
			choices = append(choices, dialog.Choice{Name: s.Name, About: "It shows the home of " + s.Name + ", and has that space's author and logins."})
		}
	}
	load := task.Run(func() (string, error) { return lifecycle.GroundFor(store, "") }, func(here string, err error) tea.Cmd {
		at := slices.IndexFunc(choices, func(c dialog.Choice) bool { return c.Name == cmp.Or(here, ownHome) })
		// Without the row the directory decides, and the creation says what is wrong with it.
		if err == nil && at >= 0 {
			in.Choices = slices.Concat(choices[at:], choices[:at])
		}
		return nil
	})
	return groundInput{in}, load
}

// on is the answer, as lifecycle.Setup takes it.
func (in groundInput) on() string {
	switch {
	case in.Hidden():
		return ""
	case in.Chosen() == ownHome:
		return space.HostName
	}
	return in.Chosen()
}
