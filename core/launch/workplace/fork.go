package workplace

import (
	"path/filepath"
	"slices"

	"example.com/quarters/core/base/settings"
	"example.com/quarters/platform/disk"
)

// dirInFork is where a fork's launch starts, by the project's own path: where the caller is, if the copy has that directory, and else at the top.
func (p *Place) dirInFork(callers string) string {
	sp := p.spec.Space
	rel, inProject := disk.Below(callers, string(sp.Project))
	if !inProject {
		rel, _ = disk.Below(callers, sp.Copy())
	}
	// A link in the copy could lead anywhere.
	own := filepath.Join(sp.Copy(), rel)
	if resolved, _ := filepath.EvalSymlinks(own); resolved != own || !disk.IsDir(own) {
		return string(sp.Project)
	}
	return filepath.Join(string(sp.Project), rel)
}

// throughInFork makes the real project read-only, whatever the shares say. The launch puts the copy in its place.
func (p *Place) throughInFork(shares settings.Shares) settings.Shares {
	project := string(p.spec.Space.Project)
	shares = slices.DeleteFunc(shares, func(share settings.Share) bool {
		isInside := disk.Within(share.Path, project)
		if isInside {
			p.spec.Notice("%s is not shared: the fork has its own.", share.Path)
		}
		return isInside
	})
	return append(settings.Shares{{Path: project, ReadOnly: true}}, shares...)
}
