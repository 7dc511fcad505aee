package checkpoint

import (
	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/home/tree"
)

// Reason says why a path was left out of a checkpoint.
type Reason string

// The reasons.
const (
	cache       Reason = "cache"     // a tool makes it again by itself, and no one misses it
	installed   Reason = "installed" // packages, which can be installed again
	tooLarge    Reason = "too_large"
	bySetting   Reason = "skipped"
	tooDeep     Reason = "too_deep"
	unreadable  Reason = "unreadable"
	restless    Reason = "restless"
	special     Reason = "special"
	mounted     Reason = "mounted"
	notAskedFor Reason = "not_asked_for" // never recorded
)

const canBeMadeAgain = "can be made again"

// wordings has each reason as the rest of "it …". The copy engine gives its reasons in those words, and so do older records.
var wordings = []struct {
	reason Reason
	words  string
}{
	{installed, canBeMadeAgain}, {cache, canBeMadeAgain}, {cache, "is ignored by git, and " + canBeMadeAgain},
	{tooLarge, "is ignored by git, and larger than 64 MiB"}, {bySetting, "matches checkpoint_skip"}, {tooDeep, "has too long a path"},
	{unreadable, pool.Unreadable}, {restless, tree.Restless}, {special, tree.Special}, {mounted, tree.Mounted},
}

// reasonOf reads a reason, or its wording.
func reasonOf(text string) Reason {
	for _, each := range wordings {
		if each.words == text {
			return each.reason
		}
	}
	return Reason(text)
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Reason) UnmarshalText(text []byte) error {
	*r = reasonOf(string(text))
	return nil
}

func (r Reason) String() string {
	for _, each := range wordings {
		if each.reason == r {
			return each.words
		}
	}
	return string(r)
}

// IsUnexpected reports a reason that neither the manual nor a setting would let the user foresee.
func (r Reason) IsUnexpected() bool { return r == unreadable || r == restless }

// goesByLooks reports a reason that git may overrule.
func (r Reason) goesByLooks() bool { return r == cache || r == installed || r == tooLarge }
