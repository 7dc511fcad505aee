package inventory

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/quarters/assets"
	"example.com/quarters/core/base/statefile"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/core/home/rcfile"
	"example.com/quarters/core/home/secret"
	"example.com/quarters/platform/disk"
)

// A Find is a file that is hidden or masked for what it holds, and not by a row or a setting.
type Find struct {
	Rel    string
	Reason secret.Reason
}

// visitFound takes in the results of the search. It comes last, when all else is known.
func (s surveyor) visitFound() {
	for _, link := range statefile.Paths(s.Found.Links) {
		s.catchDeepLink(link)
	}
	for _, hit := range s.Found.Hits {
		s.visitHit(s.Relative(string(hit.Name)), string(hit.Path), string(hit.MaskAs), hit.Reason)
	}
	for _, value := range s.values {
		s.visitValue(value)
	}
}

func (s surveyor) visitHit(name, path, maskAs string, reason secret.Reason) {
	// The layer shows what is outside the home at the link that leads there.
	at := path
	if filepath.IsAbs(path) {
		at = name
	}
	traits := s.Of(name) | s.Of(path)
	isAgents := traits.Has(assets.Agent) && !s.ForCopy
	isLetThrough := traits.Has(assets.Shown) || isAgents || s.isSpared(name) || s.isSpared(path)
	if traits.IsAbsent() || isLetThrough {
		return
	}
	if file, masked := s.Dotfiles[at]; masked {
		if maskAs != "" && !secret.HidesAlike(maskAs, s.MaskName(at), file.Data) {
			s.maskNames[at] = maskAs
		}
		// The search knows a file's format only by its name and text. A row that masks it may know better.
		isMaskedByRow := func() bool { return !traits.Has(assets.Found) && secret.MasksAll(s.MaskName(at), file.Data) }
		if maskAs != "" || isMaskedByRow() {
			s.catchLinkTo(name, path)
			return
		}
	}
	found := assets.Found | assets.Masked
	if maskAs == "" || traits.IsCached() {
		found = assets.Found | assets.Hidden
	}
	if traits.BarsPassingThrough() {
		found = found.Without(assets.Found) // it still keeps its directory from passing through
	}
	s.Mark(at, found)
	s.visit(at, found)
	// A copy strips what a row names by that row's format.
	if rel, ok := s.locate(at, 0, found.Has(assets.Masked)); ok && (!s.ForCopy || !traits.Has(assets.Masked)) {
		s.maskNames[rel] = cmp.Or(s.maskNames[rel], maskAs)
	}
	s.catchLinkTo(name, path)
	if !traits.Has(assets.Found) {
		s.Finds = append(s.Finds, Find{at, reason})
	}
}

// catchLinkTo makes the links backend copy the link by which a found file was reached, so that it leads to the masked one.
func (s surveyor) catchLinkTo(name, path string) {
	if strings.HasSuffix(path, "/.git/config") {
		s.addTarget(pathtable.Parent(path) + "/HEAD") // git takes no directory for a repository if this is a link
	}
	if name == path || filepath.IsAbs(name) || filepath.IsAbs(path) {
		return
	}
	for ; name != "."; name = pathtable.Parent(name) {
		if dir, ok := s.locate(pathtable.Parent(name), 0, false); ok && !filepath.IsAbs(dir) {
			link := filepath.Join(dir, filepath.Base(name))
			if kind, _ := s.kind(link); kind == fs.ModeSymlink {
				s.addTarget(link)
			}
		}
	}
}

// visitValue hides a file that a start-up file reads a secret from.
func (s surveyor) visitValue(value rcfile.Value) {
	const largest = 8 << 10
	name := s.pattern(value.File)
	path, err := s.resolve(s.Real(name))
	if err != nil || s.Of(s.Relative(path)).Has(assets.Masked) {
		return
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !s.personal(s.Relative(path), info) {
		return
	}
	if data, err := disk.Read(path, largest); err == nil && secret.IsValueOf(value.Variable, data) {
		s.visitHit(name, s.Relative(path), "", secret.LoneToken)
	}
}

// catchDeepLink keeps a write through a link that leaves the home from reaching its target. Outside
// the directories that are cloned, a link to a directory or a program is taken for data or an installation.
func (s surveyor) catchDeepLink(name string) {
	traits := s.Of(name)
	info, err := os.Stat(s.Real(name))
	if err != nil || traits.IsUncaught() {
		return
	}
	isPlainFile := info.Mode().IsRegular() && info.Mode()&0o111 == 0
	if traits.Has(assets.Cloned) || isPlainFile {
		s.locate(name, assets.Cloned, true)
	}
}

// spare notes a path that a setting shows or an agent needs, by way of a link.
func (s surveyor) spare(rel string) { s.spared[rel] = rel }

func (s surveyor) isSpared(rel string) bool {
	_, _, spared := nearest(s.spared, rel)
	return spared
}

// MaskName returns the name by which a file is masked: its placeholders are keyed to it, and it tells the format.
func (s *Survey) MaskName(rel string) string { return cmp.Or(s.maskNames[rel], s.Name(rel)) }
