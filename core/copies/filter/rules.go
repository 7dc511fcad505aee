package filter

import (
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/tree"
	"example.com/quarters/platform/disk"
)

// rules is the table of paths, and the directories that lead to its rows. Most
// of a home is in none of those, and so costs no look-up.
type rules struct {
	*pathtable.Table
	leads     map[string]assets.Trait
	leadGlobs []string
}

func newRules() *rules {
	r := &rules{Table: pathtable.New(), leads: map[string]assets.Trait{}}
	for _, rule := range r.Rules() {
		for dir := pathtable.Parent(rule.Pattern); dir != "."; dir = pathtable.Parent(dir) {
			if r.leads[pathtable.Fold(dir)] == 0 && pathtable.IsGlob(dir) {
				r.leadGlobs = append(r.leadGlobs, pathtable.Fold(dir))
			}
			r.leads[pathtable.Fold(dir)] |= rule.Traits
		}
	}
	return r
}

// namesIn reports whether an entry of dir can have traits that dir lacks.
func (r *rules) namesIn(dir string) bool {
	dir = pathtable.Fold(dir)
	return dir == "." || r.leads[dir] != 0 ||
		slices.ContainsFunc(r.leadGlobs, func(glob string) bool { return pathtable.Match(glob, dir) })
}

// sieve skips what no copy holds.
func (r *rules) sieve(dir string) func(*tree.Entry) string {
	if !r.namesIn(dir) {
		return nil
	}
	return func(e *tree.Entry) string {
		traits := r.Of(e.Path)
		switch {
		case traits.Has(assets.Runtime):
			return Runtime
		case !traits.Has(assets.Cache):
			return ""
		case e.Is(disk.Symlink) && !r.Of(dir).Has(assets.Cache):
			return "" // a link to a cache is set-up
		case traits.IsPrivate() || r.leads[pathtable.Fold(e.Path)].IsPrivate():
			return "" // some tools keep their token in their cache
		}
		return Cache
	}
}
