package linediff

import "bytes"

// RemovedLines has the numbers of the lines of one text that another lacks.
func RemovedLines(before, after []byte) map[int]bool {
	removed := map[int]bool{}
	for _, hunk := range Compare(before, after) {
		for _, line := range hunk.Lines {
			if line.Op == Removed {
				removed[line.Old] = true
			}
		}
	}
	return removed
}

// KeepsMost reports whether a text still has more than half of an earlier one, and so was edited rather than replaced.
func KeepsMost(before, after []byte) bool {
	lost, lines := 0, bytes.SplitAfter(before, []byte("\n"))
	for number := range RemovedLines(before, after) {
		lost += len(lines[number-1])
	}
	return 2*lost < len(before)
}
