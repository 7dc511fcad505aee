package links

import (
	"path/filepath"

	"example.com/quarters/assets"
	"example.com/quarters/core/home/pathtable"
	"example.com/quarters/platform/disk"
)

// mayBeDotfile reports whether a link is where a dotfile manager would put one.
func mayBeDotfile(link string, inClone bool) bool {
	dir := pathtable.Parent(link)
	amongSettings := inClone && !disk.Within(link, assets.StateDir)
	isTopDotfile := dir == "." && link[0] == '.'
	return amongSettings || isTopDotfile || dir == ".local/share"
}

// follow notes what a dotfile link leads to in the home, so that a write through the link is caught.
func (p *planner) follow(link string) {
	home := p.Ledger.Survey()
	target, err := filepath.EvalSymlinks(home.Real(link))
	rel, inHome := disk.Below(target, home.RealHome)
	if err != nil || !inHome || rel == "" {
		return
	}
	p.openWay(link)
	if traits := home.Of(rel); p.cloned[rel] || traits.Has(assets.Cloned) || traits.IsUncaught() {
		return
	}
	// A repository is a project, and a large directory is data. Both stay the real ones.
	if !disk.IsDir(target) || (!disk.Exists(target+"/.git") && home.Small(target)) {
		p.found = append(p.found, rel)
	}
}

// openWay makes each link on the way to a path the layer's own. Behind a pointer, it would lead to the real home.
func (p *planner) openWay(name string) {
	home := p.Ledger.Survey()
	for _, link := range disk.LinksTo(filepath.Join(home.RealHome, name)) {
		if rel, inHome := disk.Below(link, home.RealHome); inHome && !home.Of(rel).IsUncaught() {
			if dir := pathtable.Parent(rel); dir != "." && !p.opened[dir] && !home.Of(dir).Has(assets.Cloned) {
				pathtable.AddParents(p.opened, rel)
				p.openedMore = true
			}
		}
	}
}
