// Package history keeps what each apply replaced, and carries a transaction on the real home
// through to the layer: after an apply its changes leave the layer, and after an undo they wait again.
package history

import (
	"os"
	"slices"
	"strconv"

	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/space"
	"example.com/quarters/platform/disk"
)

// Version is that of the files of one apply.
const Version = 1

// Numbers lists the applies that can be undone, oldest first.
func Numbers(sp space.Space) ([]int, error) {
	entries, err := disk.List(sp.KeptDir())
	var numbers []int
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil && entry.IsDir() && number > 0 {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Dir holds the record of one apply.
func Dir(sp space.Space, number int) string { return sp.KeptDir() + "/" + strconv.Itoa(number) }

// UnpublishedDir holds a record that is being made or deleted. With no journal it is litter.
func UnpublishedDir(sp space.Space) string { return sp.KeptDir() + "/unpublished" }

// Load reads a file that a record must have.
func Load(path string, into statefile.Document) error {
	found, err := statefile.Load(path, Version, into)
	if err == nil && !found {
		return statefile.Damaged(path, os.ErrNotExist)
	}
	return err
}
