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

// Launches keeps the Setup in step with each launch.
type Launches struct{ ledger *Ledger }

// Launches gives that part of the ledger.
func (l *Ledger) Launches() Launches { return Launches{l} }

// Setup returns what Adopt last took on.
func (l *Ledger) Setup() Setup { return l.state.Setup }

// Adopt takes on this launch's home, backend and rules. ownPath says that runs see the layer at its own path.
func (x Launches) Adopt(backend settings.Backend, fallback string, ownPath bool, rules settings.Settings) {
	home, view := statefile.Name(x.ledger.Store.Host.Home()), statefile.Name(x.ledger.Space.Home())
	s := &x.ledger.state
	if ownPath && !slices.Contains(s.Views, view) {
		// After a rename, the links that were aimed into the layer are aimed at its old path.
		for rel, record := range s.records {
			if record.Mode.Type() == fs.ModeSymlink {
				record.Real = disk.Stamp{}
				x.ledger.Put(rel, record)
			}
		}
		s.Views, s.dirty = append(s.Views, view), true
	}
	if moves := x.moves(); s.Backend != backend || s.Fallback != fallback || s.Home != home ||
		!maps.Equal(s.Moves, moves) || !slices.Equal(s.Hide, rules.Hide) || !slices.Equal(s.Show, rules.Show) {
		s.Backend, s.Fallback, s.Home, s.Moves, s.Hide, s.Show = backend, fallback, home, moves, rules.Hide, rules.Show
		s.dirty, x.ledger.home = true, nil
	}
}

// moves keeps a relocation once it is known: a terminal that lacks the variable must not uncover what it hid.
func (x Launches) moves() hostenv.Env {
	moves := hostenv.Env{}
	for _, move := range assets.Relocations {
		dirs := filepath.SplitList(x.ledger.state.Moves[move.Var])
		for _, dir := range filepath.SplitList(x.ledger.Store.Host.Env[move.Var]) {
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
func (x Launches) variables() hostenv.Env {
	env := maps.Clone(x.ledger.Store.Host.Env)
	for _, move := range assets.Relocations {
		env[move.Var] = x.ledger.state.Moves[move.Var]
	}
	return env
}

// CheckShareable fails if the runs that are under way have another home than this launch.
func (x Launches) CheckShareable() error {
	if !maps.Equal(x.moves(), x.ledger.state.Moves) || x.ledger.Store.Host.Home() != string(x.ledger.state.Home) {
		return fault.New(fault.SpaceActive, "what runs in %q was started with another HOME, or with its tools' files elsewhere", x.ledger.Space.Name).
			WithHint("end it with: quarters stop %s", x.ledger.Space.Name)
	}
	return nil
}

// Conceal takes on what this launch hides beyond the settings.
func (x Launches) Conceal(wanted inventory.Concealment) {
	if !wanted.Equal(x.concealment()) {
		x.ledger.state.HiddenAgents, x.ledger.state.Joinable, x.ledger.state.Found = wanted.HiddenAgents, wanted.Joinable, wanted.Found
		x.ledger.state.OthersDirs = statefile.Names(wanted.OthersDirs)
		x.ledger.state.dirty, x.ledger.home = true, nil
	}
}

func (x Launches) concealment() inventory.Concealment {
	return inventory.Concealment{
		HiddenAgents: x.ledger.state.HiddenAgents, Joinable: x.ledger.state.Joinable, OthersDirs: statefile.Paths(x.ledger.state.OthersDirs), Found: x.ledger.state.Found,
	}
}
