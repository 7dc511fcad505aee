package spacesview

import (
	"example.com/quarters/core/home/identity"
	"example.com/quarters/core/lifecycle"
	"example.com/quarters/core/text/human"
	"example.com/quarters/tui/dialog"
)

const (
	none, makeOne    = "none", "make one"
	allFound, chosen = "all found", "choose"
)

// setupInputs are the rows of the form that only a clean space has.
type setupInputs struct {
	name, email, key *dialog.Input
	dotfiles         *dialog.Input   // nil until some are found
	each             []*dialog.Input // labelled with an entry of the setting
	layered          func() bool
}

func newSetupInputs(layered func() bool) *setupInputs {
	return &setupInputs{
		layered: layered,
		name:    &dialog.Input{Label: "Git name", About: "The name on this space's commits.", Check: identity.CheckName, Hidden: layered},
		email:   &dialog.Input{Label: "Git email", About: "The address on this space's commits.", Check: identity.CheckEmail, Hidden: layered},
		key: &dialog.Input{Label: "SSH key", Hidden: layered, Choices: []dialog.Choice{
			{Name: none, About: "You can make or adopt one later."},
			{Name: makeOne, About: "A new key, with no passphrase, that also signs the commits."},
		}},
	}
}

// offer returns the rows that ask which of the host's dotfiles to take.
func (s *setupInputs) offer(found []string) []*dialog.Input {
	if len(found) == 0 {
		return nil
	}
	listed := human.List(found, 5)
	s.dotfiles = &dialog.Input{Label: "Dotfiles", Hidden: s.layered, Choices: []dialog.Choice{
		{Name: none, About: "None beyond the store's defaults. Found: " + listed + "."},
		{Name: allFound, About: "Keep copies, without secrets or author, of " + listed + "."},
		{Name: chosen, About: "Choose among them in the rows below."},
	}}
	for _, entry := range found {
		s.each = append(s.each, &dialog.Input{
			Label: entry, Hidden: func() bool { return s.layered() || s.dotfiles.Chosen() != chosen },
			Choices: []dialog.Choice{{Name: keep, About: "Keep a copy in step with yours."}, {Name: leaveOut, About: "The space does without it."}},
		})
	}
	return append([]*dialog.Input{s.dotfiles}, s.each...)
}

func (s *setupInputs) setup() (setup lifecycle.Setup) {
	if s.layered() {
		return setup
	}
	setup.Identity = identity.Request{Author: identity.Author{Name: s.name.Value(), Email: s.email.Value()}, SSHKey: s.key.Chosen() == makeOne}
	for _, in := range s.each {
		if s.dotfiles.Chosen() == allFound || (s.dotfiles.Chosen() == chosen && in.Chosen() == keep) {
			setup.Dotfiles = append(setup.Dotfiles, in.Label)
		}
	}
	return setup
}
