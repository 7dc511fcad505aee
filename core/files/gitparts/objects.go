package gitparts

import (
	"slices"

	"example.com/quarters/core/files/pool"
	"example.com/quarters/core/files/threeway"
	"example.com/quarters/core/text/human"
	"example.com/quarters/platform/disk"
)

// missingObjects lists the files of objects that are gone or altered, and the directories without which git knows no repository.
func (p *parts) missingObjects() pool.Differences {
	isEssential := func(d pool.Difference) bool {
		return d.Was.Is(disk.Directory) && !d.Now.Is(disk.Directory) && (d.Path == p.path("objects") || d.Path == p.path("refs"))
	}
	files := p.differences("", object).Only(func(d pool.Difference) bool { return d.Was.IsLeaf() })
	return slices.Concat(files, p.Wanted.Differences.At(p.dir).Only(isEssential))
}

func (p *parts) listObjects() {
	lost := p.missingObjects().Only(func(d pool.Difference) bool { return !p.Diverged(d.Path) })
	if len(lost) > 0 {
		note := human.Count(len(lost), "file") + " of objects deleted or repacked"
		p.add(threeway.Virtual(p.path("objects"), disk.Directory, true, true), threeway.About{Virtual: true, Notes: []string{note}})
	}
}
