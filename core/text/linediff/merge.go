package linediff

import (
	"slices"
	"strings"
)

// Overlap is a place that both sides of a merge changed, differently.
type Overlap struct {
	Line         int      // where it starts in ours, 1-based
	Ours, Theirs []string // each side's lines there, without the final \n
}

// Merge applies the changes from base to ours and from base to theirs. If any
// overlap, it returns those and no text. As in git, changes that only touch
// overlap too. go-udiff's own Merge is of no use here: it accepts two
// insertions at one point, and an insertion into a deleted block.
func Merge(base, ours, theirs []byte) (merged []byte, overlaps []Overlap) {
	if merged, overlaps = MergeOrTheirs(base, ours, theirs); overlaps != nil {
		return nil, overlaps
	}
	return merged, nil
}

// MergeOrTheirs is Merge with a text in any case: where changes overlap, it has theirs.
func MergeOrTheirs(base, ours, theirs []byte) (merged []byte, overlaps []Overlap) {
	t := lineTable(base)
	original := t.lines(base)
	a, b := branch{ids: t.lines(ours)}, branch{ids: t.lines(theirs)}
	a.edits, b.edits = t.edits(original, a.ids), t.edits(original, b.ids)

	merged = make([]byte, 0, max(len(ours), len(theirs)))
	done := 0
	for len(a.edits)+len(b.edits) > 0 {
		start := min(a.nextStart(len(original)), b.nextStart(len(original)))
		aStart, bStart, end := start+a.shift, start+b.shift, start
		for a.take(&end) || b.take(&end) {
			continue
		}
		was, aHas, bHas := original[start:end], a.ids[aStart:end+a.shift], b.ids[bStart:end+b.shift]
		merged, done = t.appendText(merged, original[done:start]), end
		switch {
		case slices.Equal(aHas, was):
			merged = t.appendText(merged, bHas)
		case slices.Equal(bHas, was), slices.Equal(aHas, bHas):
			merged = t.appendText(merged, aHas)
		default:
			overlaps = append(overlaps, Overlap{aStart + 1, t.texts(aHas), t.texts(bHas)})
			merged = t.appendText(merged, bHas)
		}
	}
	return t.appendText(merged, original[done:]), overlaps
}

// A branch is one side of a merge, with the edits that are not yet merged.
type branch struct {
	ids   []rune
	edits []edit
	shift int // a line's position here minus that in the base, past the merged edits
}

func (b *branch) nextStart(otherwise int) int {
	if len(b.edits) == 0 {
		return otherwise
	}
	return b.edits[0].oldStart
}

// take extends a region of the base by the next edit, if that touches it.
func (b *branch) take(end *int) bool {
	if len(b.edits) == 0 || b.edits[0].oldStart > *end {
		return false
	}
	e := b.edits[0]
	b.edits, b.shift, *end = b.edits[1:], e.newEnd-e.oldEnd, max(*end, e.oldEnd)
	return true
}

func (t *table) appendText(text []byte, ids []rune) []byte {
	for _, id := range ids {
		text = append(text, t.pieces[id]...)
	}
	return text
}

func (t *table) texts(ids []rune) (lines []string) {
	for _, id := range ids {
		lines = append(lines, strings.TrimSuffix(t.pieces[id], "\n"))
	}
	return lines
}
