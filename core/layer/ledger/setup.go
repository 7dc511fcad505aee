package ledger

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/platform/disk"
)

// Setup is how the layer was last presented.
type Setup struct {
	Backend settings.Backend `json:"backend"`
	// Fallback says why the backend is not the overlay.
	Fallback string         `json:"fallback,omitempty"`
	Home     statefile.Name `json:"home"`
	Moves    hostenv.Env    `json:"moves,omitempty"`
	// Views are the paths that the layer has had, which programs may have written into files.
	Views []statefile.Name `json:"views,omitempty"`
	// Hide and Show are the settings that the layer was last presented with.
	Hide []string `json:"hide,omitempty"`
	Show []string `json:"show,omitempty"`
	// HiddenAgents are the agents whose state it was presented without.
	HiddenAgents []string `json:"hidden_agents,omitempty"`
	Joinable     bool     `json:"joinable,omitempty"`
	// OthersDirs are the directories of clean spaces that it was presented without.
	OthersDirs []statefile.Name `json:"others_dirs,omitempty"`
	// ShownGitDirs are the places of the git directories whose hooks and config runs now see in the layer.
	ShownGitDirs []statefile.Name `json:"shown_git_dirs,omitempty"`
	// Found is what the search had found outside the project. Changes are judged by it until the next launch.
	Found finder.Result `json:"found,omitzero"`
}

// Setup returns what Adopt last took on.
func (l *Ledger) Setup() Setup { return l.state.Setup }

// Adopt takes on this launch's home, backend and rules. ownPath says that runs see the layer at its own path.
func (l *Ledger) Adopt(backend settings.Backend, fallback string, ownPath bool, rules settings.Settings) {
	home, view := statefile.Name(l.Store.Host.Home()), statefile.Name(l.Space.Home())
	s := &l.state
	if ownPath && !slices.Contains(s.Views, view) {
		// After a rename, the links that were aimed into the layer are aimed at its old path.
		for rel, record := range s.records {
			if record.Mode.Type() == fs.ModeSymlink {
				record.Real = disk.Stamp{}
				l.Put(rel, record)
			}
		}
		s.Views, s.dirty = append(s.Views, view), true
	}
	if moves := l.moves(); s.Backend != backend || s.Fallback != fallback || s.Home != home ||
		!maps.Equal(s.Moves, moves) || !slices.Equal(s.Hide, rules.Hide) || !slices.Equal(s.Show, rules.Show) {
		s.Backend, s.Fallback, s.Home, s.Moves, s.Hide, s.Show = backend, fallback, home, moves, rules.Hide, rules.Show
		s.dirty, l.home = true, nil
	}
}

// moves keeps a relocation once it is known: a terminal that lacks the variable must not uncover what it hid.
func (l *Ledger) moves() hostenv.Env {
	moves := hostenv.Env{}
	for _, move := range assets.Relocations {
		dirs := filepath.SplitList(l.state.Moves[move.Var])
		for _, dir := range filepath.SplitList(l.Store.Host.Env[move.Var]) {
			if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
		if len(dirs) > 0 {
			moves[move.Var] = strings.Join(dirs, ":")
		}
	}
	return moves
}

// variables are the caller's, by which ssh's config may name a key, with the relocations that the layer has recorded.
func (l *Ledger) variables() hostenv.Env {
	env := maps.Clone(l.Store.Host.Env)
	for _, move := range assets.Relocations {
		env[move.Var] = l.state.Moves[move.Var]
	}
	return env
}

// CheckShareable fails if the runs that are under way have another home than this launch.
func (l *Ledger) CheckShareable() error {
	if !maps.Equal(l.moves(), l.state.Moves) || l.Store.Host.Home() != string(l.state.Home) {
		return fault.New(fault.SpaceActive, "what runs in %q was started with another HOME, or with its tools' files elsewhere", l.Space.Name).
			WithHint("end it with: quarters stop %s", l.Space.Name)
	}
	return nil
}

// Conceal takes on what this launch hides beyond the settings.
func (l *Ledger) Conceal(wanted inventory.Concealment) {
	if !wanted.Equal(l.concealment()) {
		l.state.HiddenAgents, l.state.Joinable, l.state.Found = wanted.HiddenAgents, wanted.Joinable, wanted.Found
		l.state.OthersDirs = statefile.Names(wanted.OthersDirs)
		l.state.dirty, l.home = true, nil
	}
}

func (l *Ledger) concealment() inventory.Concealment {
	return inventory.Concealment{
		HiddenAgents: l.state.HiddenAgents, Joinable: l.state.Joinable, OthersDirs: statefile.Paths(l.state.OthersDirs), Found: l.state.Found,
	}
}
