// Package relocate makes a home work at a new place. It re-aims links into the
// space, and rewrites the space's path in scripts and config files. Find only
// reads, and Apply can be run again after a kill.
package relocate

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Origin is the directory that a space had when its files were written.
type Origin string

// MarshalText keeps the bytes that are not UTF-8.
func (o Origin) MarshalText() ([]byte, error) { return statefile.Name(o).MarshalText() }

// UnmarshalText accepts only what can be the directory of a space.
func (o *Origin) UnmarshalText(text []byte) error {
	var name statefile.Name
	err := name.UnmarshalText(text)
	path := string(name)
	isPlainPath := filepath.IsAbs(path) && path == filepath.Clean(path) && len(path) <= 4096
	isInAStore := filepath.Base(filepath.Dir(path)) == "spaces" && space.CheckName(filepath.Base(path)) == nil
	if err != nil || !isPlainPath || !isInAStore {
		return fmt.Errorf("%.200q is not the path of a space", text)
	}
	*o = Origin(path)
	return nil
}

// Move is a space's old and new directory.
type Move struct {
	from, to string
	store    string // the start of from
	tail     []byte // the rest of it, which every spelling of the path ends with
}

// NewMove describes a move to the directory of a space.
func NewMove(from Origin, to space.Space) Move {
	store := strings.TrimSuffix(filepath.Dir(filepath.Dir(string(from))), "/")
	return Move{from: string(from), to: to.Root, store: store, tail: []byte(from[len(store):])}
}

// Needed reports whether the path changes at all.
func (m Move) Needed() bool { return m.from != m.to }

// Text replaces the old path. It also counts the mentions that it had to leave.
func (m Move) Text(data []byte) (moved []byte, left int) {
	done := 0
	for end := m.nextMention(data, 0); end >= 0; end = m.nextMention(data, end) {
		switch start := end - len(m.from); {
		case bytes.HasSuffix(data[:end], []byte(m.to)) && startsPath(data[:end-len(m.to)]):
		case start >= done && string(data[start:end]) == m.from && startsPath(data[:start]) && m.needsNoQuoting():
			moved, done = append(append(moved, data[done:start]...), m.to...), end
		default:
			left++
		}
	}
	if done == 0 {
		return data, left
	}
	return append(moved, data[done:]...), left
}

// nextMention returns the end of the next tail that is not the start of a longer name, or -1.
func (m Move) nextMention(data []byte, at int) int {
	for {
		i := bytes.Index(data[at:], m.tail)
		if i < 0 {
			return -1
		}
		at += i + len(m.tail)
		if rest := bytes.TrimPrefix(data[at:], []byte(".")); len(rest) == 0 || !inName(rune(rest[0])) {
			return at
		}
	}
}

// startsPath reports whether a path after this text stands alone, as in -I/usr or file:///usr, unlike /mnt/usr.
func startsPath(before []byte) bool {
	word := bytes.TrimRightFunc(before, func(r rune) bool { return r == '.' || inName(r) })
	return len(word) == len(before) || !bytes.HasSuffix(word, []byte("/"))
}

func inName(r rune) bool {
	return r == '_' || r == '-' || (r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)))
}

// Each format quotes in its own way, so a path that brings a blank or a quote is put in none.
func (m Move) needsNoQuoting() bool {
	return !strings.ContainsFunc(strings.TrimPrefix(m.to, m.store+"/"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("/._-+@", r)
	})
}

// link returns the new target of the link at path in the home, if it needs one.
func (m Move) link(path, target string) (string, bool) {
	if !filepath.IsAbs(target) {
		// A relative link moves with the space, unless it climbs out and comes back by name.
		climb := filepath.Join("home", filepath.Dir(path), target)
		if !strings.HasPrefix(climb, "../") {
			return "", false
		}
		target = filepath.Join(m.from, climb)
	}
	if rest, inside := strings.CutPrefix(target, m.from); inside && (rest == "" || rest[0] == '/') {
		return m.to + rest, true
	}
	// The store may be spelled through a link of its own.
	store, rest, found := strings.Cut(filepath.Clean(target)+"/", string(m.tail)+"/")
	if !found {
		return "", false
	}
	store, err := disk.Resolve(store + "/")
	return filepath.Join(m.to, rest), err == nil && store == m.store
}
