package sandbox

import (
	"path/filepath"
	"slices"
	"strconv"
)

// Held is a directory or a regular file that is held back from a tree that passes through: the program
// has another version in its place. A file that is a mount point could not be replaced by rename, so
// one is covered by a link to that version, beside which programs lock and rename as usual.
type Held struct {
	Path    string
	Version string // where the program would see the other version, but for Plan.HeldDir
	IsDir   bool
}

// Door shows a directory of the caller's at a second path, writable whatever the view and the policy say of the first.
type Door struct {
	Dir, At string
	Shut    []string // the names in it that are refused there
	// ReadOnly makes it read-only instead.
	ReadOnly bool
	// Granted has Landlock let the program write there too, where it has to complete what mounts do.
	Granted bool
}

// Cover is a mount over a path of the caller's. The kernel takes it away when the caller replaces that path.
type Cover struct {
	Kind CoverKind
	At   string // where the program sees it
	From string // where the program's namespace has what to mount
	Real string // the caller's path for what is below it
}

// CoverKind says what a cover is for.
type CoverKind string

// The kinds. All but the first show nothing.
const (
	HoldsBack   CoverKind = "holds back"
	ShutsInDoor CoverKind = "shuts in a door"
	Hides       CoverKind = "hides"
	// HidesInView is over the overlay's entry, which only another program in the view can replace. It has no Real.
	HidesInView CoverKind = "hides in the view"
)

// In the program's namespace, the scratch directory holds the source of each cover.
const (
	shutFileName = "file"
	shutDirName  = "dir"
	emptyDirName = "empty"
)

// Covers lists the mounts that a program could write past if they went.
func (p Plan) Covers() []Cover {
	covers := slices.Concat(p.heldCovers(), p.doorCovers())
	rules := p.rules()
	for path, access := range rules {
		if access != refused || slices.Contains(p.Policy.NoConnect, path) {
			continue
		}
		switch rules.at(filepath.Dir(path)) {
		case writable:
			covers = append(covers, Cover{Kind: Hides, At: path, From: p.shutFile(), Real: path})
		case covered:
			covers = append(covers, Cover{Kind: HidesInView, At: path, From: p.shutFile()})
		}
	}
	return covers
}

func (p Plan) shutFile() string { return p.Scratch + "/" + shutFileName }

func (p Plan) heldCovers() (covers []Cover) {
	for i, held := range p.Held {
		from := p.Scratch + "/" + strconv.Itoa(i)
		if !held.IsDir {
			from += ".link"
		}
		covers = append(covers, Cover{Kind: HoldsBack, At: held.Path, From: from, Real: held.Path})
	}
	return covers
}

func (p Plan) doorCovers() (covers []Cover) {
	for _, door := range p.Doors {
		for _, name := range door.Shut {
			covers = append(covers, Cover{Kind: ShutsInDoor, At: door.At + "/" + name, From: p.shutFile(), Real: door.Dir + "/" + name})
		}
	}
	return covers
}
