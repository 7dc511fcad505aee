package links

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// The longest target that a link can have on every file system: XFS takes no more.
const longestPointer = 1023

// piece is one entry of the home that the links backend builds.
type piece struct {
	rel    string
	as     form
	actual fs.FileInfo
}

type form int

const (
	asPointer form = iota
	asCopy
	asDir
)

type planner struct {
	Backend
	ahead  ledger.Listings
	opened map[string]bool // directories that must be the layer's own
	cloned map[string]bool // where the user's dotfile links lead
	found  []string        // more of those, met on the way
	// openedMore says that a pass has opened a directory which it may have passed already.
	openedMore bool
	installs   map[string]bool // the directories that installers add to, and those above them
	counted    map[string]bool // the cloned directories whose entries have been counted
	crowded    map[string]bool // their children that are not copied, for having too many
}

// plan lists the pieces, parents first. The held directories stay directories.
func (b Backend) plan(held map[string]bool) ([]piece, error) {
	p := planner{Backend: b, ahead: ledger.Listings{}, opened: maps.Clone(held), cloned: map[string]bool{}}
	p.installs, p.counted, p.crowded = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, rel := range b.Ledger.Survey().Known {
		_, masked := b.Ledger.Survey().Dotfiles[rel]
		traits := b.Ledger.Survey().Of(rel)
		inAgentsData := b.Ledger.Survey().Of(filepath.Dir(rel)).IsPlainAgentData()
		needsOwnEntry := (traits.IsUncaught() || traits.Has(assets.Agent)) && !inAgentsData && !b.Ledger.Survey().Passes(rel)
		if masked || needsOwnEntry {
			pathtable.AddParents(p.opened, rel)
		}
	}
	p.found = slices.Concat(b.Ledger.Survey().Targets, slices.Collect(maps.Keys(b.Ledger.Survey().LinksOut)))
	for _, rel := range p.found {
		p.openWay(b.Ledger.Survey().Name(rel))
	}
	p.openInstalls()
	p.searchToolDirs()
	// Links deep in a cloned tree lead to more to clone, which is known only after a pass.
	for {
		for _, rel := range p.found {
			p.cloned[rel] = true
			pathtable.AddParents(p.opened, rel)
		}
		p.found, p.openedMore = nil, false
		pieces, err := p.children(".", 0, false)
		if err != nil || (len(p.found) == 0 && !p.openedMore) {
			return append(pieces, b.heldPieces()...), err
		}
	}
}

func (b Backend) heldPieces() (pieces []piece) {
	for _, held := range b.Ledger.HeldBack().Entries(b.Ledger.Setup().ShownGitDirs) {
		form := asCopy
		if held.Actual.IsDir() {
			form = asDir
		}
		pieces = append(pieces, piece{held.Rel, form, held.Actual})
	}
	return pieces
}

func (p *planner) children(dir string, traits assets.Trait, cloning bool) ([]piece, error) {
	entries, err := p.ahead.Take(p.Ledger.Survey().Real(dir), func(name string) bool {
		rel := filepath.Join(dir, name)
		return cloning && !p.crowded[rel] && !p.Ledger.Survey().Below(traits, rel).IsUncaught()
	})
	var pieces []piece
	for _, entry := range entries {
		rel := filepath.Join(dir, entry.Name())
		// The layer's path is longer than the home's, so it may not fit where that does.
		if len(p.Ledger.Space.Home())+1+len(rel) > disk.LongestPath {
			return nil, &fs.PathError{Op: "copy", Path: p.Ledger.Survey().Real(rel), Err: syscall.ENAMETOOLONG}
		}
		more, err := p.pieces(rel, entry, traits, cloning && !p.crowded[rel])
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, more...)
	}
	return pieces, err
}

func (p *planner) pieces(rel string, actual fs.FileInfo, parent assets.Trait, cloning bool) (_ []piece, err error) {
	if p.isKeychain(rel, actual) {
		return []piece{{rel, asPointer, actual}}, nil
	}
	traits := p.Ledger.Survey().Below(parent, rel)
	shown := p.Ledger.Survey().ShowsBelow(rel) || traits.Has(assets.Shown)
	if traits.IsAbsent() && !shown {
		return nil, nil
	}
	if traits.Has(assets.Cache|assets.Scratch) && !shown {
		return p.emptyCache(rel, parent), nil
	}
	if target, linkOut := p.Ledger.Survey().LinksOut[rel]; linkOut {
		actual, err = disk.Lookup(target)
	}
	if actual == nil || !ledger.Ordinary(actual) {
		return nil, err
	}
	_, masked := p.Ledger.Survey().Dotfiles[rel]
	starts := p.cloned[rel] || traits.Without(parent).Has(assets.Cloned) || traits.Has(assets.AgentTop)
	staysReal := traits.IsPlainAgentData() || traits.Has(assets.Download|assets.Remade)
	opens := !staysReal && (cloning || starts || traits.Has(assets.Open))
	self := piece{rel, asCopy, actual}
	switch {
	case ledger.IsLink(actual):
		if mayBeDotfile(rel, cloning) {
			p.follow(rel)
		}
	case ledger.IsFile(actual):
		fits := (filepath.Dir(rel) == "." && actual.Size() <= inventory.MaxClone) || (starts && actual.Size() <= cloneBudget)
		copied := masked || cloning || fits || p.isInstallersNote(rel, actual) || traits.Has(assets.AgentData)
		if !copied || traits.Has(assets.Database) {
			self.as = asPointer
		}
	case !opens && !p.opened[rel]:
		self.as = asPointer
	default:
		return p.directory(piece{rel, asDir, actual}, traits, cloning, starts)
	}
	return []piece{self}, nil
}

// emptyCache gives the layer a directory where the home has one for caches. Programs expect it to be there.
func (p *planner) emptyCache(rel string, parent assets.Trait) []piece {
	actual, err := os.Stat(p.Ledger.Survey().Real(rel))
	if err != nil || !actual.IsDir() || parent.Has(assets.Cache|assets.Scratch) {
		return nil
	}
	return []piece{{rel, asDir, actual}}
}

func (p *planner) directory(self piece, traits assets.Trait, cloning, starts bool) ([]piece, error) {
	if starts && !cloning {
		p.markCrowded(self.rel, traits)
	}
	below, err := p.children(self.rel, traits, cloning || starts)
	// A tree too deep for any path to name its end is linked to, from as far down as a link can say.
	if errors.Is(err, fs.ErrPermission) || (errors.Is(err, syscall.ENAMETOOLONG) && len(p.pointer(self.rel)) <= longestPointer) {
		self.as = asPointer
		return []piece{self}, nil
	}
	if err == nil && starts && !cloning {
		below, err = p.withinBudget(self.rel, traits, below)
	}
	return append([]piece{self}, below...), err
}
