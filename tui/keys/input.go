package keys

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// Input turns what bubbletea reads into the keys that were pressed.
type Input struct{ inReply bool }

// Split undoes what speed does to keys: several arrive as one message, and Esc before a key reads as Alt.
func (in *Input) Split(msg tea.KeyMsg) (pressed []tea.KeyMsg) {
	if in.isReply(msg) {
		return nil
	}
	if msg.Alt {
		msg.Alt, pressed = false, append(pressed, tea.KeyMsg{Type: tea.KeyEsc})
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return append(pressed, msg)
	}
	for _, r := range msg.Runes {
		pressed = append(pressed, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
	return pressed
}

// isReply recognises a terminal's late answer to a program that ran before.
// Read as keys, a colour such as "rgb:aaaa" would open a review and apply it.
func (in *Input) isReply(msg tea.KeyMsg) bool {
	was, name := in.inReply, msg.String()
	in.inReply = name == "alt+]" || name == "alt+P" || (was && (len(msg.Runes) > 1 || msg.Type == tea.KeySpace))
	return in.inReply || (was && slices.Contains([]string{`alt+\`, "ctrl+g"}, name))
}
