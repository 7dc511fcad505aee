// Package ledger is a layer's directory, and its account of what it took from the home: a
// record of each real path as runs saw it. Its edits are ordered so that a kill or a full
// disk never makes an entry read as a change that no run made. It knows no backend.
package ledger

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/fault"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Ledger is the state of one layered space. Whoever uses it holds the layer's lock.
type Ledger struct {
	Store space.Store
	Space space.Space

	state    state
	masker   secret.Masker
	home     *inventory.Survey // nil until it is needed
	spending bool              // the reserve is given up
}

// Used reports whether anything has ever run in the layer.
func (l *Ledger) Used() bool { return l.state.ID != "" }

// Masker masks and restores this layer's secrets.
func (l *Ledger) Masker() secret.Masker { return l.masker }

// Path is where the layer keeps its version of a path.
func (l *Ledger) Path(rel string) string { return filepath.Join(l.Space.Home(), rel) }

// Home surveys the real home: the one recorded with the layer, or before the first run the caller's.
func (l *Ledger) Home() (*inventory.Survey, error) {
	if l.home != nil {
		return l.home, nil
	}
	rules, err := settings.Load(l.Space.SettingsPath())
	if err != nil {
		return nil, err
	}
	if l.Unsettled() {
		// A run's changes are judged by what it could see, whatever the settings have since uncovered.
		rules.Hide = append(rules.Hide, l.state.Hide...)
		rules.Show = slices.DeleteFunc(rules.Show, func(pattern string) bool { return !slices.Contains(l.state.Show, pattern) })
	}
	opts := inventory.Options{Home: string(l.state.Home), Moves: l.Launches().variables(), Settings: rules, Store: l.Store.Root, Concealment: l.Launches().concealment()}
	opts.OwnSessions = l.Space.Fork
	if !l.Used() {
		opts.Home, opts.Moves = l.Store.Host.Home(), l.Store.Host.Env
	}
	if opts.RealHome, err = filepath.EvalSymlinks(opts.Home); err != nil {
		return nil, fault.New(fault.NotFound, "the home that %q is layered over is gone: %w", l.Space.Name, err).
			WithHint("put it back; the layer's own files are in %s", l.Space.Home())
	}
	l.home, err = inventory.Take(opts)
	return l.home, err
}

// Resurvey forgets what was seen of the real home, after a change to it.
func (l *Ledger) Resurvey() { l.home = nil }

// Dir holds the layer's own files, beside its version of the home.
func (l *Ledger) Dir() string { return l.Space.Root + "/layer" }

// RunsDir holds a note for each run, from its start until it has been settled and nothing of it is left.
func (l *Ledger) RunsDir() string { return l.Dir() + "/runs" }

// Unsettled reports whether any run is under way, or ended unseen.
func (l *Ledger) Unsettled() bool {
	notes, _ := disk.List(l.RunsDir())
	return len(notes) > 0
}

// Begin gives a new layer its identity and its directories.
func (l *Ledger) Begin() error {
	// With another identity, the old placeholders would be applied as if they were text.
	if entries, err := disk.List(l.Space.Home()); err != nil {
		return err
	} else if len(entries) > 0 {
		return statefile.Damaged(l.statePath(), errors.New("it is missing, though the layer holds files"))
	}
	l.state.ID = rand.Text()
	l.masker = secret.NewMasker(l.state.ID)
	for _, dir := range []string{l.Originals().dir(), l.RunsDir(), l.Dir() + "/work"} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Survey is Home for a caller that has just scanned the layer, and so knows that it is there.
func (l *Ledger) Survey() *inventory.Survey { return l.home }
