package fork

import (
	"bytes"

	"example.com/quarters/core/text/linediff"
)

// losesLines reports whether the change from base to own removes a line that the user had added, or restores one that they had removed.
func losesLines(committed, forked, base, own []byte) bool {
	goneFromBase, goneFromOwn := removedLines(forked, base), removedLines(forked, own)
	for added := range removedLines(forked, committed) {
		if goneFromOwn[added] && !goneFromBase[added] {
			return true
		}
	}
	goneFromBase, goneFromOwn = removedLines(committed, base), removedLines(committed, own)
	for removed := range removedLines(committed, forked) {
		if goneFromBase[removed] && !goneFromOwn[removed] {
			return true
		}
	}
	return false
}

// removedLines has the numbers of the lines of one text that another lacks.
func removedLines(before, after []byte) map[int]bool {
	removed := map[int]bool{}
	for _, hunk := range linediff.Compare(before, after) {
		for _, line := range hunk.Lines {
			if line.Op == linediff.Removed {
				removed[line.Old] = true
			}
		}
	}
	return removed
}

// withLF evens out the line endings, which git may convert on their way into a commit.
func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
