package scan

import (
	"slices"
	"time"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// A launch needs nothing from the inside of a new tree: there is no base to record, and nothing to
// send home. Only a new name there could be news, and that shows in the time of its directory.

// A smaller tree is not worth a note. One of this size has too many files for any to get a row of its own.
const fewestSkimmed = 32

// Skim is Find for a launch. It does not list the new trees that have the same names as at the last
// skim: each is one entry, with Unlisted set. So its result will not do for a review, or for an edit of those trees.
func Skim(l *ledger.Ledger, backend Marks) (*Result, error) {
	if !l.Used() {
		return &Result{}, nil
	}
	home, err := l.Home()
	if err != nil {
		return nil, err
	}
	started, known := time.Now(), loadOutline(l, home.Rules())
	s, err := find(l, backend, known)
	if err != nil {
		return nil, err
	}
	known.replace(s.plainDirs(started))
	return &s.Result, nil
}

// plainlyNew reports an entry that is only an addition, and that no rule singles out.
func (e Entry) plainlyNew() bool {
	const special = assets.Hidden | assets.Masked | assets.Agent | assets.AgentCode | assets.Ignored | assets.Store
	isAddition := e.Stored != nil && e.Real == nil && e.Base == nil
	return isAddition && e.Problem == "" && !e.HoldsCaches && !e.Traits.Has(special)
}

// unlisted returns how many files and links a directory holds at any depth if it need not be listed, and else zero.
func (s *scanner) unlisted(at position, dir Entry) (files int) {
	if s.outline == nil || !at.unseen || !dir.plainlyNew() {
		return 0
	}
	for _, d := range s.outline.unchangedAt(at.rel) {
		files += d.files
	}
	if files < fewestSkimmed || s.outline.holdsRecords()[at.rel] {
		return 0
	}
	return files
}

// plainDirs outlines the trees that a later skim may pass over, if their directories stay as this one found them.
func (s *scanner) plainDirs(started time.Time) (plain []outlinedDir) {
	notable, direct, total := s.notableDirs(started), map[string]int{}, map[string]int{}
	for _, e := range slices.Backward(s.Entries) {
		if parent := pathtable.Parent(e.Rel); e.StoredDir() {
			total[e.Rel] += direct[e.Rel] + e.Unlisted
			total[parent] += total[e.Rel]
		} else {
			direct[parent]++
		}
	}
	top := ""
	for _, e := range s.Entries {
		if !e.StoredDir() || notable[e.Rel] {
			continue
		}
		if top == "" || !disk.Within(e.Rel, top) {
			top = e.Rel
		}
		if stamp := disk.StampOf(e.Stored); e.Unlisted > 0 {
			plain = append(plain, s.outline.unchangedAt(e.Rel)...)
		} else if total[top] >= fewestSkimmed {
			plain = append(plain, outlinedDir{e.Rel, stamp.Inode, stamp.CTime, direct[e.Rel]})
		}
	}
	return plain
}

// notableDirs is the set of directories that every scan has to list.
func (s *scanner) notableDirs(started time.Time) map[string]bool {
	notable, dirs := map[string]bool{}, map[string]*Entry{}
	for _, rel := range slices.Concat(s.Private, s.Stranded, s.Redundant, s.concealed) {
		pathtable.AddParents(notable, rel)
	}
	for rel := range s.Dirs {
		pathtable.AddParents(notable, rel)
	}
	for _, e := range s.Entries {
		dir, plain := dirs[pathtable.Parent(e.Rel)], e.plainlyNew()
		if e.StoredDir() {
			dirs[e.Rel] = e
			plain = plain && disk.AtRest(disk.TimeOf(disk.StampOf(e.Stored).CTime), started)
			notable[e.Rel] = notable[e.Rel] || !plain
		}
		if !plain || (dir != nil && s.standsOut(e, dir)) {
			pathtable.AddParents(notable, e.Rel)
		}
	}
	return notable
}

// standsOut reports a new entry that means more than its directory does, such as a work tree's .git or a link into a cache.
func (s *scanner) standsOut(e, dir *Entry) bool {
	if e.Traits != dir.Traits || e.Cache != dir.Cache || (e.Rel[len(dir.Rel):] == "/.git" && !e.StoredDir()) {
		return true
	}
	if !ledger.IsLink(e.Stored) {
		return false
	}
	tool := s.toolBehind(e)
	return tool != "" && tool != e.Cache
}
