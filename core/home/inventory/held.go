package inventory

import (
	"cmp"
	"strings"

	"example.com/quarters/platform/disk"
)

// HeldDir is where a layer keeps its versions of the files that are held back from a directory that passes through,
// each below its whole real path. So they are reviewed like any others, wherever the project is. Runs find it empty.
const HeldDir = ".quarters-held"

// HeldPlace is where a layer keeps its version of such a real path.
func HeldPlace(path string) string { return HeldDir + path }

// IsHeld reports whether a path of a layer is HeldDir, or in it.
func IsHeld(rel string) bool { return disk.Within(rel, HeldDir) }

// HeldPath is the reverse of HeldPlace.
func HeldPath(rel string) string { return cmp.Or(strings.TrimPrefix(rel, HeldDir), "/") }
