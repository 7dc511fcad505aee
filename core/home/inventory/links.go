package inventory

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/platform/disk"
)

// resolve follows the links in a path. For a copy, what lies beyond the home counts as missing.
func (s *Survey) resolve(path string) (string, error) {
	if !s.ForCopy {
		return filepath.EvalSymlinks(path)
	}
	hops := 40 // as many as the kernel follows
	actual, err := filepath.EvalSymlinks(s.asViewed(path, &hops))
	if err == nil && !disk.Within(actual, s.RealHome) {
		return "", fs.ErrNotExist
	}
	return actual, err
}

// asViewed follows links as a program does that sees this home at Home.
func (s *Survey) asViewed(path string, hops *int) string {
	if s.Home == s.RealHome || path == s.RealHome || !disk.Within(path, s.RealHome) {
		return path
	}
	dir := s.asViewed(filepath.Dir(path), hops)
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *hops == 0 {
		return path
	}
	*hops--
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return s.asViewed(s.Real(s.Relative(target)), hops)
}

// visitListedLinks follows the links that lie inside what is private or masked, and then those inside what they lead to.
func (s surveyor) visitListedLinks() {
	followed := map[string]assets.Trait{}
	for more := true; more; {
		more = false
		for _, link := range slices.Concat(s.Links, statefile.Paths(s.Found.Links)) {
			traits := s.Of(link).Without(assets.Cache | assets.Download | assets.Cloned | assets.Open)
			isSecret := traits.IsPrivate() || traits.Has(assets.Masked)
			isNews := traits != followed[link]
			if isSecret && isNews && !s.isAgents(link) && s.mayHoldKeys(s.Real(link)) {
				followed[link], more = traits, true
				s.visit(link, traits)
			}
		}
	}
}
