package inventory

import (
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// findShown notes the directories that lead to what the settings show, by name and by where their links lead.
func (s surveyor) findShown() {
	for _, pattern := range s.Settings.Show {
		for _, name := range s.expand(s.pattern(pattern)) {
			if s.Of(name).Has(assets.Store) || !disk.Exists(s.Real(name)) {
				continue
			}
			actual, _ := filepath.EvalSymlinks(s.Real(name))
			s.open(name)
			for at := name; at != "." && at != "/"; at = pathtable.Parent(at) {
				if dir, err := filepath.EvalSymlinks(s.Real(pathtable.Parent(at))); err == nil {
					s.open(filepath.Join(s.Relative(dir), filepath.Base(at)))
				}
			}
			if actual != "" {
				s.open(s.Relative(actual))
				s.spare(s.Relative(actual))
			}
		}
	}
}

func (s surveyor) open(shown string) {
	for dir := pathtable.Parent(shown); dir != "." && dir != "/"; dir = pathtable.Parent(dir) {
		s.opened[pathtable.Fold(dir)] = true
	}
}

// ShowsBelow reports whether a directory holds something that the settings show. If it is hidden, its other entries are so one by one.
func (s *Survey) ShowsBelow(dir string) bool {
	return s.opened[pathtable.Fold(dir)] && !s.Of(dir).Has(assets.Store)
}
