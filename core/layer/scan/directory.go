package scan

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"example.com/quarters/assets"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// directory takes in a directory of the layer and all that is in it. The directory itself is a change only if that is news.
func (s *scanner) directory(at position, entry Entry) error {
	i := s.add(entry)
	if files := s.unlisted(at, entry); files > 0 {
		s.Entries[i].own().Unlisted = files
		return nil
	}
	privateBefore, strandedBefore := len(s.Private), len(s.Stranded)
	at.touched = disk.StampOf(entry.Stored).MTime
	at.inHome = entry.RealDir()
	at.applied = entry.Base != nil && entry.Base.Applied
	err := s.walk(at)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENAMETOOLONG) {
		s.Entries = s.Entries[:i+1]
		s.Entries[i].own().Problem = "cannot be read"
		return nil
	}
	if err != nil {
		return err
	}

	inside := s.Entries[i+1:]
	holdsChanges := slices.ContainsFunc(inside, func(e *Entry) bool { return !e.Ignored() })
	isNews := true
	switch {
	case entry.RealDir():
		isNews = hasNewMode(at, entry)
	case !holdsChanges:
		// It is no news that the user deleted it, or that a program needed a place for its noise.
		holdsNoise := len(inside) > 0 || len(s.Private) > privateBefore || len(s.Stranded) > strandedBefore
		isNews = !entry.wasDir() && !holdsNoise && !entry.HoldsCaches && !at.traits.Has(assets.Hidden)
		if entry.Real != nil {
			// The user has put a file there since, which the noise would keep out of sight.
			s.Stranded = append(s.Stranded, s.Private[privateBefore:]...)
			s.Private = s.Private[:privateBefore]
		}
	}
	if isNews && entry.IsAgentState() && entry.Real == nil {
		// A directory runs no code. An agent's new one goes home with the data in it, and is no news if it is empty.
		if !slices.ContainsFunc(inside, (*Entry).Offered) {
			s.Entries[i].Traits = (entry.Traits | assets.AgentData).Without(assets.AgentCode)
		}
		isNews = len(inside) > 0
	}
	if !isNews {
		s.Entries = slices.Delete(s.Entries, i, i+1)
		s.Dirs[at.rel] = at.inHome
	}
	return nil
}

// hasNewMode reports whether a run has changed the mode of a directory that the home has too.
func hasNewMode(at position, dir Entry) bool {
	if at.traits.Has(assets.Hidden) || at.cache != "" {
		return false
	}
	// An agent makes its directory on each side where it first starts, and not always with the same mode.
	if at.traits.Has(assets.AgentTop) {
		return false
	}
	mode := ledger.Permissions(dir.Stored.Mode())
	asTaken := dir.wasDir() && mode == ledger.Permissions(dir.Base.Mode)
	return !asTaken && mode != ledger.Permissions(dir.Real.Mode())
}

func (e Entry) wasDir() bool { return e.Base != nil && e.Base.Mode.IsDir() }
