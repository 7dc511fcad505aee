package inventory

import (
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// Real returns the path on the host of what a layer shows at a path.
func (s *Survey) Real(rel string) string {
	if filepath.IsAbs(rel) {
		return rel
	}
	if IsHeld(rel) {
		return HeldPath(rel)
	}
	if linkOut, rest, ok := nearest(s.LinksOut, rel); ok {
		return filepath.Join(linkOut, rest)
	}
	return filepath.Join(s.RealHome, rel)
}

// Name returns what the user calls a path: the link that leads there, if one does.
func (s *Survey) Name(rel string) string {
	if IsHeld(rel) {
		return s.Relative(HeldPath(rel))
	}
	if name, rest, ok := nearest(s.names, rel); ok {
		return filepath.Join(name, rest)
	}
	return rel
}

// Target returns the path that a link of the user's leads to, if it stands for a dotfile or an agent's file.
func (s *Survey) Target(link string) (rel string, ok bool) {
	traits := s.Of(link)
	if !traits.IsDotfile() && !traits.Has(assets.Agent) {
		return "", false
	}
	target, err := filepath.EvalSymlinks(s.Real(link))
	if err != nil {
		return "", false
	}
	rel = s.Relative(target)
	if traits.Has(assets.Agent) && s.Of(rel).Has(assets.Agent) {
		return rel, disk.Writable(filepath.Dir(target))
	}
	return rel, slices.Contains(s.Targets, rel)
}

// nearest looks up a path, or else the closest directory above it.
func nearest(table map[string]string, rel string) (value, rest string, ok bool) {
	for at := rel; len(table) > 0 && at != "." && at != "/"; at = pathtable.Parent(at) {
		if value, ok = table[at]; ok {
			return value, rel[len(at):], true
		}
	}
	return "", "", false
}
