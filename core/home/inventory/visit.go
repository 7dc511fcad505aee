package inventory

import (
	"cmp"
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// MaxClone is the largest file that a layer copies because it is at the top of the home, or behind a link.
const MaxClone = 1 << 20

// visit finds the path of one name, and gives it the traits.
func (s surveyor) visit(name string, traits assets.Trait) {
	if s.ForCopy && filepath.IsAbs(name) {
		actual, err := s.resolve(name)
		name = s.Relative(actual)
		if err != nil || name == "." {
			return
		}
	}
	above := s.Of(pathtable.Parent(name))
	known := s.Below(above, name)
	shown := traits.Has(assets.Hidden) && !known.Has(assets.Hidden)
	needsNoMask := traits == assets.Masked && !known.IsShownMasked() && !s.ForCopy
	if shown || needsNoMask || above.Has(assets.Store) {
		return
	}
	if (traits.Has(assets.Login) || traits.IsPlainAgentData()) && known.Has(assets.Hidden) {
		traits |= assets.Hidden // wherever a link has put it
	}
	catch := traits.IsDotfile() && !known.IsUncaught() && !known.Has(assets.Agent)
	rel, ok := s.locate(name, traits, catch)
	if !ok && traits.Has(assets.Hidden) {
		s.noteMissingDir(name)
	}
	if !ok || traits.Without(s.placed[rel]) == 0 {
		return
	}
	if s.Of(name).IsAgentState() && !s.ForCopy {
		s.spare(rel)
	}
	if _, placed := s.placed[rel]; !placed && !filepath.IsAbs(rel) {
		s.Known = append(s.Known, rel)
	}
	s.placed[rel] |= traits
	s.Mark(rel, traits)
	kind, exists := s.kind(rel)
	if actual := s.Real(rel); exists && !disk.Within(actual, s.RealHome) {
		s.Outside[actual] |= traits
	}
	switch {
	case !exists:
	case kind.IsDir() && traits.Has(assets.Hidden):
		s.visitCredentials(name, rel)
	case kind.IsDir() && traits.LoadsFiles(): // not ~/.env, the Python environment
		for _, child := range s.sortedNames(s.Real(rel)) {
			if child != ".git" {
				s.visit(name+"/"+child, traits)
			}
		}
	case kind.IsRegular() && traits.Has(assets.Masked) && (s.masks(rel) || s.ForCopy):
		s.read(name, rel, traits)
	}
}

func (s *Survey) fail(err error) {
	if !disk.Missing(err) {
		s.failure = cmp.Or(s.failure, err)
	}
}
