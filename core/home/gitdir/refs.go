package gitdir

import (
	"maps"
	"slices"
	"strings"
)

// IsID reports whether text is the id of an object.
func IsID(text string) bool {
	const sha1Digits, sha256Digits = 40, 64
	return (len(text) == sha1Digits || len(text) == sha256Digits) && strings.Trim(text, "0123456789abcdef") == ""
}

// BranchOf gives the full name of the branch that the text of a HEAD file names, if it names one.
func BranchOf(head []byte) string {
	if branch, named := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); named {
		return branch
	}
	return ""
}

// PackedRefs is a packed-refs file.
type PackedRefs struct {
	// Entries has the lines of each ref, by its full name. A tag's second line names its commit.
	Entries map[string]string
	// Damaged says that it has lines that git would refuse.
	Damaged bool

	header string
}

// ParsePackedRefs reads such a file, which may be empty.
func ParsePackedRefs(data []byte) PackedRefs {
	p := PackedRefs{Entries: map[string]string{}}
	last := ""
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		id, name, _ := strings.Cut(line, " ")
		switch {
		case strings.HasPrefix(line, "# pack-refs with:"):
			p.header = line + " \n"
		case strings.HasPrefix(id, "^") && IsID(id[1:]) && last != "":
			p.Entries[last] += line + "\n"
		case IsID(id) && strings.HasPrefix(name, "refs/"):
			p.Entries[name], last = line+"\n", name
		default:
			p.Damaged = true
		}
	}
	return p
}

// ID is what a ref is packed as, if it is.
func (p PackedRefs) ID(name string) string {
	id, _, _ := strings.Cut(p.Entries[name], " ")
	return id
}

// Text writes the file, sorted.
func (p PackedRefs) Text() []byte {
	text := []byte(p.header)
	for _, name := range slices.Sorted(maps.Keys(p.Entries)) {
		text = append(text, p.Entries[name]...)
	}
	return text
}
