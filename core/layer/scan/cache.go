package scan

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// A scan leaves caches alone, but for those that are part of an installation: a cache in a new tree,
// one that a waiting link leads into, and in a trial, which is about to be thrown away, all.

// interest is how much of one tool's cache is offered.
type interest int

const (
	nothing interest = iota
	whatIsNew
	whatChanged // for a link, which needs the run's version of all that it leads to
)

// caches is what a scan knows of them, from pass to pass.
type caches struct {
	trial  bool
	shared map[string]bool     // the directories in which each tool has a cache of its own
	wanted map[string]interest // by tool, and by the shared directories around those
}

func trialMark(sp space.Space) string { return sp.Root + "/.trial" }

// MarkTrial makes a space one whose new cache content is offered.
func MarkTrial(sp space.Space) error { return os.WriteFile(trialMark(sp), nil, 0o600) }

func findCaches(l *ledger.Ledger, home *inventory.Survey) caches {
	c := caches{trial: disk.Exists(trialMark(l.Space)), shared: map[string]bool{}, wanted: map[string]interest{}}
	for _, dir := range append(filepath.SplitList(l.Setup().Moves["XDG_CACHE_HOME"]), ".cache", "Library/Caches") {
		rel := home.Relative(dir)
		c.shared[rel] = true
		if home.Present(rel) {
			target, _ := filepath.EvalSymlinks(home.Real(rel))
			c.shared[home.Relative(target)] = true
		}
	}
	return c
}

// inCache completes a position from that of its directory.
func (c caches) inCache(dir, at position) position {
	at.cache, at.interest = dir.cache, dir.interest
	switch {
	case !at.traits.IsCached():
	case dir.cache == "" || c.shared[dir.cache]:
		at.cache, at.interest = at.rel, c.wanted[at.rel]
		// Once offered with its tree, it waits on after the rest of the tree is applied.
		if c.trial || (at.unseen && dir.cache == "" && !c.shared[at.rel]) {
			at.interest = max(at.interest, whatIsNew)
		}
	}
	return at
}

// private reports whether all at and below a position stays in the layer, unoffered.
func (at position) private() bool {
	if at.traits.Has(assets.Remade) {
		return true
	}
	isOnlyACache := !at.traits.Without(assets.Cache|assets.Download).IsNoise() && !at.traits.Has(assets.Agent)
	isWantedCache := isOnlyACache && at.interest != nothing
	return at.traits.IsNoise() && !isWantedCache
}

// passedOver reports whether an entry in a cache stands where the home has, or has had, one of its own.
func (at position) passedOver(e Entry) bool {
	homeHasOne := e.Real != nil || e.Conflict
	bothDirs := e.StoredDir() && e.RealDir()
	return at.interest == whatIsNew && homeHasOne && !bothDirs
}

// wantMore looks for the caches that the entries need, and reports whether another pass would offer more.
func (s *scanner) wantMore() (more bool) {
	if len(s.met) == 0 {
		return false
	}
	want := func(rel string, level interest) {
		more = more || s.wanted[rel] < level
		s.wanted[rel] = max(s.wanted[rel], level)
	}
	newDirs := map[string]bool{}
	for _, e := range s.Entries {
		switch {
		case !e.Offered():
		case e.StoredDir() && !e.RealDir():
			newDirs[e.Rel] = true
		case ledger.IsLink(e.Stored):
			if tool := s.toolBehind(e); tool != "" && tool != e.Cache && disk.Exists(s.ledger.Path(tool)) {
				s.LeadsTo[e.Rel] = tool
				want(tool, whatChanged)
				if s.shared[pathtable.Parent(tool)] {
					want(pathtable.Parent(tool), whatIsNew)
				}
			}
		}
	}
	for _, at := range s.met {
		for dir := pathtable.Parent(at.rel); dir != "." && at.interest == nothing && !s.shared[at.rel]; dir = pathtable.Parent(dir) {
			if newDirs[dir] {
				want(at.rel, whatIsNew)
			}
		}
	}
	return more
}

// toolBehind returns the cache of the one tool that a link leads into, if it does.
func (s *scanner) toolBehind(link *Entry) string {
	target, _ := ledger.ReadNode(s.ledger.Path(link.Rel), link.Stored) // a live run may have deleted it
	at := position{rel: "."}
	for name := range strings.SplitSeq(s.home.Relative(s.linkedPath(link.Rel, target)), "/") {
		if name == "" || name == "." {
			break
		}
		at = s.child(at, name)
		if at.cache != "" && !s.shared[at.cache] {
			return at.cache
		}
	}
	return ""
}
