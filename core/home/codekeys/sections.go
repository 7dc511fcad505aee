package codekeys

import (
	"bytes"
	"errors"
	"maps"
	"slices"
)

// line is a piece of a git config or a TOML file: a section's header, a setting, or what lies between those.
type line struct {
	section string
	key     string // empty but in a setting
	between bool   // it is comments and blank lines, which stay whatever becomes of their neighbours
	value   string // spelled so that equal values compare equal
	text    string // as it is in the file
	fresh   string // as it is to be written into another
	header  string // of its section, likewise
	added   bool   // it comes from another file
}

type keyID struct{ section, key string }

func (l line) id() keyID { return keyID{l.section, l.key} }

// sectioned is a format of sections that hold keys.
type sectioned struct {
	// cut gives lines whose texts make up the file. The first is the start of the nameless section.
	cut func(data []byte) ([]line, error)
	// partOf is given all the lines of one key, before and after.
	partOf func(was, is []line) Part
}

// carry is a Format.
func (f sectioned) carry(base, ours, onto []byte, part Part) ([]byte, error) {
	var sides [3][]line
	for i, data := range [][]byte{base, ours, onto} {
		var err error
		if sides[i], err = f.cut(data); err != nil {
			return nil, err
		}
	}
	was, is, there, result := byKey(sides[0]), byKey(sides[1]), byKey(sides[2]), sides[2]
	done := map[keyID]bool{}
	for _, l := range slices.Concat(sides[1], sides[0]) {
		id := l.id()
		if done[id] || sameValues(was[id], is[id]) || sameValues(there[id], is[id]) {
			continue
		}
		// Nobody reviews the harmless part, so it must not overwrite what the user has set meanwhile.
		done[id] = true
		if f.partOf(was[id], is[id]) == part && (part == Code || sameValues(was[id], there[id])) {
			result = set(result, id, is[id])
		}
	}
	text := join(result)
	if bytes.Equal(text, onto) {
		return onto, nil
	}
	// Its neighbours can give a line another meaning, as one that ends in a backslash does.
	if written, err := f.cut(text); err != nil || !maps.EqualFunc(byKey(written), byKey(result), sameValues) {
		return nil, errors.New("its keys cannot be changed one by one")
	}
	return text, nil
}

func join(lines []line) (text []byte) {
	for _, l := range lines {
		if l.added && len(bytes.TrimPrefix(text, byteOrderMark)) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = append(text, '\n')
		}
		text = append(text, l.text...)
	}
	return text
}

var byteOrderMark = []byte("\ufeff")

func byKey(lines []line) map[keyID][]line {
	index := map[keyID][]line{}
	for _, l := range lines {
		if l.key != "" {
			index[l.id()] = append(index[l.id()], l)
		}
	}
	return index
}

func sameValues(a, b []line) bool {
	return slices.EqualFunc(a, b, func(x, y line) bool { return x.value == y.value })
}

// set gives a key those lines: where it was, else at the end of its section, else in a new section.
func set(lines []line, id keyID, to []line) []line {
	isKey := func(l line) bool { return l.id() == id }
	inSection := func(l line) bool { return l.section == id.section && !l.between }
	at := slices.IndexFunc(lines, isKey)
	lines = slices.DeleteFunc(slices.Clone(lines), isKey)
	if len(to) == 0 {
		if id.section != "" && !slices.ContainsFunc(lines, func(l line) bool { return inSection(l) && l.key != "" }) {
			lines = slices.DeleteFunc(lines, inSection)
		}
		return lines
	}
	for i := len(lines) - 1; at < 0 && i >= 0; i-- {
		if inSection(lines[i]) {
			at = i + 1
		}
	}
	var added []line
	if at < 0 {
		at, added = len(lines), []line{{section: id.section, text: to[0].header, added: true}}
	}
	for _, l := range to {
		l.text, l.added = l.fresh, true
		added = append(added, l)
	}
	return slices.Insert(lines, at, added...)
}
