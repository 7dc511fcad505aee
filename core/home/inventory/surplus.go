package inventory

import (
	"io/fs"
	"maps"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/finder"
	"example.com/quarters/platform/disk"
)

// Concealment is what one launch hides beyond the table and the settings.
type Concealment struct {
	HiddenAgents []string // by name
	// Joinable says that a later launch may need one of those. The layer then shows them all, and each launch is refused the others'.
	Joinable bool
	// OthersDirs are the real directories of the clean spaces that it has nothing to do with.
	OthersDirs []string
	Found      finder.Result
	// Passing are the real directories that it uses directly.
	Passing []string
	// Writable are those of them that it may change.
	Writable []string
}

// Equal reports whether both hide the same.
func (c Concealment) Equal(other Concealment) bool {
	return slices.Equal(c.HiddenAgents, other.HiddenAgents) && c.Joinable == other.Joinable &&
		slices.Equal(c.OthersDirs, other.OthersDirs) && c.Found.Equal(other.Found)
}

// Beyond lists the paths that this survey leaves in sight, and a narrower one hides or masks.
func (s *Survey) Beyond(narrow *Survey) (paths []string) {
	for _, rel := range slices.Concat(narrow.Known, slices.Sorted(maps.Keys(narrow.Outside)), s.shownPaths()) {
		kind, exists := narrow.kind(rel)
		hidden := narrow.Of(rel).Has(assets.Hidden) && !narrow.ShowsBelow(rel)
		_, masked := narrow.Dotfiles[rel]
		_, maskedAlready := s.Dotfiles[rel]
		// A link is left out, since what it leads to is listed too.
		isShownBare := kind != fs.ModeSymlink && !maskedAlready && !s.Of(rel).IsAbsent()
		showsMore := (isShownBare && (hidden || masked)) || (maskedAlready && hidden)
		if exists && showsMore {
			paths = append(paths, rel)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// shownPaths are those that the setting show names.
func (s *Survey) shownPaths() []string {
	return slices.DeleteFunc(slices.Clone(s.Known), func(rel string) bool { return !s.Of(rel).Has(assets.Shown) })
}

// Passes reports whether a path is in a directory that the launch uses directly.
func (s *Survey) Passes(rel string) bool {
	return slices.ContainsFunc(s.Passing, func(dir string) bool { return disk.Within(s.Real(rel), dir) })
}

// UnwantedIn lists the real paths that the settings hide in a directory.
func (s *Survey) UnwantedIn(dir string) (paths []string) {
	for _, rel := range slices.Concat(s.Known, slices.Sorted(maps.Keys(s.Outside))) {
		traits := s.Of(rel)
		isHiddenBySetting := traits.Has(assets.Unwanted) && traits.Has(assets.Hidden) && !s.ShowsBelow(rel)
		if isHiddenBySetting && s.Present(rel) && disk.Within(s.Real(rel), dir) {
			paths = append(paths, s.Real(rel))
		}
	}
	return paths
}
