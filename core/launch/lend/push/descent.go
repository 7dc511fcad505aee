package push

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Descends reports whether commits lead from an update's new end to its old one. They are in the
// form of git cat-file --batch, children first. Each is hashed, so whoever sends them cannot lie.
func Descends(update Update, commits io.Reader) bool {
	const largestCommit = 16 << 20
	reached := map[string]bool{update.New: true}
	for r := bufio.NewReader(commits); !reached[update.Old]; {
		header, err := r.ReadSlice('\n')
		words := strings.Fields(string(header))
		if err != nil || len(words) != 3 {
			return false
		}
		size, err := strconv.Atoi(words[2])
		if err != nil || size < 0 || size > largestCommit {
			return false
		}
		commit := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(r, commit); err != nil {
			return false
		}
		if reached[commitID(commit[:size], len(update.New))] {
			for _, parent := range parentsOf(string(commit)) {
				reached[parent] = true
			}
		}
	}
	return true
}

func commitID(commit []byte, digits int) string {
	digest := sha1.New()
	if digits == 2*sha256.Size {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "commit %d\x00%s", len(commit), commit)
	return hex.EncodeToString(digest.Sum(nil))
}

// parentsOf reads only the lines that follow the tree, as git does.
func parentsOf(commit string) (parents []string) {
	_, rest, _ := strings.Cut(commit, "\n")
	for line := range strings.Lines(rest) {
		parent, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "parent ")
		if !ok {
			break
		}
		parents = append(parents, parent)
	}
	return parents
}
