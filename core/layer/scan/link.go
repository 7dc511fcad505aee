package scan

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/core/text/linediff"
	"example.com/quarters/platform/disk"
)

// throughLink takes an entry in which a file stands where the user has a link. sed -i, agents and some editors
// replace a link where they mean to edit its target. For such an edit, the entry becomes one of the target.
func (s *scanner) throughLink(e Entry) Entry {
	record := s.ledger.Records()[e.Rel]
	taken, dotfile := s.home.Target(e.Rel)
	if !dotfile {
		taken = s.editableTarget(e)
	}
	if taken == "" || record.Replaced {
		return e
	}
	through := e
	through.own().taken = taken
	through.Traits |= s.home.Of(taken) & assets.Startup
	through.Real, _ = os.Lstat(through.Target())
	if !ledger.IsFile(through.Real) {
		return e
	}
	if e.IsAgentState() || record.Through || (!s.removed(taken) && s.isEdit(through, dotfile)) {
		return through
	}
	return e
}

// editableTarget returns where any link leads, if a run's edit may go there.
func (s *scanner) editableTarget(e Entry) string {
	path, err := filepath.EvalSymlinks(e.Target())
	taken := s.home.Relative(path)
	if err != nil || (e.Traits | s.home.Of(taken)).IsUncaught() {
		return ""
	}
	if !filepath.IsAbs(taken) {
		return taken
	}
	for known := range s.home.Outside {
		if disk.Within(path, known) {
			return "" // the layer shows it at another path, perhaps masked
		}
	}
	// A copy of the system's default is meant to replace the link. One of Nix's is refused, as it would not last.
	if actual, err := os.Lstat(path); err != nil || (!disk.Mine(actual) && !disk.Within(path, "/nix")) {
		return ""
	}
	return taken
}

// isEdit tells an edit of a link's target from a file that is meant to take the link's place.
func (s *scanner) isEdit(e Entry, dotfile bool) bool {
	// Links to programs, to other versions beside them and to other disks are replaced on purpose as often as not.
	isProgram := e.Real.Mode()&0o111 != 0
	leadsElsewhereInHome := !filepath.IsAbs(e.Taken()) && pathtable.Parent(e.Taken()) != pathtable.Parent(e.Rel)
	setting := e.Rel[0] == '.' && !isProgram && leadsElsewhereInHome
	setAside := s.setAside(e.Rel)
	if (dotfile || setting) && !setAside {
		return true
	}
	ours, err := e.Ours()
	theirs, theirErr := e.Theirs()
	switch lineEnd := []byte{'\n'}; {
	case err != nil || theirErr != nil || !linediff.IsText(ours) || !linediff.IsText(theirs):
		return false
	case s.ledger.Masker().Count(theirs) > 0 && s.ledger.Masker().Count(ours) > 0:
		return true
	case setAside && (s.ledger.Masker().Count(theirs) > 0 || bytes.Count(ours, lineEnd) < bytes.Count(theirs, lineEnd)):
		return false // the link is an installer's backup, and so its target must keep what it has
	}
	return keepsHalfTheWords(theirs, ours)
}

// setAside reports whether a run has moved the user's link to another name beside it, as sed -i.bak does too.
func (s *scanner) setAside(link string) bool {
	dir := pathtable.Parent(link)
	if s.newLinks[dir] == nil {
		s.newLinks[dir] = map[string]bool{}
		present, _ := disk.Stats(s.ledger.Path(dir)) // the walk has just read it
		for _, stored := range present {
			if rel := filepath.Join(dir, stored.Name()); ledger.IsLink(stored) && s.backend.Inspect(rel, stored) == Written {
				target, _ := ledger.ReadNode(s.ledger.Path(rel), stored)
				s.newLinks[dir][s.linkedPath(rel, target)] = true
			}
		}
	}
	target, _ := os.Readlink(s.home.Real(link))
	return s.newLinks[dir][s.linkedPath(link, []byte(target))]
}

// linkedPath is the real path that a link with that target would lead to, from a path in the real home.
func (l *sides) linkedPath(rel string, target []byte) string {
	path := string(l.ledger.Views().Homeward(target))
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.home.Real(pathtable.Parent(rel)), path)
	}
	if resolved, err := disk.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// removed reports whether a run has deleted a path, or a directory above it.
func (s *scanner) removed(rel string) bool {
	if rel == "." || filepath.IsAbs(rel) {
		return false
	}
	dir := pathtable.Parent(rel)
	if s.removed(dir) {
		return true
	}
	if stored, _ := disk.Lookup(s.ledger.Path(rel)); stored != nil {
		return s.backend.Inspect(rel, stored) == Deletion
	}
	vanished, _ := s.backend.Vanished(dir, nil) // a directory that cannot be read fails the walk
	return slices.Contains(vanished, filepath.Base(rel))
}

// One word says nothing of a text.
func keepsHalfTheWords(before, after []byte) bool {
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	left, total, kept := map[string]int{}, 0, 0
	for word := range strings.FieldsFuncSeq(string(before), apart) {
		left[word]++
		total++
	}
	for word := range strings.FieldsFuncSeq(string(after), apart) {
		if left[word] > 0 {
			left[word]--
			kept++
		}
	}
	return total > 1 && 2*kept >= total
}
