package inventory

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// onTheWay marks the directories that locate passes through.
const onTheWay = assets.Open

// locate follows the links on the way to a name. With catch, one that leaves the home goes into LinksOut.
func (s surveyor) locate(name string, traits assets.Trait, catch bool) (rel string, ok bool) {
	if name == "." || name == "/" {
		return name, true
	}
	parent, ok := s.locate(pathtable.Parent(name), traits.Without(assets.Cloned)|onTheWay, catch && s.leadsSomewhere(name))
	if kind, exists := s.kind(parent); !ok || !exists || !kind.IsDir() {
		return "", false
	}
	rel = filepath.Join(parent, filepath.Base(name))
	if kind, _ := s.kind(rel); kind != fs.ModeSymlink {
		return rel, true
	}
	target, err := s.resolve(s.Real(rel))
	if err != nil || disk.Within(s.RealHome, target) || strings.HasPrefix(target, "/dev/") {
		// A link to nothing, to the home or to /dev/null is only a link.
		return rel, !traits.Has(onTheWay)
	}
	return s.follow(name, rel, s.Relative(target), traits, catch || s.ForCopy), true
}

func (s surveyor) follow(name, link, target string, traits assets.Trait, catch bool) (rel string) {
	linkCountsToo := !traits.Has(onTheWay) && (traits.IsWithheld() || traits.Has(assets.Agent))
	if linkCountsToo && !filepath.IsAbs(link) && !slices.Contains(s.Known, link) {
		s.Known = append(s.Known, link)
		s.Mark(link, traits)
	}
	switch {
	case !catch || filepath.IsAbs(link):
	case !filepath.IsAbs(target):
		if !traits.Has(onTheWay) {
			s.addTarget(target)
		}
		if _, named := s.names[target]; !named && !filepath.IsAbs(name) {
			s.names[target] = name
		}
	case (traits.IsDotfile() && !traits.Has(assets.Found) && name != "bin") || s.LinksOut[link] != "" || s.Small(target):
		s.LinksOut[link] = target
		delete(s.kinds, link) // from now on, that path means what it leads to
		s.Outside[target] |= assets.Cloned
		return link
	case !traits.Has(onTheWay):
		s.Outside[target] |= assets.Cloned // too large to catch writes to, so they are refused
	}
	return target
}

func (s surveyor) addTarget(rel string) {
	if !slices.Contains(s.Targets, rel) {
		s.Targets = append(s.Targets, rel)
	}
}

// leadsSomewhere keeps a row for a missing file from turning the links above it into LinksOut.
func (s surveyor) leadsSomewhere(name string) bool {
	if !strings.Contains(name, "/") {
		return true
	}
	top, _, _ := strings.Cut(name, "/")
	_, exists := s.kind(top)
	return filepath.IsAbs(name) || (exists && disk.Exists(filepath.Join(s.RealHome, name)))
}

// visitOtherLinks takes in the dotfile links that no row names: those at the top of the home, and of what is cloned.
func (s surveyor) visitOtherLinks() {
	dirs := []string{"."}
	for _, rule := range s.Rules() {
		if rule.Traits.Has(assets.Cloned) {
			dirs = append(dirs, s.expand(rule.Pattern)...)
		}
	}
	for _, dir := range dirs {
		rel, ok := s.locate(dir, assets.Cloned, true)
		if !ok || filepath.IsAbs(rel) {
			continue
		}
		for child, kind := range s.list(s.Real(rel)) {
			name := filepath.Join(dir, child)
			if kind != fs.ModeSymlink || s.Of(name).IsUncaught() || s.Of(name).Has(assets.Agent) {
				continue
			}
			if dir != "." || (strings.HasPrefix(child, ".") && isFile(s.Real(name))) {
				s.locate(name, assets.Cloned, true)
			}
		}
	}
}
