// Package inventory finds where the paths of the table really are in one home:
// which exist, where their links lead, and what the start-up files load. It adds the files that
// a search has found. It looks only at those paths, so its cost does not grow with the home.
package inventory

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/hostenv"
	"example.com/quarters/core/base/settings"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/platform/disk"
)

// Options say which home to survey, and by what rules.
type Options struct {
	Home     string      // as HOME spells it
	RealHome string      // with no links
	Moves    hostenv.Env // the host's variables, of which the relocations count
	Settings settings.Settings
	Store    string // hidden, wherever it is
	Concealment
	// OwnSessions keeps agents' sessions apart from the host's, as in a fork.
	OwnSessions bool
	// Links are the home's links, if a walk has listed them. What one leads to is as private as the link.
	Links []string
	// ForCopy surveys a space's home: nothing beyond it is read, and Dotfiles stays empty.
	// A link to a path in Home then leads into this home, as it does with the home view.
	ForCopy bool
}

// Survey is what was found. A relative path is a path in the home, with no
// link on the way to it. An absolute one is outside the home.
type Survey struct {
	*pathtable.Table
	Options

	// Known are where the table's rows lead, whether or not anything is there. A row
	// whose directory is missing has none.
	Known []string
	// MissingDirs are the missing directories that credentials would be in.
	MissingDirs []string
	// Dotfiles are the files that may hold secrets, by path.
	Dotfiles map[string]Dotfile
	// Targets are where the user's dotfile links lead, inside the home.
	Targets []string
	// LinksOut are the user's dotfile links that lead out of the home, and where to.
	// A layer shows each as what it leads to, so that a write to it is caught.
	LinksOut map[string]string
	// Outside are the paths beyond the home that rows lead to, and their traits.
	Outside map[string]assets.Trait
	// Finds are the files that only their contents gave away.
	Finds []Find

	names             map[string]string // a link's target, to the name that the user knows it by
	listed            map[string]map[string]fs.FileMode
	kinds             map[string]fs.FileMode
	placed            map[string]assets.Trait
	opened            map[string]bool // the directories above what a setting shows
	maskNames, spared map[string]string
	small             map[string]bool
	values            []rcfile.Value
	failure           error
}

// Dotfile is a file that a layer shows masked.
type Dotfile struct {
	Info fs.FileInfo
	Data []byte // with its secrets
}

// surveyor has the steps that fill a Survey in.
type surveyor struct{ *Survey }

// Take surveys a home.
func Take(opts Options) (*Survey, error) {
	const usualPaths = 400
	s := surveyor{&Survey{
		Table: pathtable.New(), Options: opts, Dotfiles: map[string]Dotfile{},
		LinksOut: map[string]string{}, Outside: map[string]assets.Trait{},
		names: map[string]string{}, kinds: make(map[string]fs.FileMode, usualPaths),
		listed: map[string]map[string]fs.FileMode{}, placed: make(map[string]assets.Trait, usualPaths), opened: map[string]bool{},
		maskNames: map[string]string{}, spared: map[string]string{}, small: map[string]bool{},
	}}
	s.addRules()
	s.findShown()
	// Start-up files go first: their links decide where the other rows' paths are.
	for _, dotfiles := range []bool{true, false} {
		for _, rule := range s.Rules() {
			// Caches and what is ignored need no search, which for **/*.log would take in the whole home.
			needless := rule.Traits.Without(assets.Ignored|assets.Cache) == 0 && pathtable.IsGlob(rule.Pattern)
			if rule.Traits.IsDotfile() == dotfiles && !needless {
				for _, name := range s.expand(rule.Pattern) {
					s.visit(name, rule.Traits)
				}
			}
		}
		if dotfiles {
			s.visitOtherLinks()
		}
	}
	if s.Of(".ssh").Has(assets.Hidden) {
		s.visitNamedKeys()
	}
	s.visitListedLinks()
	s.spareAgentSettings()
	s.visitFound()
	s.visitAgentLinks()
	// A later row may hide what an earlier one would mask.
	maps.DeleteFunc(s.Dotfiles, func(rel string, _ Dotfile) bool { return !s.masks(rel) })
	return s.Survey, s.failure
}

func (s surveyor) addRules() {
	s.hideAgents()
	if s.OwnSessions {
		s.keepSessions()
	}
	for _, move := range assets.Relocations {
		for _, to := range filepath.SplitList(s.Moves[move.Var]) {
			// /dev/null is how a tool is told to have no such file, and the system must keep it.
			if filepath.IsAbs(to) && !disk.Within(filepath.Clean(to), "/dev") {
				s.Relocate(move, s.Relative(to))
			}
		}
	}
	// The home of a clean space is in the store, and whoever shows that home refuses the rest.
	if s.Store != "" && (s.ForCopy || !disk.Within(s.RealHome, s.Store)) {
		s.Add(pathtable.Escape(s.Relative(s.Store)), assets.Hidden|assets.Store)
	}
	for _, pattern := range s.Settings.Hide {
		// A name such as "[2026]" only looks like a glob.
		glob := s.pattern(pattern)
		for _, reading := range slices.Compact([]string{glob, strings.ReplaceAll(glob, "[", `\[`), pathtable.Escape(glob)}) {
			s.Add(reading, assets.Hidden|assets.Unwanted)
		}
	}
	for _, dir := range s.OthersDirs {
		s.Add(pathtable.Escape(s.Relative(dir)), assets.Hidden|assets.Unwanted)
	}
	for _, pattern := range s.Settings.Ignore {
		s.Add(s.pattern(pattern), assets.Ignored)
	}
	for _, pattern := range s.Settings.Show {
		s.Add(s.pattern(pattern), assets.Shown)
	}
}

func (s *Survey) pattern(text string) string { return s.Relative(settings.ExpandHome(text, ".")) }

// Relative shortens a path in the home, by either spelling, and leaves any other as it is.
func (s *Survey) Relative(path string) string {
	path = filepath.Clean(path)
	for _, home := range []string{s.RealHome, s.Home} {
		if rest, ok := disk.Below(path, home); ok {
			return filepath.Clean(rest)
		}
	}
	return path
}

func (s *Survey) masks(rel string) bool { return s.Of(rel).IsShownMasked() }

// HiddenOutside lists the credentials and histories that lie beyond the home.
func (s *Survey) HiddenOutside() (paths []string) {
	for path, traits := range s.Outside {
		if traits.IsWithheld() && !s.ShowsBelow(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
