package inventory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// visitCredentials hides what the links in a hidden directory lead to, as with
// ~/.ssh/id → ../dotfiles/id, and the siblings of what a setting shows there.
func (s surveyor) visitCredentials(name, rel string) {
	if s.Of(rel).Has(assets.Store) {
		return
	}
	if s.ShowsBelow(name) || s.ShowsBelow(rel) {
		for _, child := range s.sortedNames(s.Real(rel)) {
			s.visit(name+"/"+child, assets.Hidden)
		}
		return
	}
	// The search has listed the links of most, and a copy's scan those of all.
	if s.isAgents(name) || slices.Contains(s.Found.Listed, statefile.Name(rel)) || s.ForCopy {
		return
	}
	s.fail(disk.Walk(s.Real(rel), disk.Unbounded, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink && s.mayHoldKeys(s.Real(rel)+"/"+below) {
			s.visit(name+"/"+below, assets.Hidden)
		}
		if errors.Is(err, fs.ErrPermission) || disk.LeadsNowhere(err) {
			return nil
		}
		return err
	}))
}

// mayHoldKeys tells a link to a key, or to a directory of keys, from one to /tmp or to the caches of every tool.
func (s surveyor) mayHoldKeys(link string) bool {
	target, err := s.resolve(link)
	if err != nil {
		return false
	}
	info, err := os.Stat(target)
	if err != nil || !info.IsDir() {
		return err == nil && info.Mode().IsRegular()
	}
	rel := s.Relative(target)
	allCaches := s.Of(rel).Without(s.Of(pathtable.Parent(rel))).Has(assets.Cache)
	return s.personal(rel, info) && info.Mode()&fs.ModeSticky == 0 && !allCaches
}

// noteMissingDir finds the first missing directory on the way to a name.
func (s surveyor) noteMissingDir(name string) {
	for dir := pathtable.Parent(name); dir != "." && !filepath.IsAbs(dir); dir = pathtable.Parent(dir) {
		if rel, ok := s.locate(dir, 0, false); ok {
			if !filepath.IsAbs(rel) && !s.Present(rel) && !slices.Contains(s.MissingDirs, rel) {
				s.MissingDirs = append(s.MissingDirs, rel)
			}
			return
		}
	}
}
