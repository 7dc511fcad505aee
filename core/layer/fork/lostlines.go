package fork

import (
	"bytes"

	"example.com/quarters/core/text/linediff"
)

// losesLines reports whether the change from base to own removes a line that the user had added, or restores one that they had removed.
func losesLines(committed, forked, base, own []byte) bool {
	goneFromBase, goneFromOwn := linediff.RemovedLines(forked, base), linediff.RemovedLines(forked, own)
	for added := range linediff.RemovedLines(forked, committed) {
		if goneFromOwn[added] && !goneFromBase[added] {
			return true
		}
	}
	goneFromBase, goneFromOwn = linediff.RemovedLines(committed, base), linediff.RemovedLines(committed, own)
	for removed := range linediff.RemovedLines(committed, forked) {
		if goneFromBase[removed] && !goneFromOwn[removed] {
			return true
		}
	}
	return false
}

// withLF evens out the line endings, which git may convert on their way into a commit.
func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
