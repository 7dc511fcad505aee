package scan

import (
	"io/fs"
	"slices"
	"strings"

	"example.com/quarters/core/layer/ledger"
	"example.com/quarters/platform/disk"
)

// Marks is what a backend knows of its entries.
type Marks interface {
	// Inspect says what an entry of the layer stands for.
	Inspect(rel string, stored fs.FileInfo) Mark
	// Vanished lists what was deleted from a directory of the layer and left no entry.
	Vanished(dir string, present []fs.FileInfo) ([]string, error)
	// HomeHad reports whether the home had a path that a run has written, and that is now missing there with no record.
	HomeHad(e Entry, since int64) bool
}

// Mark is what an entry of the layer stands for.
type Mark int

// The marks.
const (
	Written   Mark = iota // perhaps changed; the contents decide
	Untouched             // as the backend left it
	Deletion              // stands for a deleted path
	MovedLink             // one of the backend's own links, at a new path
)

// MissingFrom lists the names that a sorted directory listing lacks.
func MissingFrom(present []fs.FileInfo, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearchFunc(present, name, func(e fs.FileInfo, name string) int { return strings.Compare(e.Name(), name) })
		return found
	})
}

// Stored returns the layer's version of a path, which is nil for none and for a mark of deletion.
func Stored(l *ledger.Ledger, rel string) fs.FileInfo {
	if stored, _ := disk.Lookup(l.Path(rel)); stored != nil && ledger.Ordinary(stored) {
		return stored
	}
	return nil
}
