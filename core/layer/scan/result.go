package scan

import (
	"io/fs"
	"slices"

	"example.com/quarters/core/home/inventory"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// sides are the two homes that a scan compares.
type sides struct {
	ledger *ledger.Ledger
	home   *inventory.Survey
}

// Result is what a layer holds.
type Result struct {
	*sides
	Entries []*Entry // parents first
	// Unlinked are the links backend's own links that a run moved or removed.
	Unlinked []string
	// LeadsTo gives, for a link that waits, the cache that it needs.
	LeadsTo map[string]string
	// Relinked are the files that are no change themselves, and have several names in the layer.
	Relinked map[string]fs.FileInfo

	Redundant []string        // touched, yet no different from the home
	idle      []Entry         // the files and links among those, if that is not on record yet
	Dirs      map[string]bool // directories that are no change in themselves, and whether the home has them
	Private   []string        // noise, which stays
	Stranded  []string        // noise that goes when nothing runs, as where the home has no directory for it
	concealed []string        // what a deletion spares, since the run could not see it

	settled bool
	// Editable says that the backend has prepared the layer for edits.
	Editable bool
}

// Waiting is the set of paths at which something waits.
func (s *Result) Waiting() map[string]bool {
	waiting := make(map[string]bool, len(s.Entries))
	for _, e := range s.Entries {
		waiting[e.Rel] = true
	}
	return waiting
}

// Busy is the set of paths at or below which something waits.
func (s *Result) Busy() map[string]bool {
	busy := map[string]bool{}
	for _, e := range s.Entries {
		pathtable.AddParents(busy, e.Rel)
		busy[e.Rel] = true
	}
	return busy
}

// Held is the set of directories that hold a change or something private.
func (s *Result) Held() map[string]bool {
	held := map[string]bool{}
	for _, e := range s.Entries {
		pathtable.AddParents(held, e.Rel)
	}
	redundant := pathtable.SetOf(s.Redundant)
	for _, rel := range s.Private {
		if !redundant[rel] {
			pathtable.AddParents(held, rel)
		}
	}
	return held
}

// Waits reports whether anything is there to review.
func (s *Result) Waits() bool {
	return slices.ContainsFunc(s.Entries, (*Entry).Offered)
}

// Unchanged reports whether a settled scan found that very version of the layer's file to be no change.
func (s *Result) Unchanged(rel string, stored fs.FileInfo) bool {
	record, stamp := s.ledger.Records()[rel], disk.StampOf(stored)
	return record.Idle == stamp || record.Placed == stamp
}
