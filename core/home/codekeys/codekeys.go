// Package codekeys tells the keys of a settings file that name commands or grant trust from the
// harmless ones, so that a run's change to the file can reach the home in two parts.
package codekeys

import (
	"bytes"
)

// Part is some of the keys of a file.
type Part bool

// The parts.
const (
	Harmless Part = false
	Code     Part = true
)

// Format makes on onto the changes that lead from base to ours in one part. Any of the three may be
// empty. It fails for a text that it cannot read, which the caller must then take for all code.
type Format func(base, ours, onto []byte, part Part) ([]byte, error)

// ChangesCode reports whether two versions of a file differ in a key that runs code. With no format, any difference does.
func (f Format) ChangesCode(before, after []byte) bool {
	if f == nil || bytes.Equal(before, after) {
		return !bytes.Equal(before, after)
	}
	carried, err := f(before, after, before, Code)
	return err != nil || !bytes.Equal(carried, before)
}
